"""What users stored in format version 1 opens whole. The files under `data/format-1` never change."""

import json
import shutil
from pathlib import Path

import msgspec
import pytest

from sinkbench.study.store import Store
from tests.support.command import sinkbench, sinkbench_json

STORED = Path(__file__).parents[1] / "data" / "format-1"


@pytest.mark.parametrize("name", ["study", "study.tar.gz"])
def test_it_verifies_and_gives_its_results(name):
    assert "7 decisions in 5 runs" in sinkbench("verify", STORED / name).stdout
    report = sinkbench_json("report", STORED / name)
    paid, half = report["configurations"]
    assert (paid["macro_recall"], paid["matched"], paid["references"], paid["known_cost_usd"]) == (1, 3, 3, 1)
    assert (paid["precision"], paid["reviewed"]["real"], paid["decoys"]["flagged"], paid["patched"]["flagged"]) == (
        0.5,
        2,
        1,
        1,
    )
    assert (half["macro_recall"], half["runs"]["partial"], half["runs"]["failed"]) == (None, 1, 1)
    assert report["supplementary"][0]["configuration"]["runs"]["unsupported"] == 2
    assert "value_30 = 30" in sinkbench("explain", STORED / name, "alpha-1").stdout


def holds(read, stored):
    """Whether every stored value was read. A later release may add fields."""
    if isinstance(stored, dict):
        return all(name in read and holds(read[name], value) for name, value in stored.items())
    if isinstance(stored, list):
        return len(read) == len(stored) and all(map(holds, read, stored))
    return read == stored


def test_no_stored_field_is_dropped():
    store = Store(STORED / "study")
    study = store.load()
    records = {store.attempt_folder(attempt.run, attempt.number) / "record.json": attempt for attempt in study.attempts}
    records |= {store.folder / "manifest.json": study.manifest, store.folder / "review.json": study.review}
    assert set(store.folder.glob("runs/**/record.json")) <= set(records)
    for path, record in records.items():
        assert holds(msgspec.to_builtins(record), json.loads(path.read_text())), path


@pytest.mark.slow
@pytest.mark.parametrize(
    ("file", "edit", "message"),
    [
        ("manifest.json", lambda text: text.replace('"format_version": 1', '"format_version": 2'), "upgrade Sinkbench"),
        ("manifest.json", lambda text: text[:200], "manifest.json: is damaged"),
        (
            "runs/paid/beta/repeat-1/attempt-1/record.json",
            lambda text: text.replace('"beta"', '"alpha"'),
            "wrong place",
        ),
    ],
)
def test_a_newer_or_damaged_study_is_refused(tmp_path, file, edit, message):
    path = shutil.copytree(STORED / "study", tmp_path / "study") / file
    path.write_text(edit(path.read_text()))
    assert message in sinkbench("report", tmp_path / "study", code=2).stderr
