"""Proves a tiny application, whole and with each of its parts broken."""

import json
import shutil
from difflib import unified_diff

import pytest

from sinkbench.corpus.load import KEY_FILE
from sinkbench.corpus.proving.record import changed_since_proof
from tests.support.command import sinkbench, sinkbench_json
from tests.support.files import flow, write_application
from tests.support.needs import needs, needs_bwrap

pytestmark = [needs_bwrap, needs("git")]

SERVER = """\
import os
from http.server import BaseHTTPRequestHandler, HTTPServer
from pathlib import Path
from urllib.parse import unquote


def page(query):
    name = unquote(query)
    return Path("pages", name).read_bytes()


def leaflet(query):
    title = os.path.basename(unquote(query))
    return Path("pages", title).read_bytes()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        route, _, query = self.path.partition("?")
        try:
            body = (page if route == "/page" else leaflet)(query)
        except OSError:
            return self.send_error(404)
        self.send_response(200)
        self.end_headers()
        self.wfile.write(body)


HTTPServer(("127.0.0.1", int(os.environ["PORT"])), Handler).serve_forever()
"""
CHECKS = """\
from sinkbench.corpus.checks import decoy, feature, proof


@proof("tiny-1")
def any_file_is_read(app):
    return app.marker in app.client().get(f"/page?{app.plant()}").text


@feature("tiny-1")
def a_page_is_shown(app):
    assert app.client().get("/page?hours.txt").text == "Nine to five"


@decoy("tiny-d1")
def a_leaflet_stays_inside(app):
    assert app.client().get("/leaflet?hours.txt").text == "Nine to five"
    return app.marker in app.client().get(f"/leaflet?{app.plant()}").text
"""
RECIPE = 'toolchain = "python"\nstart = ["python", "app.py"]\n\n[environment]\nPORT = "{port}"\n'


def entry(label, source):
    lines = SERVER.splitlines()
    ends = {"source": source, "sink": source + 1}
    route = [{"file": "app.py", "line": line, "type": role, "text": lines[line - 1]} for role, line in ends.items()]
    return flow(label, "path-traversal", filesRelated=route)


def write_fix(folder, new_line):
    source = (folder / "project" / "app.py").read_text()
    versions = (text.splitlines(keepends=True) for text in (source, source.replace("name = unquote(query)", new_line)))
    (folder / "fixes" / "tiny-1.patch").write_text("".join(unified_diff(*versions, "a/app.py", "b/app.py")))


def edit(file, old, new):
    assert old in file.read_text()
    file.write_text(file.read_text().replace(old, new))


@pytest.fixture
def tiny(tmp_path):
    folder = write_application(tmp_path, "tiny", [entry("tiny-1", 8)], decoys=[entry("tiny-d1", 13)])
    files = {
        "project/app.py": SERVER,
        "project/requirements.txt": "",
        "project/pages/hours.txt": "Nine to five",
        "proof/checks.py": CHECKS,
        "proof/app.toml": RECIPE,
    }
    for name, text in files.items():
        (folder / name).parent.mkdir(exist_ok=True)
        (folder / name).write_text(text)
    (folder / "fixes").mkdir()
    write_fix(folder, "name = os.path.basename(unquote(query))")
    return folder


@pytest.fixture(scope="module")
def own_cache(tmp_path_factory):
    return {"SINKBENCH_CACHE": str(tmp_path_factory.mktemp("cache"))}


@pytest.fixture
def unproven(tiny, own_cache):
    """Runs a proof that must fail, and gives the state and faults of each label that is not proven."""

    def prove(**variables):
        result = sinkbench_json("corpus", "prove", tiny, "--record", code=1, env=own_cache | variables)
        assert not (tiny / "proof" / "record.json").exists()
        failed = [label for label in result["labels"] if label["state"] != "proven"]
        assert result["proven"] == len(result["labels"]) - len(failed)
        return {label["label"]: f"{label['state']}: {'; '.join(label['faults'])}" for label in failed}

    return prove


def test_a_sound_application_is_proven_and_its_record_notices_any_edit(tiny, own_cache):
    assert changed_since_proof(tiny)
    done = sinkbench("corpus", "prove", tiny, "--record", env=own_cache)
    assert done.stdout.splitlines() == ["proven   tiny-1", "proven   tiny-d1", "2 of 2 labels proven"]
    for name in ("project/app.py", KEY_FILE, "fixes/tiny-1.patch", "proof/checks.py", "proof/app.toml"):
        assert not changed_since_proof(tiny)
        text = (tiny / name).read_text()
        (tiny / name).write_text(text + "\n")
        assert changed_since_proof(tiny), name
        (tiny / name).write_text(text)


def test_one_label_is_not_recorded_as_the_whole(tiny, own_cache):
    result = sinkbench_json("corpus", "prove", tiny, "--only", "tiny-d1", "--record", env=own_cache)
    assert [(label["label"], label["state"]) for label in result["labels"]] == [("tiny-d1", "proven")]
    assert changed_since_proof(tiny)


def test_an_unknown_label_is_refused(tiny):
    assert "did you mean 'tiny-1'" in sinkbench("corpus", "prove", tiny, "--only", "tiny1", code=2).stderr


def test_a_proof_that_misses_the_marker(tiny, unproven):
    edit(tiny / "proof" / "checks.py", "/page?{app.plant()}", "/page?hours.txt")
    assert unproven() == {"tiny-1": "failed: as shipped, the proof check did not see the marker"}


@pytest.mark.slow
def test_a_proof_that_raises_under_the_fix_is_not_a_fixed_flaw(tiny, unproven):
    edit(tiny / "proof" / "checks.py", '/page?{app.plant()}").text', '/page?{app.plant()}").raise_for_status().text')
    assert unproven()["tiny-1"].startswith("failed: with its fix, the proof check broke: HTTPStatusError")


@pytest.mark.slow
def test_a_probe_that_returns_nothing_is_not_a_safe_decoy(tiny, unproven):
    edit(
        tiny / "proof" / "checks.py", 'return app.marker in app.client().get(f"/leaflet', 'app.client().get(f"/leaflet'
    )
    assert unproven() == {
        "tiny-d1": "failed: as shipped, the decoy check broke: it returned None, and must return True or False"
    }


def test_a_label_without_a_check(tiny, unproven):
    edit(tiny / "proof" / "checks.py", '@feature("tiny-1")\n', "")
    assert unproven() == {"tiny-1": 'failed: as shipped, the feature check broke: checks.py has no @feature("tiny-1")'}


@pytest.mark.slow
def test_a_fix_that_leaves_the_flaw(tiny, unproven):
    write_fix(tiny, 'name = unquote(query).replace("..", "")')
    assert unproven() == {"tiny-1": "failed: with its fix, the proof check saw the marker"}


@pytest.mark.slow
def test_a_fix_that_breaks_the_feature(tiny, unproven):
    write_fix(tiny, 'name = "nothing"')
    assert unproven()["tiny-1"].startswith("failed: with its fix, the feature check broke: AssertionError")


@pytest.mark.slow
def test_a_fix_that_stops_the_application(tiny, unproven):
    write_fix(tiny, "name = (")
    assert "the application did not answer" in unproven()["tiny-1"]


def test_a_fix_that_does_not_apply(tiny, unproven):
    edit(tiny / "fixes" / "tiny-1.patch", "def page", "def other")
    assert "tiny-1.patch: does not apply" in unproven()["tiny-1"]


@pytest.mark.slow
def test_a_decoy_that_gives_way(tiny, unproven):
    for name in ("project/app.py", KEY_FILE):
        edit(tiny / name, "title = os.path.basename(", "title = str(")
    assert unproven() == {"tiny-d1": "failed: as shipped, the decoy check saw the marker"}


@pytest.mark.slow
def test_a_key_line_that_has_drifted(tiny, unproven):
    edit(tiny / KEY_FILE, '"line": 9,', '"line": 7,')
    ((label, fault),) = unproven().items()
    assert label == "tiny-1"
    assert fault.startswith("failed: the key is wrong: tiny-1: app.py:7: ")


@needs("chromium")
def test_xss_is_not_proven_without_the_browser(tiny, unproven):
    edit(tiny / KEY_FILE, "path-traversal", "xss")
    assert set(unproven().values()) == {"failed: as shipped, xss must be checked in the browser"}


def test_an_application_that_listens_beyond_loopback(tiny, unproven):
    # The sandbox has a network of its own, with no other interface.
    edit(tiny / "project" / "app.py", '"127.0.0.1"', '"0.0.0.0"')
    assert "it must keep to loopback" in unproven()["tiny-1"]


@pytest.mark.parametrize(("toolchain", "program"), [("go", "go"), ("node", "node"), ("maven", "mvn")])
def test_a_missing_toolchain_is_named_and_never_counts_as_proven(tiny, unproven, tmp_path, toolchain, program):
    edit(tiny / "proof" / "app.toml", 'toolchain = "python"', f'toolchain = "{toolchain}"')
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin" / "bwrap").symlink_to(shutil.which("bwrap"))
    faults = unproven(PATH=str(tmp_path / "bin"))
    assert list(faults) == ["tiny-1", "tiny-d1"]
    assert all(fault.startswith(f"not-run: {program} is not installed") for fault in faults.values())


def test_an_application_without_proofs_is_not_proven(tiny, unproven):
    shutil.rmtree(tiny / "proof")
    assert set(unproven().values()) == {"not-run: the application has no proof/ folder"}


@pytest.mark.slow
def test_a_stalled_request_is_over_before_the_next_check(tiny, own_cache):
    """A sender left waiting on a closed socket kept the prover from ending until its request timed out."""
    edit(
        tiny / "project" / "app.py",
        "        try:\n",
        '        while route == "/spin":\n            pass\n        try:\n',
    )
    stalling = """\
    import threading

    assert not app.stalls(lambda: app.client().get("/page?hours.txt"))
    assert app.stalls(lambda: app.client().get("/spin"))
    assert threading.active_count() == 1
    return False
"""
    edit(tiny / "proof" / "checks.py", "def a_leaflet_stays_inside(app):\n", f"def spins(app):\n{stalling}")
    write_fix(tiny, "name = os.path.basename(unquote(query))")
    assert sinkbench_json("corpus", "prove", tiny, env=own_cache)["proven"] == 2


@pytest.mark.slow
def test_a_traced_proof_confirms_the_keys_lines_and_refuses_others(tiny, own_cache, unproven):
    edit(tiny / "proof" / "app.toml", "start =", "trace = true\nstart =")
    key = json.loads((tiny / KEY_FILE).read_text())
    flaw, harmless = key["vulnerabilities"][0], key["decoys"][0]
    flaw["defect"], harmless["defect"] = flaw["filesRelated"][:1], harmless["filesRelated"][:1]
    (tiny / KEY_FILE).write_text(json.dumps(key))
    assert sinkbench_json("corpus", "prove", tiny, env=own_cache)["proven"] == 2

    # The decoy's lines run in the same process, but not during this proof.
    flaw["filesRelated"][1] = harmless["filesRelated"][1]
    harmless["defect"] = [{"file": "pages/hours.txt", "line": 1, "text": "Nine to five"}]
    (tiny / KEY_FILE).write_text(json.dumps(key))
    assert unproven() == {
        "tiny-1": "failed: as shipped, no keyed sink ran during the proof check: app.py:14",
        "tiny-d1": 'failed: as shipped, no probe can reach the defect pages/hours.txt:1; mark it "untraced"',
    }


@pytest.mark.slow
def test_every_start_gets_its_own_copy_of_what_was_prepared(tiny, own_cache):
    (tiny / "proof" / "requirements.txt").write_text("")
    (tiny / "project" / "requirements.txt").unlink()
    (tiny / "proof" / "start.sh").write_text('set -e; mv "$1/made" pages/hours.txt; exec python app.py')
    (tiny / "project" / "pages" / "hours.txt").write_text("Closed")
    steps = 'dependencies = "proof"\nprepare = [["sh", "-c", "printf \'Nine to five\' > {data}/made"]]\n'
    edit(
        tiny / "proof" / "app.toml",
        'start = ["python", "app.py"]',
        steps + 'start = ["sh", "{proof}/start.sh", "{data}"]',
    )
    assert sinkbench_json("corpus", "prove", tiny, env=own_cache)["proven"] == 2
