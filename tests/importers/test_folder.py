import shutil
import warnings

import pytest

from sinkbench.importers.importing import import_results
from sinkbench.importers.interface import ImportRequest
from sinkbench.model.errors import SinkbenchError
from sinkbench.model.usage import Usage
from sinkbench.study.records import RunId
from sinkbench.study.store import Store
from tests.formats import exports
from tests.formats.inputs import code_flow, place, result, sarif
from tests.support.command import flat, sinkbench, sinkbench_json
from tests.support.files import (
    finding,
    shell_scanner,
    write_application,
    write_corpus,
    write_json,
    write_study,
    writing,
)
from tests.support.reports import analyse

BOTH = [finding(), finding("ssrf", 50, 70)]
ONE = [finding()]
DEEPSEC = [{"title": "[HIGH] Echo", "metadata": {"vulnSlug": "xss", "filePath": "app.py", "lineNumbers": [29, 30]}}]
SINK_ONLY = sarif(result("xss"))
UNCLASSED = sarif(result("K7", codeFlows=[code_flow(place("app.py", 10), place("app.py", 30))]))


class Harness:
    """A corpus of alpha and beta, a folder of results and a study to import them into."""

    def __init__(self, root):
        self.corpus, self.results, self.store = write_corpus(root / "corpus"), root / "results", Store(root / "study")
        self.warnings = ""

    def put(self, files):
        for name, content in files.items():
            path = write_json(self.results / name, content)
            if isinstance(content, str):
                path.write_text(content)

    def take(self, files=(), **options):
        self.put(dict(files))
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            receipt = import_results(ImportRequest(self.results, **{"corpus": self.corpus, **options}), self.store)
        self.warnings = "\n".join(str(warning.message) for warning in caught)
        return receipt

    def clear(self):
        shutil.rmtree(self.results)

    def scores(self, name="tool"):
        return next(result for result in analyse(self.store.load()).configurations if result.id == name)

    def stored(self):
        return {path: path.read_bytes() for path in self.store.folder.rglob("*") if path.is_file()}

    def command(self, *more, **options):
        return sinkbench("import", self.results, "--corpus", self.corpus, "--out", self.store.folder, *more, **options)


@pytest.fixture
def harness(tmp_path):
    return Harness(tmp_path)


def on_both(content, name="tool"):
    return {f"{name}/alpha.json": content, f"{name}/beta.json": content}


@pytest.mark.slow
def test_the_command_imports_any_format_with_repeats_cost_and_time(harness):
    flowing = [code_flow(place("file:///ci/beta/app.py", 10), place("file:///ci/beta/app.py", 30))]
    harness.put(
        {
            "tool/alpha.json": BOTH,
            "tool/Alpha.2.txt": "type;source;sink\nCWE-918;app.py:50;app.py:70\n",
            "tool/beta.sarif": sarif(result("xss", codeFlows=flowing)),
            "tool/repeat-2/beta.md": "Nothing.\n```json\n[]\n```\n",
            "usage.csv": "configuration,application,repeat,cost_usd,seconds\n"
            "tool,alpha,1,1,10\ntool,alpha,2,2,20\ntool,beta,1,3,30\ntool,beta,2,4,40\n",
        }
    )
    assert "Imported 4 runs" in harness.command().stdout
    shutil.rmtree(harness.corpus)
    harness.clear()
    [tool] = sinkbench_json("report", harness.store.folder)["configurations"]
    assert (tool["metric"], tool["macro_recall"], tool["matched"], tool["references"]) == ("endpoint", 0.5, 2, 4)
    assert (tool["known_cost_usd"], tool["spending"]["seconds"], tool["runs"]["complete"]) == (10, 100, 4)
    [attempt] = harness.store.attempts(RunId("tool", "beta", 1))
    assert harness.store.excerpts(attempt) == {"app.py": {10: "value_10 = 10", 30: "value_30 = 30"}}
    assert b"file:///ci/beta" in harness.store.raw(attempt)["output"]


def test_the_command_warns_of_set_up_faults_and_so_does_the_report(harness):
    harness.put({**on_both([finding(file="other/main.py")], "lost"), **on_both(UNCLASSED, "bare"), **on_both(ONE)})
    said = flat(harness.command().stderr)
    faults = ("2 of the 2 findings of lost name no file", "2 of the 2 findings of bare have no class (K7)")
    assert "alpha.json: 1 of its 1 findings name no file of alpha, such as 'other/main.py'" in said
    assert "No class for these rules of bare: K7 (2)." in said
    assert "of tool" not in said
    assert all(fault in said and fault in " ".join(analyse(harness.store.load()).caveats) for fault in faults)


def test_the_command_exits_1_for_a_failed_run_and_names_a_missing_one(harness):
    harness.put({"tool/alpha.json": "[{"})
    done = harness.command(code=1)
    assert "1 run failed" in done.stdout
    assert "Missing, which is not a score of zero: tool on beta." in done.stdout
    assert "tool/alpha.json: line 1: is not valid JSON" in done.stderr


@pytest.mark.slow
def test_adding_to_a_study_that_run_made_on_part_of_the_corpus(harness, tmp_path):
    study = write_study(tmp_path / "run.toml", shell_scanner("ran", writing(ONE)))
    run = (
        "run",
        study,
        "--corpus",
        harness.corpus,
        "--app",
        "alpha",
        "--out",
        harness.store.folder,
        "--isolation",
        "none",
    )
    sinkbench(*run)
    assert harness.take({"tool/alpha.json": BOTH}).missing == []
    assert (harness.scores("ran").macro_recall, harness.scores().macro_recall) == (0.5, 1)
    sinkbench(*run)
    assert (harness.scores("ran").attempts, harness.scores().macro_recall) == (1, 1)
    with pytest.raises(SinkbenchError, match="already ran a scanner of that name"):
        harness.take({"ran/alpha.json": BOTH})
    shutil.rmtree(harness.results / "ran")
    harness.take({"tool/beta.json": BOTH})
    assert "gains beta" in harness.warnings
    assert (harness.scores("ran").macro_recall, harness.scores().macro_recall) == (None, 1)


def test_a_missing_application_is_no_zero_and_can_come_later(harness):
    assert harness.take({"tool/alpha.json": BOTH}).missing == [RunId("tool", "beta", 1)]
    assert (harness.scores().macro_recall, harness.scores().runs["missing"]) == (None, 1)
    harness.clear()
    assert harness.take({"tool/beta.json": ONE}).missing == []
    assert harness.scores().macro_recall == 0.75


def test_a_study_brings_its_own_keys_when_no_corpus_is_named(harness):
    harness.take(on_both(ONE))
    shutil.rmtree(harness.corpus)
    harness.take(on_both([finding(file="/ci/app.py"), BOTH[1]], "second"), corpus=None)
    assert (harness.scores().macro_recall, harness.scores("second").macro_recall) == (0.5, 1)


def test_importing_twice_changes_nothing(harness):
    harness.take({"tool/alpha.json": UNCLASSED, "tool/beta.json": "broken"}, classes={"K7": "xss"})
    before = harness.stored()
    receipt = harness.take()
    assert (receipt.added, receipt.already_there, receipt.failed, harness.stored()) == (0, 2, 1, before)


def test_a_scored_run_is_never_replaced(harness):
    harness.take(on_both(ONE))
    before = harness.stored()
    with pytest.raises(SinkbenchError, match="already holds other results for tool on beta"):
        harness.take({"tool/beta.json": BOTH, "added/alpha.json": ONE})
    assert harness.stored() == before


def test_a_changed_key_is_refused(harness):
    harness.take(on_both(ONE))
    write_application(harness.corpus, "alpha", [])
    with pytest.raises(SinkbenchError, match="alpha: the key changed"):
        harness.take()


def test_a_corrected_file_replaces_a_failed_run_and_its_cost_counts_once(harness):
    sheet = "configuration,application,cost_usd\ntool,alpha,1\ntool,beta,2\n"
    assert harness.take({"tool/alpha.json": ONE, "tool/beta.json": "", "usage.csv": sheet}).failed == 1
    assert (harness.scores().macro_recall, harness.scores().spending.failed_cost_usd) == (None, 2)
    receipt = harness.take({"tool/beta.json": BOTH})
    assert (receipt.added, receipt.failed, receipt.repriced, harness.scores().macro_recall) == (1, 0, 0, 0.75)
    assert (harness.scores().known_cost_usd, harness.scores().spending.failed_cost_usd) == (3, None)


def test_a_usage_sheet_can_come_later_and_is_not_forgotten(harness):
    harness.take(on_both(ONE))
    assert harness.scores().known_cost_usd is None
    assert harness.take({"Usage.CSV": "tool,app,cost\ntool,alpha,1\ntool,beta,2\n"}).repriced == 2
    (harness.results / "Usage.CSV").unlink()
    assert harness.take().repriced == 0
    assert (harness.scores().known_cost_usd, harness.scores().attempts, harness.scores().macro_recall) == (3, 2, 0.5)


def test_the_sheet_outranks_what_a_tool_says_of_itself(harness):
    said = {"type": "result", "is_error": False, "total_cost_usd": 5, "duration_ms": 2000, "structured_output": ONE}
    harness.take({**on_both(said), "usage.csv": "tool,app,cost\ntool,alpha,1\n"})
    assert [attempt.usage for attempt in harness.store.load().attempts] == [Usage(2, 1), Usage(2, 5)]


@pytest.mark.parametrize(("output", "metric"), [(DEEPSEC, "localized"), (ONE, "endpoint")])
def test_the_metric_follows_from_the_tool(harness, output, metric):
    harness.take({"tool/alpha.json": output, "tool/beta.json": []})
    assert (harness.scores().metric, harness.scores().macro_recall) == (metric, 0.25)
    assert ("its metric is localized" in harness.warnings) == (metric == "localized")


def test_leaving_out_sources_does_not_earn_the_easier_rule(harness):
    harness.take(on_both(SINK_ONLY))
    scores = harness.scores()
    assert (scores.metric, scores.macro_recall, scores.localized.macro_recall) == ("endpoint", 0, 0.5)


@pytest.mark.parametrize("first", [[], "broken"])
def test_the_metric_waits_for_the_first_findings(harness, first):
    harness.take({"tool/alpha.json": first})
    harness.take({"tool/alpha.json": [], "tool/beta.json": DEEPSEC})
    assert (harness.scores().metric, harness.scores().macro_recall) == ("localized", 0.25)
    assert {attempt.decisions.rule for attempt in harness.store.load().latest.values()} == {"localized"}


@pytest.mark.parametrize(("first", "later", "metric"), [(ONE, SINK_ONLY, "endpoint"), (DEEPSEC, [], "localized")])
def test_later_files_do_not_change_a_settled_metric(harness, first, later, metric):
    harness.take({"tool/alpha.json": first})
    harness.clear()
    harness.take({"tool/beta.json": later, "study.toml": "[[configurations]]\nid = 'tool'\n"})
    assert harness.scores().metric == metric


@pytest.mark.parametrize(
    ("settings", "rule", "metric"),
    [("metric = 'endpoint'", None, "endpoint"), ("", "endpoint", "endpoint"), ("version = '2'", None, "localized")],
)
def test_a_stated_metric_stands(harness, settings, rule, metric):
    harness.take({**on_both(DEEPSEC), "study.toml": f"[[configurations]]\nid = 'tool'\n{settings}\n"}, rule=rule)
    assert harness.scores().metric == metric


def test_a_study_file(harness):
    write_application(harness.corpus, "gamma")
    settings = """name = "Spring"
corpus = "../corpus"
applications = ["alpha", "beta"]
repeats = 2
disclosures = ["Run by the vendor."]
classes = { K7 = "xss" }
[[configurations]]
id = "tool"
version = "9.1"
free = true
repeats = 1
[[configurations]]
id = "tol"
"""
    receipt = harness.take({**on_both(UNCLASSED), **on_both(ONE, "other"), "Study.toml": settings}, corpus=None)
    manifest, tool = harness.store.manifest(), harness.scores()
    assert (manifest.name, manifest.disclosures, len(manifest.applications)) == ("Spring", ["Run by the vendor."], 2)
    assert (tool.macro_recall, tool.tools[0].version, tool.spending.cost_status) == (0.5, "9.1", "no-per-scan-cost")
    assert receipt.missing == [RunId("other", "alpha", 2), RunId("other", "beta", 2)]
    assert "describes 'tol', for which there are no results; did you mean 'tool'?" in harness.warnings


def test_a_class_on_the_command_line_outranks_the_study_file(harness):
    harness.take({**on_both(UNCLASSED), "study.toml": "[classes]\nK7 = 'ssrf'\nK8 = 'xss'"}, classes={"K7": "xss"})
    assert harness.scores().macro_recall == 0.5
    assert "no finding has the rule, label or CWE 'K8'" in harness.warnings
    with pytest.raises(SinkbenchError, match="classes was"):
        harness.take(classes={"K7": "idor"})


def test_an_application_in_another_language_is_unsupported_until_it_has_a_file(harness):
    write_application(harness.corpus, "gopher", language="go")
    key = harness.corpus / "gopher" / "findings-attacker-reachable.json"
    key.write_text(key.read_text().replace("app.py", "app.go"))
    settings = "[[configurations]]\nid = 'tool'\nlanguages = ['python']"
    assert harness.take({**on_both(BOTH), "study.toml": settings}).missing == []
    assert (harness.scores().runs["unsupported"], harness.scores().macro_recall) == (1, pytest.approx(2 / 3))
    harness.take({"tool/gopher.json": []})
    (harness.results / "tool" / "gopher.json").unlink()
    assert (harness.take().added, harness.scores().runs["complete"]) == (0, 3)


def test_what_was_set_aside_or_partial_is_said(harness):
    notice = {"level": "warning", "message": {"text": "timed out"}}
    harness.take(on_both(sarif(result(suppressions=[{}]), invocations=[{"toolExecutionNotifications": [notice]}])))
    assert "alpha.json: set aside: 1 suppressed" in harness.warnings
    assert "alpha.json: the scan was partial: timed out" in harness.warnings
    assert (harness.scores().set_aside, harness.scores().runs["partial"]) == ({"suppressed": 2}, 2)


def test_names(harness):
    write_application(harness.corpus, "alpha.v2")
    names = ["alpha.2026.json", "alpha.run2.json", "alpha.v2.json", "3/alpha.json", "alpah.json", "beta/out.json"]
    harness.take({**{f"tool/{name}": ONE for name in (*names, ".DS_Store")}, "notes.txt": "", "empty/a.txt": ""})
    runs = {(run.application, run.repeat) for run in harness.store.load().latest}
    assert runs == {("alpha", 1), ("alpha", 2), ("alpha", 3), ("alpha.v2", 1)}
    for said in (
        "alpah.json: passed over",
        "did you mean 'alpha'",
        "beta: passed",
        "notes.txt: passed",
        "empty: passed",
    ):
        assert said in harness.warnings
    assert "DS_Store" not in harness.warnings


@pytest.mark.parametrize(
    ("files", "cause"),
    [
        ({"tool/alpha.json": ONE, "tool/alpha.sarif": ONE}, "are both tool on alpha"),
        ({"tool/repeat-2/alpha.3.json": ONE}, "named as repeat 3"),
        ({"my tool/alpha.json": ONE}, "may hold only"),
        ({"alpha.json": ONE}, "holds no results for this corpus"),
        ({"tool/alpha.json": ONE, "usage.csv": "tool,app,cost\ntool,alpha,lots\n"}, "line 2"),
        ({"tool/alpha.json": ONE, "study.toml": "[[configurations]]\nadapter = 'bandit'"}, "leave it out"),
    ],
)
def test_a_fault_in_the_folder_makes_no_study(harness, files, cause):
    with pytest.raises(SinkbenchError, match=cause):
        harness.take(files)
    assert not harness.store.folder.exists()


def test_the_study_cannot_be_inside_the_results(harness):
    harness.store = Store(harness.results / "study")
    with pytest.raises(SinkbenchError, match="is inside the folder"):
        harness.take(on_both(ONE))


def test_a_corpus_of_keys_alone(harness):
    for name in ("alpha", "beta"):
        shutil.rmtree(harness.corpus / name / "project")
    harness.take(on_both(ONE))
    assert harness.scores().macro_recall == 0.5
    assert "reported paths cannot be checked" in harness.warnings


def test_native_exports_are_scored_and_a_guess_is_told_once(harness):
    flaws = [exports.Flaw("Reflected XSS", 79, (("app.py", 10), ("app.py", 30)))]
    (harness.results / "fortify").mkdir(parents=True)
    for name in ("alpha", "beta"):
        (harness.results / "fortify" / f"{name}.fpr").write_bytes(exports.fpr(flaws))
    harness.take(on_both(exports.general_csv(flaws), "sheet"))
    assert harness.scores("fortify").matched == harness.scores("sheet").matched == 2
    [account] = [line for line in harness.warnings.splitlines() if "read as" in line]
    assert account.startswith("sheet: read as CSV")
    assert "Of 2 findings, 0 got no class" in account
