"""A study that the first release left unfinished reports the same, verifies and resumes."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from sinkbench.study.store import Store
from tests.study.test_format_1 import holds
from tests.support.command import sinkbench, sinkbench_json

STORED = Path(__file__).parents[1] / "data" / "unfinished"


def figures(report):
    """Less the times, which a new run changes."""
    names = (
        "id",
        "macro_recall",
        "matched",
        "references",
        "interval",
        "findings",
        "precision",
        "known_cost_usd",
        "runs",
    )
    return [{name: result[name] for name in names} for result in report["configurations"]]


def as_released(name):
    return figures(json.loads((STORED / name).read_text()))


def resume(folder, *flags, code=0):
    places = ("--corpus", STORED / "corpus", "--out", folder)
    return sinkbench("run", STORED / "study.toml", *places, "--isolation", "none", "--no-html", *flags, code=code)


@pytest.fixture
def study(tmp_path):
    return shutil.copytree(STORED / "study", tmp_path / "study")


@pytest.mark.slow
@pytest.mark.parametrize("packed", [False, True])
def test_it_reports_the_same_verifies_and_resumes(tmp_path, study, packed):
    source = STORED / "study.tar.gz" if packed else study
    report = sinkbench_json("report", source, "--reread")
    assert holds(figures(report), as_released("report.json"))
    assert "That changed 0 runs" in json.dumps(report)
    verified = sinkbench("verify", source)
    assert "6 decisions in 3 runs" in verified.stdout
    assert "other findings" not in verified.stderr
    if packed:
        subprocess.run(["tar", "-xzf", source, "-C", tmp_path], check=True)
        study = tmp_path / "sinkbench-study"
    said = resume(study).stderr
    assert "1 run to do; 3 already finished" in said
    assert "The frozen keys stand" in said
    assert holds(figures(sinkbench_json("report", study)), as_released("report-finished.json"))
    assert "8 decisions in 4 runs" in sinkbench("verify", study).stdout


@pytest.mark.slow
def test_a_truncated_record_is_named_and_its_run_is_done_again(study):
    record = study / "runs/paid/alpha/repeat-1/attempt-1/record.json"
    record.write_bytes(half := record.read_bytes()[:100])
    (study / "runs/paid/beta/repeat-1/attempt-1/excerpts.json").write_text("{")
    done = sinkbench("report", study, "--json")
    assert f"{record}: is damaged" in done.stderr
    assert json.loads(done.stdout)["configurations"][0]["runs"]["complete"] == 2
    assert f"differs: {record}: is damaged" in sinkbench("verify", study, code=1).stdout
    assert "2 runs to do" in resume(study).stderr
    assert record.with_suffix(".damaged").read_bytes() == half
    assert {attempt.state for attempt in Store(study).load().latest.values()} == {"complete"}
    assert "excerpts.json: is damaged" in sinkbench("explain", study, "beta-1").stderr


@pytest.mark.slow
def test_repeats_can_be_lowered_and_raised_again_and_nothing_is_deleted(tmp_path, study):
    records = {path: path.read_bytes() for path in study.glob("runs/**/record.json")}
    assert "0 runs to do" in resume(study, "--repeats", 1).stderr
    loaded = Store(study).load()
    assert (loaded.manifest.configurations[0].repeats, len(loaded.attempts)) == (1, 2)
    assert loaded.manifest.disclosures == ["paid: repeats were lowered from 2 to 1, leaving out 1 finished run."]
    sinkbench("pack", study, "--out", tmp_path / "a.tar.gz")
    assert "no report counts 1 stored attempt" in sinkbench("verify", tmp_path / "a.tar.gz").stderr
    assert "1 run to do; 3 already finished" in resume(study).stderr
    assert {path: path.read_bytes() for path in records} == records
