"""The VulnBench harness's own records: `benchmark.jsonl`, and a bundle built to the published layout."""

import hashlib
import json
import tarfile

import pytest

from sinkbench import InputError
from sinkbench.analysis.analyse import analyse
from sinkbench.archive.verifying import verify
from sinkbench.importers.importing import import_results
from sinkbench.importers.interface import ImportRequest
from sinkbench.model.usage import Tokens
from sinkbench.study.store import Store
from tests.support.command import sinkbench, sinkbench_json
from tests.support.files import at, finding, flow, write_corpus, write_json

TASK = "alpha-attacker-reachable-find-vulns"
ENDPOINT, LOCALIZED = "attacker-reachable-vulnerability-recall", "localized-vulnerability-recall"


def row(name, findings, credited, metric=ENDPOINT, **metrics):
    details = {"agentFindings": findings, "truePositives": [{"id": credit} for credit in credited]}
    metrics = {"sessionDurationMs": 1500, "totalCostUsd": None, **metrics}
    ids = {"taskId": TASK, "fixtureId": "alpha", "runConfigId": name, "repetition": 1}
    return {**ids, "primaryMetric": metric, "metrics": metrics, "details": details}


def write_log(path, *rows):
    lines = [*({"_type": "run", **row} for row in rows), {"_type": "config-aggregate", "runConfigId": "x"}]
    path.write_text("".join(json.dumps(line) + "\n" for line in lines))
    return path


@pytest.mark.slow
def test_the_300_recorded_runs_of_js_1(shared, tmp_path):
    published = shared / "vulnbench-1"
    arguments = ("--corpus", published / "fixtures", "--rule", "class", "--out", tmp_path / "study")
    assert "in 300 of 300 runs" in sinkbench("import", published / "benchmark.jsonl", *arguments).stdout
    results = {result["id"]: result for result in sinkbench_json("report", tmp_path / "study")["configurations"]}
    recalls = [round(results[name]["macro_recall"], 5) for name in ("opus-4-6-high", "sonnet-4-6-high", "snyk-code")]
    assert recalls == [0.68223, 0.81260, 1]
    snyk = results.pop("snyk-code")
    assert (snyk["known_cost_usd"], snyk["spending"]["cost_status"]) == (None, "no-per-scan-cost")
    for kind, expected in (("matched", [9, 8, 3, 4, 134]), ("unmatched", [80, 24, 23, 12, 22])):
        counts = [result["repeatability"][f"{kind}_recurrence"] for result in results.values()]
        assert [sum(column) for column in zip(*counts, strict=True)] == expected
    checked = verify(tmp_path / "study")
    assert (checked.differences, checked.runs, len(checked.notes)) == ([], 300, 1)


def test_a_log_is_rescored_as_published_and_disagreements_are_named(tmp_path):
    unplaced = {"type": "xss", "filesRelated": [], "file": "app.py", "line": 30}
    log = write_log(
        tmp_path / "benchmark.jsonl",
        row("agrees", [finding(), finding("Stored SSRF", 50, 70)], ["alpha-1"]),
        row("by-line", [unplaced, {"type": "ssrf", "filesRelated": [at("app.py", 60)]}], ["alpha-2"], LOCALIZED),
        row("differs", [finding()], ["alpha-2"]),
        {**row("broke", [], []), "error": "rate limit"},
    )
    done = sinkbench("import", log, "--corpus", write_corpus(tmp_path / "corpus"), "--out", tmp_path / "study", code=1)
    assert "in 2 of 3 runs" in done.stdout
    assert "differs on alpha: only recorded: alpha-2; only on re-scoring: alpha-1" in done.stdout
    results = analyse(Store(tmp_path / "study").load()).configurations
    assert {result.id: (result.metric, result.macro_recall) for result in results} == {
        "agrees": ("endpoint", 0.5),
        "differs": ("endpoint", 0.5),
        "broke": ("endpoint", None),
        "by-line": ("localized", 0.5),
    }


def test_js_1_keys_are_scored_by_class(tmp_path):
    key = {"vulnerabilities": [{"id": "one", "type": "xss", "file": "a.js", "line": 3}]}
    write_json(tmp_path / "fixtures" / "shop" / "findings.json", key)
    details = {"agentFindings": [{"type": "xss", "file": "b.js"}], "truePositives": [{"id": "one"}]}
    log = write_log(tmp_path / "b.jsonl", {"taskId": "shop-find-vulns", "runConfigId": "m", "details": details})
    receipt = import_results(ImportRequest(log, tmp_path / "fixtures"), Store(tmp_path / "study"))
    assert (receipt.compared, receipt.disagreements) == (1, [])
    assert analyse(Store(tmp_path / "study").load()).configurations[0].metric == "class"


@pytest.mark.parametrize(
    ("edit", "message"),
    [
        (lambda text: text + text, "line 3: holds t on alpha twice"),
        (lambda text: text + text[:60], "line 3: is not valid JSON"),
        (lambda text: text.replace("alpha", "alpah"), "did you mean 'alpha'"),
        (lambda text: text.replace('"t"', '"../t"'), "may hold only letters"),
        (lambda text: text.replace("1500", "[]"), r"line 1: .*sessionDurationMs"),
    ],
)
def test_a_bad_log_is_refused_with_its_line(tmp_path, edit, message):
    log = write_log(tmp_path / "benchmark.jsonl", row("t", [], []))
    log.write_text(edit(log.read_text()))
    with pytest.raises(InputError, match=message):
        import_results(ImportRequest(log, write_corpus(tmp_path / "corpus")), Store(tmp_path / "study"))
    assert not (tmp_path / "study").exists()


def sums(folder, paths):
    return "".join(f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.relative_to(folder)}\n" for path in paths)


def publish(publication, execution):
    (publication / "bundles").mkdir(parents=True, exist_ok=True)
    archive = publication / "bundles" / f"{execution.name}.tar.gz"
    with tarfile.open(archive, "w:gz") as members:
        members.add(execution, execution.name)
    (publication / "SHA256SUMS").write_text(sums(publication, [archive]))
    return archive


@pytest.fixture
def publication(tmp_path):
    execution, folder = tmp_path / "exec-1", tmp_path / "publication"
    names = {"snyk": "command", "codex": "codex-security", "deep": "deepsec", "unstarted": None}
    planned = {name: {"taskId": TASK, "fixtureId": "alpha", "runConfigId": name, "repetition": 1} for name in names}
    unmatchable = flow(
        "alpha-2",
        "ssrf",
        filesRelated=[at("app.py", 50, "source"), at("app.py", 60), at("app.py", 70), at("app.py", 70, "sink")],
    )
    manifest = {
        "executionId": "exec-1",
        "plannedRuns": list(planned.values()),
        "configSnapshots": {name: {"type": kind} if kind else {} for name, kind in names.items()},
        "taskSnapshots": {TASK: {"fixtureId": "alpha", "knownVulns": [flow("alpha-1"), unmatchable]}},
    }
    write_json(execution / "manifest.json", manifest)
    coverage = {"codexSecurity": {"coverage": {"completeness": "partial"}}}
    codex = row(
        "codex", [], [], totalCostUsd=2, totalInputTokens=100, totalCacheReadTokens=70, totalOutputTokens=5, **coverage
    )
    snyk = {**row("snyk", [finding(), finding("ssrf", 50, 70)], ["alpha-1"]), "fixtureMetadata": {"languages": ["Go"]}}
    failure = {"status": "failed", "failure": {"kind": "rate-limit"}, "metrics": {"totalCostUsd": 0.5}}
    runs = {
        "snyk": {"status": "succeeded", "attempts": [{"status": "succeeded"}], "result": snyk},
        "codex": {"status": "succeeded", "attempts": [failure, {"status": "succeeded"}], "result": codex},
        "deep": {"status": "interrupted-uncertain", "attempts": [{"status": "interrupted-uncertain"}]},
    }
    for name, run in runs.items():
        write_json(execution / "runs" / name / f"{TASK}--r001--00.json", {"spec": planned[name], **run})
    publish(folder, execution)
    (folder / "checksums").mkdir()
    (folder / "checksums" / "exec-1.sha256").write_text(sums(execution, execution.rglob("*.json")))
    archives = [{"executionId": name, "archivePath": f"bundles/{name}.tar.gz"} for name in ("parent", "exec-1")]
    write_json(folder / "index.json", {"authoritativeExecutionId": "exec-1", "archives": archives})
    return folder


@pytest.mark.slow
@pytest.mark.parametrize("source", [".", "bundles/exec-1.tar.gz"])
def test_a_bundle_is_checked_and_rescored_on_its_frozen_keys(publication, tmp_path, source):
    done = sinkbench("import", publication / source, "--out", tmp_path / "study")
    assert "in 2 of 2 runs" in done.stdout
    assert "checksum" not in done.stderr
    analysis = analyse(Store(tmp_path / "study").load())
    snyk, codex, unstarted, deep = analysis.configurations
    assert (snyk.macro_recall, snyk.spending.cost_status, analysis.applications[0].family) == (
        0.5,
        "no-per-scan-cost",
        "Go",
    )
    assert (codex.runs["partial"], codex.known_cost_usd, codex.spending.failed_cost_usd) == (1, 2, 0.5)
    assert codex.spending.tokens == Tokens(input=30, output=5, cache_read=70)
    assert (unstarted.macro_recall, deep.macro_recall, deep.metric) == (None, None, "localized")
    assert "Imported 0 runs" in sinkbench("import", publication / source, "--out", tmp_path / "study").stdout
    corrected = sinkbench_json("report", tmp_path / "study", "--corrected", write_corpus(tmp_path / "corpus"))[
        "corrected"
    ]
    assert corrected["configurations"][0]["gained"] == ["alpha/alpha-2"]


def test_a_bundle_that_differs_from_either_list_of_sums_is_refused(publication, tmp_path):
    (tmp_path / "exec-1" / "manifest.json").write_text((tmp_path / "exec-1" / "manifest.json").read_text() + " ")
    archive = publish(publication, tmp_path / "exec-1")
    with pytest.raises(InputError, match=r"manifest\.json does not have its listed"):
        import_results(ImportRequest(archive), Store(tmp_path / "study"))
    archive.write_bytes(archive.read_bytes() + b"\0")
    with pytest.raises(InputError, match="does not have the SHA-256"):
        import_results(ImportRequest(publication), Store(tmp_path / "study"))
