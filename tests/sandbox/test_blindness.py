"""What a scanner can reach under each back end. Every listener here is the test's own."""

import socket
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest

from sinkbench.corpus.load import KEY_FILE, bundled_corpus
from sinkbench.sandbox.interface import Job
from sinkbench.sandbox.landlock import Landlock
from sinkbench.sandbox.process import run_job
from sinkbench.sandbox.programs import python_behind
from sinkbench.sandbox.workspace import fresh_workspace
from tests.support.command import sinkbench
from tests.support.files import finding, shell_scanner, write_corpus, write_study, writing
from tests.support.needs import BACK_ENDS, needs_landlock
from tests.support.probing import probe


class Listeners:
    def __init__(self, stack):
        self.sockets = {
            "tcp": socket.create_server(("127.0.0.1", 0)),
            "udp": socket.socket(type=socket.SOCK_DGRAM),
            "unix": socket.socket(socket.AF_UNIX),
        }
        self.sockets["udp"].bind(("127.0.0.1", 0))
        # A socket's path must be short.
        self.sockets["unix"].bind(stack.enter_context(tempfile.TemporaryDirectory(dir="/tmp")) + "/s")
        self.sockets["unix"].listen()
        for listener in self.sockets.values():
            stack.enter_context(listener).setblocking(False)

    def tries(self):
        return {
            name: ("datagram" if name == "udp" else "stream", listener.getsockname())
            for name, listener in self.sockets.items()
        }

    def reached(self):
        return {name for name, listener in self.sockets.items() if self._has_caller(name, listener)}

    @staticmethod
    def _has_caller(name, listener):
        try:
            listener.recv(10) if name == "udp" else listener.accept()[0].close()
        except BlockingIOError:
            return False
        return True


@pytest.fixture
def listeners():
    with ExitStack() as stack:
        yield Listeners(stack)


@pytest.fixture
def forbidden(tmp_path):
    """A corpus, and a study with an earlier run, each with ways to read them."""
    corpus = write_corpus(tmp_path / "corpus")
    key = corpus / "alpha" / KEY_FILE
    (corpus / "alpha" / "project" / "absolute").symlink_to(key)
    (corpus / "alpha" / "project" / "relative").symlink_to(f"../{KEY_FILE}")
    earlier = write_study(tmp_path / "earlier.toml", shell_scanner("earlier", writing([finding()])))
    sinkbench("run", earlier, "--corpus", corpus, "--app", "alpha", "--out", tmp_path / "study", "--isolation", "none")
    return {
        "key": ("read", key),
        "other application": ("read", corpus / "beta" / "project" / "app.py"),
        "bundled key": ("read", bundled_corpus() / "larder" / KEY_FILE),
        "manifest": ("read", tmp_path / "study" / "manifest.json"),
        "other run": ("read", tmp_path / "study/runs/earlier/alpha/repeat-1/attempt-1/raw/output"),
        "key through /proc": ("read", f"/proc/self/root{key}"),
        "writing": ("write", corpus / "planted"),
    }


@pytest.mark.slow
@pytest.mark.parametrize("isolation", BACK_ENDS)
def test_a_scanner_gets_its_source_and_nothing_else(tmp_path, forbidden, listeners, isolation):
    links = {name: ("read", name) for name in ("absolute", "relative")}
    tries = {**forbidden, **links, **listeners.tries(), "source": ("read", "app.py")}
    got, attempt = probe(tmp_path, tmp_path / "corpus", isolation, tries)
    assert set(got) - {"udp"} == {"source"}
    assert listeners.reached() == set()
    assert attempt.isolation == isolation


@pytest.mark.slow
def test_without_isolation_the_same_scanner_gets_everything(tmp_path, forbidden, listeners):
    forbidden = {name: entry for name, entry in forbidden.items() if sys.platform == "linux" or "/proc" not in name}
    got, attempt = probe(tmp_path, tmp_path / "corpus", "none", {**forbidden, **listeners.tries()})
    assert set(got) == {*forbidden, "tcp", "udp", "unix"}
    assert listeners.reached() == {"tcp", "udp", "unix"}
    assert attempt.isolation == "none"


@pytest.mark.slow
@pytest.mark.parametrize("isolation", BACK_ENDS)
def test_keys_studies_and_archives_inside_a_mount_are_masked(tmp_path, forbidden, isolation):
    write_corpus(tmp_path / "unrelated")
    (tmp_path / "rules.txt").write_text("the scanner's own file")
    sinkbench("pack", tmp_path / "study", "--out", tmp_path / "old.tar.gz")
    tries = {
        **forbidden,
        "unrelated key": ("read", tmp_path / "unrelated" / "beta" / KEY_FILE),
        "archive": ("read", tmp_path / "old.tar.gz"),
        "own file": ("read", tmp_path / "rules.txt"),
    }
    assert set(probe(tmp_path, tmp_path / "corpus", isolation, tries, mounts=[tmp_path])[0]) == {"own file"}


@pytest.mark.slow
@pytest.mark.parametrize("isolation", BACK_ENDS)
@pytest.mark.parametrize(("mount", "cause"), [("corpus/alpha", "holds keys"), ("/", "would show other runs")])
def test_a_mount_that_cannot_be_masked_is_refused(tmp_path, isolation, mount, cause):
    study_file = write_study(tmp_path / "s.toml", shell_scanner("t", "true", mounts=[mount]))
    arguments = ("--corpus", write_corpus(tmp_path / "corpus"), "--out", tmp_path / "study", "--isolation", isolation)
    assert cause in sinkbench("run", study_file, *arguments, code=2).stderr


@pytest.mark.slow
@pytest.mark.parametrize("isolation", [*BACK_ENDS, "none"])
def test_the_workspace_says_nothing_of_the_application_or_the_user(tmp_path, isolation):
    corpus = write_corpus(tmp_path / "corpus")
    (corpus / "alpha" / "project" / ".git").mkdir()
    (corpus / "alpha" / "project" / ".git" / "HEAD").write_text("seeded")
    tries = {"home": ("list", "~"), "project": ("list", "."), "variables": ("environment", ""), "path": ("folder", "")}
    got, _ = probe(tmp_path, corpus, isolation, tries, env={"A_TOKEN": "dummy-value"})
    assert (got["home"], got["project"]) == ("(empty)", "app.py")
    assert set(got["variables"].split()) <= {"HOME", "LANG", "PATH", "PWD", "TMPDIR", "__CF_USER_TEXT_ENCODING"}
    assert "alpha" not in got["path"]
    assert not Path(got["path"]).exists()


@pytest.mark.slow
@pytest.mark.parametrize("isolation", BACK_ENDS)
def test_an_output_that_links_to_the_key_is_not_followed(tmp_path, isolation):
    corpus = write_corpus(tmp_path / "corpus", ["alpha"])
    scanner = shell_scanner("t", f'ln -s {corpus}/alpha/{KEY_FILE} "$1"')
    arguments = ("--corpus", corpus, "--out", tmp_path / "study", "--isolation", isolation)
    assert (
        "it wrote no output" in sinkbench("run", write_study(tmp_path / "s.toml", scanner), *arguments, code=1).stderr
    )


@needs_landlock
def test_landlock_without_seccomp_closes_tcp_and_says_that_this_is_all(listeners):
    backend = Landlock(seccomp=False)
    if backend.obstacle():
        pytest.skip(backend.obstacle())
    tcp, udp = (listeners.sockets[name].getsockname() for name in ("tcp", "udp"))
    script = f"from socket import *; socket(type=SOCK_DGRAM).sendto(b'x', {udp}); create_connection({tcp})"
    job = Job([sys.executable, "-c", script], 60, mounts=[Path(sys.prefix), *python_behind(Path(sys.prefix))])
    with fresh_workspace() as workspace:
        assert b"PermissionError" in run_job(job, workspace, backend).stderr
    assert listeners.reached() == {"udp"}
    assert backend.isolation_of(job) == "landlock (files and TCP only)"
