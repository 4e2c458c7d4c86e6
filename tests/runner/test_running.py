"""What a run is recorded as, and when it is tried again."""

import shutil

import pytest

from sinkbench.model.errors import SinkbenchError
from sinkbench.runner.worker import Worker
from sinkbench.sandbox.bubblewrap import Bubblewrap
from sinkbench.sandbox.landlock import Landlock
from sinkbench.study.study_file import plain_configuration, read_study_file
from tests.support.command import flat, sinkbench, sinkbench_json
from tests.support.files import finding, shell_scanner, write_application, write_study, writing
from tests.support.running import Harness

FINDS_XSS = writing([finding()])


@pytest.fixture
def harness(tmp_path):
    return Harness(tmp_path)


def costing(dollars, failed=False):
    """Output in Claude Code's form, which states a cost."""
    result = {"type": "result", "is_error": failed, "total_cost_usd": dollars, "num_turns": 1}
    return writing({**result, "structured_output": {"findings": [finding()]}}) + f"exit {int(failed)}"


def test_a_study_prints_its_scorecard_and_needs_nothing_outside_its_folder(harness):
    both = shell_scanner("both", writing([finding(), finding("ssrf", 50, 70), finding("csrf")]))
    lines = shell_scanner("lines", writing([{"type": "XSS", "file": "app.py", "line": 30}]), metric="localized")
    done = harness.run(shell_scanner("half", FINDS_XSS), both, lines, flags=("--isolation", "auto", "--html"))
    endpoint, localized = (flat(part) for part in done.stdout.split("Localized rule"))
    assert "1 both 100.0% 100.0-100.0% 4/4" in endpoint
    assert "2 half 50.0%" in endpoint
    assert all(f"{name} {recall}" in localized for name, recall in (("both", "100.0%"), ("lines", "50.0%")))
    assert "[6/6]" in done.stderr
    assert (harness.out / "report.html").is_file()
    shutil.rmtree(harness.corpus)
    moved = harness.out.rename(harness.folder / "moved")
    first = sinkbench_json("report", moved)["configurations"][0]
    expected = {"id": "both", "metric": "endpoint", "macro_recall": 1, "matched": 4, "references": 4, "findings": 6}
    assert first.items() >= {**expected, "interval": [1, 1], "precision": 4 / 6, "known_cost_usd": None}.items()
    assert first["runs"]["complete"] == 2
    assert "value_30 = 30" in sinkbench("explain", moved, "alpha-1").stdout


@pytest.mark.slow
def test_each_ending_gets_its_state(tmp_path):
    notice = {"level": "warning", "message": {"text": "a rule timed out"}}
    result = {
        "ruleId": "xss",
        "locations": [{"physicalLocation": {"artifactLocation": {"uri": "app.py"}, "region": {"startLine": 3}}}],
    }
    timed_out = {"runs": [{"results": [result], "invocations": [{"toolExecutionNotifications": [notice]}]}]}
    endings = {
        "clean": (writing([]), {}, "complete"),
        "findings-exit-1": (FINDS_XSS + "exit 1", {}, "complete"),
        "findings-exit-3": (FINDS_XSS + "exit 3", {}, "partial"),
        "own-exit-code": (FINDS_XSS + "exit 3", {"exit_codes": [0, 3]}, "complete"),
        "rule-time-out": (writing(timed_out), {}, "partial"),
        "no-output": ("true", {}, "failed"),
        "empty-output": (': > "$1"', {}, "failed"),
        "prose": ('echo "All good!" > "$1"', {}, "failed"),
        "nothing-exit-1": (writing([]) + "exit 1", {}, "failed"),
        "null-results": (writing({"runs": [{"results": None}]}), {}, "failed"),
        "hangs": (FINDS_XSS + "sleep 100", {"timeout": 0.5}, "failed"),
        "floods": ('head -c 3000000 /dev/zero > "$1"', {"output_limit_mb": 1}, "failed"),
        "go-only": ("exit 9", {"languages": ["Go"]}, "unsupported"),
    }
    harness = Harness(tmp_path, ["alpha"])
    harness.run(
        *(shell_scanner(name, script, retries=0, **more) for name, (script, more, _) in endings.items()), code=1
    )
    states = {attempt.run.configuration: attempt.state for attempt in harness.attempts()}
    assert states == {name: state for name, (_, _, state) in endings.items()}
    assert {name for name, result in harness.results().items() if result["macro_recall"] is None} == {
        name for name, state in states.items() if state == "failed"
    }


def test_passing_faults_are_retried_with_back_off_and_every_attempt_is_kept(tmp_path):
    harness = Harness(tmp_path, ["alpha"])
    script = harness.counting(f"[ $(wc -l < {harness.tally}) -ge 3 ] || {{ echo busy >&2; exit 2; }}\n{FINDS_XSS}")
    done = harness.run(shell_scanner("flaky", script, retry_delay=0.1))
    assert [attempt.state for attempt in harness.attempts()] == ["failed", "failed", "complete"]
    assert "trying again in 0.1 s" in done.stderr
    assert "trying again in 0.2 s" in done.stderr
    assert (harness.out / "runs/flaky/alpha/repeat-1/attempt-1/stderr.log").read_text() == "busy\n"


@pytest.mark.slow
def test_retries_stop_at_the_limit_and_a_low_score_is_never_retried(tmp_path):
    harness = Harness(tmp_path, ["alpha"])
    scanners = shell_scanner("crashes", harness.counting("exit 2"), retries=1), shell_scanner("blind", writing([]))
    harness.run(*scanners, code=1)
    harness.run(*scanners, code=1)
    assert len(harness.started()) == 2
    harness.run(*scanners, flags=["--retry-failed"], code=1)
    assert [attempt.run.configuration for attempt in harness.attempts()] == ["crashes"] * 3 + ["blind"]


@pytest.mark.slow
def test_max_cost_counts_failed_attempts_and_says_what_it_cannot_see(tmp_path):
    harness = Harness(tmp_path, ["alpha", "beta", "gamma"])
    script = harness.counting(
        f"if [ $(wc -l < {harness.tally}) = 1 ]; then\n{costing(3, failed=True)}\nfi\n{costing(1)}"
    )
    scanners = shell_scanner("unpriced", FINDS_XSS), shell_scanner("paid", script)
    done = harness.run(*scanners, flags=("--max-cost", 4, "--jobs", 1), code=1)
    assert harness.started() == ["alpha", "alpha"]
    assert "known spending reached --max-cost" in done.stderr
    assert "could not see the cost of 1 attempt, by unpriced" in done.stderr
    harness.run(*scanners, flags=("--max-cost", 10))
    spent = harness.results()["paid"]["spending"]
    assert (spent["cost_usd"], spent["failed_cost_usd"]) == (3, 3)


def test_runs_overlap_up_to_jobs_and_never_past_max_parallel(harness):
    meets = harness.counting(f"until [ $(wc -l < {harness.tally}) -ge 2 ]; do sleep 0.01; done\n{FINDS_XSS}")
    alone = f"mkdir {harness.folder}/held || exit 2\nsleep 0.3; rmdir {harness.folder}/held\n{FINDS_XSS}"
    scanners = shell_scanner("meets", meets, timeout=60), shell_scanner("alone", alone, max_parallel=1)
    harness.run(*scanners, flags=("--jobs", 4))
    assert [(attempt.state, attempt.jobs) for attempt in harness.attempts()] == [("complete", 4)] * 4


def test_a_variable_reaches_the_scanner_and_its_value_is_never_stored(harness):
    script = 'echo "$A_KEY" >&2; echo "[{\\"type\\": \\"xss\\", \\"description\\": \\"$A_KEY\\"}]" > "$1"'
    scanner = shell_scanner("leaky", script, env=["A_KEY"])
    assert "the variable A_KEY is not set" in harness.run(scanner, code=2).stderr
    done = harness.run(scanner, env={"A_KEY": "dummy-key-123"})
    assert harness.attempts()[0].findings[0].message == "[redacted A_KEY]"
    stored = b"".join(path.read_bytes() for path in harness.out.rglob("*") if path.is_file())
    assert b"dummy-key-123" not in stored + (done.stdout + done.stderr).encode()


def test_a_dry_run_prints_the_plan_and_what_is_missing_and_writes_nothing(harness):
    absent = {"id": "absent", "adapter": "command", "command": ["./no-such-scanner", "{output}"]}
    done = harness.run(shell_scanner("t", harness.counting(FINDS_XSS)), absent, flags=["--dry-run"], code=1, repeats=3)
    assert "12 runs to do" in done.stdout
    assert "no-such-scanner does not exist" in flat(done.stdout)
    assert not harness.out.exists()
    assert not harness.started()


@pytest.mark.slow
def test_patched_runs_count_findings_that_survive_the_fix_at_the_moved_lines(tmp_path):
    harness = Harness(tmp_path, ["alpha"])
    patches = {
        "alpha-1": "@@ -4,3 +4,13 @@\n value_4 = 4\n" + "+checked()\n" * 10 + " value_5 = 5\n value_6 = 6\n",
        "alpha-2": "@@ -69,3 +69,3 @@\n value_69 = 69\n-value_70 = 70\n+value_70 = safe(70)\n value_71 = 71\n",
    }
    (harness.corpus / "alpha" / "fixes").mkdir()
    for name, hunk in patches.items():
        (harness.corpus / "alpha" / "fixes" / f"{name}.patch").write_text(f"--- a/app.py\n+++ b/app.py\n{hunk}")
    follows = f"if grep -q checked app.py; then\n{writing([finding('xss', 20, 40)])}else\n{FINDS_XSS}fi"
    harness.run(shell_scanner("follows", follows), shell_scanner("stays", FINDS_XSS), flags=["--patched"])
    assert {name: (result["matched"], result["patched"]["flagged"]) for name, result in harness.results().items()} == {
        "follows": (1, 1),
        "stays": (1, 0),
    }


@pytest.mark.slow
def test_folders_without_a_key_are_passed_over_and_a_key_in_the_source_is_refused(harness):
    (harness.corpus / "notes").mkdir()
    assert "passed over" in harness.run(shell_scanner("t", FINDS_XSS), flags=["--dry-run"]).stderr
    write_application(harness.corpus / "alpha" / "project", "inner")
    assert "is a key inside the source" in harness.run(shell_scanner("t", FINDS_XSS), code=2).stderr


def test_without_any_back_end_only_built_in_offline_scanners_may_run(tmp_path, monkeypatch):
    for backend in (Bubblewrap, Landlock):
        monkeypatch.setattr(backend, "obstacle", lambda self: "not on this machine")
    [command] = read_study_file(write_study(tmp_path / "s.toml", shell_scanner("t", "true"))).configurations
    assert Worker("auto", []).missing(plain_configuration("bandit")) == []
    [need] = Worker("auto", []).missing(command)
    assert (need.kind, "use --isolation none" in need.message) == ("bubblewrap", True)
    assert Worker("none", []).missing(command) == []
    with pytest.raises(SinkbenchError, match="not on this machine"):
        Worker("landlock", [])
