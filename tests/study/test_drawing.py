"""Studies of a draw, through the real commands."""

import json
import shutil
from hashlib import sha256

import pytest

import sinkbench as api
from sinkbench.archive.redrawing import draw_differences
from sinkbench.corpus.drawing.seed import Seed
from sinkbench.study.drawing import draw_request
from sinkbench.study.key_content import holds_key_content
from sinkbench.study.plan import Request, make_plan
from tests.support.command import flat, sinkbench
from tests.support.drawing import write_shop
from tests.support.files import shell_scanner, write_study
from tests.support.needs import needs

pytestmark = needs("git")
SEED = "a private phrase"


def grepping(name, pattern):
    each = r"""s/^\([0-9]*\):.*/{"type": "xss", "file": "app.py", "line": \1}/"""
    script = f"""echo "[$(grep -nE 'return ({pattern})' app.py | sed '{each}' | paste -sd,)]" > "$1" """
    return shell_scanner(name, script, metric="localized")


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("drawn")
    write_shop(folder / "corpus")
    write_study(folder / "study.toml", grepping("careful", "risky"), grepping("noisy", "risky|guarded"))
    places = ("--corpus", folder / "corpus", "--out", folder / "study", "--isolation", "none", "--no-html")
    options = ("--draw", SEED, "--complement", "--repeats", 2, "--redraw")
    done = sinkbench("run", folder / "study.toml", *places, *options)
    (folder / "said.txt").write_text(done.stdout + done.stderr)
    return folder


def run(folder, out, **options):
    return api.run(folder / "study.toml", corpus=folder / "corpus", out=out, isolation="none", **options)


@pytest.mark.slow
def test_one_command_draws_scans_and_gives_paired_credit(folder):
    study = api.open_study(folder / "study")
    names = ["shop", "shop+complement", "shop+draw2", "shop+draw2+complement"]
    assert [copy.id for copy in study.manifest.applications] == names and len(study.attempts) == 8
    report = api.analyse(study)
    assert [result.macro_recall for result in report.configurations] == [1, 1]
    assert {row.configuration: row.macro_credit for row in report.paired} == {"careful": 1, "noisy": 0}
    said = flat((folder / "said.txt").read_text())
    assert "1 drawn application in 4 copies" in said and "Paired credit" in said and "recite the public" not in said


def test_the_study_holds_the_seeds_hash_and_never_the_seed(folder):
    stored = b"".join(path.read_bytes() for path in folder.rglob("*") if path.is_file())
    assert SEED.encode() not in stored
    assert api.analyse(folder / "study").draws.seeds_sha256 == [sha256(SEED.encode()).hexdigest()]


def test_a_draws_report_is_hidden_from_scanners(folder):
    assert holds_key_content(folder / "said.txt")


def test_a_revealed_seed_is_checked_by_drawing_again(folder, tmp_path):
    done = sinkbench("verify", folder / "study", "--draw", SEED, "--corpus", folder / "corpus")
    assert "The seed draws the source and the keys" in done.stdout

    def differences(study=folder / "study", seed=SEED, corpus=folder / "corpus"):
        return "; ".join(draw_differences(api.open_study(study).manifest, Seed(seed), corpus, print))

    assert "this seed is not the one of shop" in differences(seed="another")
    with pytest.raises(api.InputError, match="with --corpus"):
        differences(corpus=None)
    manifest = shutil.copytree(folder / "study", tmp_path / "study") / "manifest.json"
    edited = json.loads(manifest.read_text())
    edited["applications"][0]["key"]["vulnerabilities"].pop()
    edited["applications"][1]["sha256"] = "0" * 64
    manifest.write_text(json.dumps(edited))
    assert differences(tmp_path / "study") == (
        "shop: the frozen key is not what the seed draws; "
        "shop+complement: the source that was scanned is not what the seed draws"
    )


def test_a_study_goes_on_only_with_its_own_seed(folder, tmp_path):
    out = shutil.copytree(folder / "study", tmp_path / "study")
    assert len(run(folder, out, draw=SEED, repeats=3, redraw=True).attempts) == 10
    for seed, cause in (("another", "drawn with another seed"), (None, "it was drawn")):
        with pytest.raises(api.InputError, match=cause):
            run(folder, out, draw=seed)


def test_the_gap_command_sets_a_draw_beside_its_public_corpus(folder, tmp_path):
    run(folder, tmp_path / "public")
    done = sinkbench("gap", tmp_path / "public", folder / "study", "--json", "--markdown", tmp_path / "gap.md")
    assert [(gap["public"]["matched"], gap["gap"]["difference"]) for gap in json.loads(done.stdout)["gaps"]] == [
        (8, 0)
    ] * 2
    assert "careful has the same recall" in (tmp_path / "gap.md").read_text() and holds_key_content(tmp_path / "gap.md")


def test_options_that_cannot_be_met_are_refused(folder, tmp_path):
    uneven = write_study(tmp_path / "uneven.toml", grepping("a", "x"), {**grepping("b", "x"), "repeats": 2})
    for options, cause in (
        ({"complement": True}, "--complement needs --draw"),
        ({"redraw": True}, "--redraw needs --draw"),
        ({"draw": ""}, "not blank"),
        ({"draw": SEED, "project": tmp_path}, "does not go with"),
        ({"draw": SEED, "redraw": True}, "repeats are 1 and 2"),
        ({"draw": SEED, "redraw": True, "repeats": 101}, "at most 100 draws"),
    ):
        with pytest.raises(api.SinkbenchError, match=cause):
            api.run(uneven, out=tmp_path / "out", **options)


def test_a_dry_run_counts_the_copies_of_a_corpus_that_is_not_fetched(tmp_path, monkeypatch):
    monkeypatch.setenv("SINKBENCH_CACHE", str(tmp_path))
    request = Request(corpora=["real"], applications=["ghost"], draw=draw_request(SEED, True, False))
    assert list(make_plan(request, tmp_path, offline=True).applications) == ["ghost", "ghost+complement"]
