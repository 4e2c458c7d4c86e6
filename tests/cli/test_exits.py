"""Odd files, a reader that leaves and Ctrl-C each end in a plain exit."""

import os
import signal
import subprocess
import sys

import pytest

from sinkbench.sandbox.workspace import fresh_workspace
from tests.support.command import PROGRAM, clean_environment, flat, sinkbench
from tests.support.files import finding, flow, shell_scanner, write_application, write_study, writing
from tests.support.running import Harness

NESTS = "i=0; while [ $i -lt 11 ]; do mkdir -p $H; cd $H; i=$((i+1)); done"


def nest(folder):
    subprocess.run(["sh", "-c", NESTS], cwd=folder, env={"PATH": os.defpath, "H": "d/" * 100}, check=True)


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such name")
def test_a_latin_1_file_name_is_scanned_and_scored(tmp_path):
    harness, name = Harness(tmp_path, []), os.fsdecode(b"caf\xe9.py")
    folder = write_application(harness.corpus, "alpha", [flow("alpha-1", file="café.py")])
    (folder / "project" / name).write_text("line\n" * 40)
    as_bytes = writing([finding(file="NAME")]).replace("'END'", "END").replace("NAME", "$(ls caf*)")
    harness.run(shell_scanner("bytes", as_bytes), shell_scanner("escaped", writing([finding(file=name)])))
    assert [len(attempt.decisions.matches) for attempt in harness.attempts()] == [1, 1]
    assert [attempt.unknown_paths for attempt in harness.attempts()] == [0, 0]


def test_a_project_nested_too_deep_is_refused(tmp_path):
    harness = Harness(tmp_path, ["alpha"])
    project = harness.corpus / "alpha" / "project"
    nest(project)
    try:
        assert "nested deeper than the limit of 200" in harness.run(shell_scanner("t", "true"), code=2).stderr
    finally:
        subprocess.run(["rm", "-rf", project], check=True)


def test_a_workspace_is_removed_however_deep_a_scanner_nested_it():
    with fresh_workspace() as workspace:
        nest(workspace.home)
    assert not workspace.root.exists()


def test_a_study_goes_on_when_its_reader_leaves(tmp_path):
    harness = Harness(tmp_path)
    reader, writer = os.pipe()
    os.close(reader)
    command = [PROGRAM, *harness.arguments([shell_scanner("t", writing([finding()]))])]
    code = subprocess.run(command, stdout=writer, stderr=writer, env=clean_environment()).returncode
    os.close(writer)
    assert code == 0
    assert [attempt.state for attempt in harness.attempts()] == ["complete"] * 2


@pytest.mark.parametrize(
    "mishap",
    [
        "try:\n    stop()\nexcept KeyboardInterrupt:\n    raise RuntimeError('release unlocked lock') from None",
        "class Lost:\n    def __del__(self):\n        stop()\nLost()\ntime.sleep(60)",
    ],
    ids=["turned into another error", "dropped in a finaliser"],
)
def test_ctrl_c_exits_130_whatever_a_library_makes_of_it(tmp_path, mishap):
    stop = f"import signal, time\ndef stop():\n    signal.raise_signal({signal.SIGINT:d})\n    time.sleep(1)\n"
    (tmp_path / "pyjson5.py").write_text(stop + mishap)
    sinkbench("run", "--dry-run", env={"PYTHONPATH": str(tmp_path)}, code=130)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["vulnbench-2", "real"])
@pytest.mark.parametrize("in_file", [True, False])
def test_a_dry_run_downloads_no_corpus(tmp_path, name, in_file):
    study_file = write_study(tmp_path / "s.toml", shell_scanner("t", "true"), **({"corpus": name} if in_file else {}))
    flags = ("--dry-run", "--isolation", "none", *(() if in_file else ("--corpus", name)))
    # Without a PATH there is no git to clone with.
    done = sinkbench(
        "run", study_file, *flags, env={"SINKBENCH_CACHE": str(tmp_path / "cache"), "PATH": ""}, cwd=tmp_path
    )
    assert "The corpus is not on this machine yet" in flat(done.stdout)
    assert [path.name for path in tmp_path.iterdir()] == ["s.toml"]
