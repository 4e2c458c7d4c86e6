import pytest

from sinkbench.study.outcome import with_reading
from sinkbench.study.records import Attempt, RunId
from tests.formats.inputs import place, read, result, sarif
from tests.support.command import sinkbench
from tests.support.files import shell_scanner, write_json, write_study, writing
from tests.support.running import Harness

FILES = ["app.py", "lib/db.py", "static/menu.js", "page.html", "data.json"]
PYTHON = ["app.py", "lib/db.py"]


def as_sarif(unread, *results):
    notices = [{"level": "error", "message": {"text": "no parse"}, "locations": [place(file, 1)]} for file in unread]
    return sarif(*results, invocations=[{"executionSuccessful": True, "toolExecutionNotifications": notices}])


def as_list(unread):
    return {"findings": [], "errors": [{"file": file, "reason": "no parse"} for file in unread]}


def as_semgrep(unread):
    errors = [{"level": "error", "message": "no parse", "path": file} for file in unread]
    return {"results": [], "errors": errors, "paths": {}}


def as_skylos(unread):
    unused = result("SKY-E003", properties={"category": "DEAD_CODE"})
    return sarif(*(result("SKY-ANALYSIS-INCOMPLETE", place(file, 1)) for file in unread), unused, tool="Skylos")


def outcome(output, covered=None):
    attempt = Attempt(run=RunId("tool", "alpha", 1), number=1, state="failed")
    return with_reading(attempt, read(output), FILES, covered=covered)


@pytest.mark.parametrize("written", [as_sarif, as_list, as_semgrep, as_skylos])
@pytest.mark.parametrize(
    ("unread", "covered", "state"),
    [
        (PYTHON, ["python"], "failed"),
        (PYTHON, None, "failed"),
        (["/workspace/project/app.py", "./lib/db.py"], ["python"], "failed"),
        ([*PYTHON, "static/menu.js"], ["python", "javascript", "go"], "failed"),
        (["static/menu.js"], ["python", "javascript"], "partial"),
        (PYTHON, ["python", "javascript"], "partial"),
        (["app.py"], ["python"], "partial"),
        (["app.py", "page.html", "data.json"], None, "partial"),
        (["app.py", "/workspace/project/app.py"], None, "partial"),
    ],
)
def test_an_empty_scan_fails_only_when_no_covered_source_was_read(written, unread, covered, state):
    attempt = outcome(written(unread), covered)
    assert (attempt.state, attempt.findings) == (state, None if state == "failed" else [])


def test_a_finding_shows_that_something_was_read():
    assert outcome(as_sarif(PYTHON, result("xss")), ["python"]).state == "partial"


def test_the_cause_says_when_the_languages_were_a_guess():
    assert "none of the javascript source" in outcome(as_sarif(["static/menu.js"])).cause
    assert "`languages`" in outcome(as_sarif(["static/menu.js"])).cause
    assert "`languages`" not in outcome(as_sarif(PYTHON), ["python"]).cause


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "state", "code"), [({}, "failed", 1), ({"languages": ["python", "javascript"]}, "partial", 0)]
)
@pytest.mark.parametrize("imported", [False, True])
def test_a_configurations_languages_decide(tmp_path, imported, settings, state, code):
    harness, output = Harness(tmp_path, ["alpha"]), as_sarif(["menu.js"])
    (harness.corpus / "alpha" / "project" / "menu.js").write_text("function (\n")
    if imported:
        results = write_json(tmp_path / "results" / "tool" / "alpha.sarif", output).parents[1]
        write_study(results / "study.toml", {"id": "tool", **settings})
        sinkbench("import", results, "--corpus", harness.corpus, "--out", harness.out, code=code)
    else:
        harness.run(shell_scanner("tool", writing(output), retries=0, **settings), code=code)
    assert [attempt.state for attempt in harness.attempts()] == [state]


@pytest.mark.parametrize("position", [0, 70, 200])
def test_the_cap_on_problems_hides_no_cause(position):
    reading = read(as_sarif([], result("xss")))
    reading.problems = [f"src/part{number}/view.js: batch {number} was not analysed" for number in range(200)]
    reading.problems.insert(position, "the account is out of credit")
    attempt = with_reading(Attempt(run=RunId("tool", "alpha", 1), number=1, state="failed"), reading, FILES)
    assert "the account is out of credit" in attempt.problems[:2]
    assert attempt.problems[50:] == ["and 151 more"]


def test_files_that_were_not_read_are_recorded_under_the_applications_names():
    assert outcome(as_list(["/workspace/project/app.py", "elsewhere.py"])).unscanned_files == ["app.py"]
