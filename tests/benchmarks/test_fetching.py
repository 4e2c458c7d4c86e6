"""Every repository here is a local one that the test made."""

import shutil
import subprocess
from pathlib import Path

import pytest

from sinkbench.benchmarks.fetching import fetch_benchmark, read_applications
from sinkbench.benchmarks.registry import FOREIGN
from sinkbench.corpus.lint import lint_application
from sinkbench.corpus.load import load_corpus
from sinkbench.model.errors import InputError
from sinkbench.study.store import Store
from tests.support.benchmarks import entry, imported, label, result, scores, write_labels, write_lines, write_results
from tests.support.command import sinkbench
from tests.support.files import shell_scanner, write_json, write_study, writing
from tests.support.needs import needs
from tests.support.reports import analyse

pytestmark = needs("git")


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("SINKBENCH_CACHE", str(tmp_path / "cache"))


def committed(folder, files=()):
    for name in files:
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text("".join(f"value_{line} = 0\n" for line in range(60)))
    git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "--all"], ["commit", "-q", "--no-verify", "-m", "Add files"]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    return subprocess.check_output(["git", "rev-parse", "HEAD"], cwd=folder, text=True).strip()


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


@pytest.fixture
def realvuln(tmp_path):
    """Its labels name `shop` at an earlier commit than the last, and `bank`."""
    for name in ("shop", "bank"):
        commit = committed(tmp_path / name, ["app.py"])
        labels = [label("a", 20, 24, cwes=(862, 306)), label("b", None, cwes=(798,)), label("t", 50, real=False)]
        write_labels(tmp_path / "labels", name, *labels, repo_url=(tmp_path / name).as_uri(), commit_sha=commit)
    committed(tmp_path / "shop", ["later.py"])
    write_results(tmp_path / "labels", "shop", result())
    return (tmp_path / "labels").as_uri(), committed(tmp_path / "labels")


@pytest.mark.slow
def test_a_repository_that_has_gone_is_reported_and_a_run_on_the_rest_joins_the_recorded_ones(realvuln, tmp_path):
    shutil.rmtree(tmp_path / "bank")
    done = sinkbench("corpus", "fetch", "realvuln", "--mirror", realvuln[0], "--commit", realvuln[1], code=1)
    corpus = Path(done.stdout.strip())
    assert "error: bank:" in done.stderr
    assert files_in(corpus / "shop") == ["findings-attacker-reachable.json", "fixture.json", "project/app.py"]
    findings = [{"file": "app.py", "line": 34, "cwe": "CWE-306"}, {"file": "app.py", "line": 50, "cwe": "CWE-89"}]
    study = write_study(tmp_path / "study.toml", shell_scanner("mine", writing(findings)))
    imported(tmp_path / "labels", tmp_path / "out")
    sinkbench(
        "run", study, "--corpus", corpus, "--out", tmp_path / "out", "--isolation", "none", "--no-html", code=None
    )
    report = analyse(Store(tmp_path / "out").load())
    mine = next(one for one in report.configurations if one.id == "mine")
    assert (mine.metric, mine.decoys.flagged, mine.runs["missing"]) == ("realvuln", 1, 1)
    assert scores(report) == {"mine": pytest.approx(10 / 38), "tool": 0}


def test_a_second_fetch_gets_only_what_failed(realvuln, tmp_path):
    (tmp_path / "bank").rename(tmp_path / "away")
    assert list(fetch_benchmark(FOREIGN["realvuln"], url=realvuln[0], commit=realvuln[1]).failures) == ["bank"]
    (tmp_path / "away").rename(tmp_path / "bank")
    shutil.rmtree(tmp_path / "shop")
    fetched = fetch_benchmark(FOREIGN["realvuln"], url=realvuln[0], commit=realvuln[1])
    assert (fetched.failures, [one.id for one in load_corpus(fetched.folder)]) == ({}, ["bank", "shop"])


def test_a_fetched_corpus_lints_and_settles_the_paths_of_results_that_join_a_checkout(realvuln, tmp_path):
    corpus = fetch_benchmark(FOREIGN["realvuln"], url=realvuln[0], commit=realvuln[1]).folder
    assert [problem.check for problem in lint_application(corpus / "shop") if problem.check != "too-close"] == []
    imported(tmp_path / "labels", tmp_path / "study")
    for name in ("shop", "bank"):
        write_json(tmp_path / f"results/mine/{name}.json", [{"file": "/ci/app.py", "line": 20, "cwe": "CWE-862"}])
    report = imported(tmp_path / "results", tmp_path / "study", corpus=corpus)
    assert scores(report) == {"mine": pytest.approx(20 / 38), "tool": 0}


def test_only_the_chosen_applications_are_fetched(realvuln):
    fetched = fetch_benchmark(FOREIGN["realvuln"], ["shop"], url=realvuln[0], commit=realvuln[1])
    assert [one.id for one in load_corpus(fetched.folder)] == ["shop"]
    with pytest.raises(InputError, match="has no application 'shob'"):
        fetch_benchmark(FOREIGN["realvuln"], ["shob"], url=realvuln[0], commit=realvuln[1])


def test_vulngym_gets_each_commit_and_names_one_that_is_gone(tmp_path):
    first, second = committed(tmp_path / "acme/shop", ["api.py"]), committed(tmp_path / "acme/shop", ["later.py"])
    entries = [
        {**entry(f"e{at}", f"GHSA-{at}", 10, "50-52", commit=commit), "repo_url": (tmp_path / "acme/shop").as_uri()}
        for at, commit in enumerate((first, second, "f" * 40))
    ]
    write_lines(tmp_path / "gym/data/entries.jsonl", *entries)
    fetched = fetch_benchmark(FOREIGN["vulngym"], url=str(tmp_path / "gym"), commit=committed(tmp_path / "gym"))
    assert "has no commit" in fetched.failures["acme.shop@ffffffffffff"]
    corpus = {one.id: one for one in load_corpus(fetched.folder)}
    assert files_in(corpus[f"acme.shop@{first[:12]}"].project) == ["api.py"]
    assert files_in(corpus[f"acme.shop@{second[:12]}"].project) == ["api.py", "later.py"]
    labelled = {one.id: one.key for one in read_applications(FOREIGN["vulngym"], tmp_path / "gym")}
    assert all(one.key == labelled[name] for name, one in corpus.items())


def test_a_scanner_gets_owasps_source_without_its_answers(tmp_path):
    source = "src/main/java/org/owasp/benchmark/testcode/BenchmarkTest00001.java"
    (tmp_path / "owasp").mkdir()
    labels = "# test name, category, real vulnerability, cwe\nBenchmarkTest00001,hash,true,328\n"
    (tmp_path / "owasp/expectedresults-1.2.csv").write_text(labels)
    commit = committed(tmp_path / "owasp", [source, "pom.xml", "results/tool.xml", "scorecard/tool.csv"])
    [application] = load_corpus(fetch_benchmark(FOREIGN["owasp"], url=str(tmp_path / "owasp"), commit=commit).folder)
    assert files_in(application.project) == ["pom.xml", source]
    assert application.key == read_applications(FOREIGN["owasp"], tmp_path / "owasp")[0].key
