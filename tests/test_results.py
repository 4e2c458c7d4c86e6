"""The figures in the docs are those of the studies recorded in `results/`."""

from pathlib import Path

import pytest

from sinkbench.corpus.load import bundled_corpus, load_corpus
from sinkbench.sandbox.tree import hash_tree, list_tree
from tests.support.command import sinkbench, sinkbench_json

ROOT = Path(__file__).resolve().parents[1]
BUNDLED, REAL = ROOT / "results" / "bundled.tar.gz", ROOT / "results" / "real.tar.gz"
CARD = "docs/real-corpus.md"


@pytest.fixture(scope="module")
def bundled():
    return sinkbench_json("report", BUNDLED)


@pytest.fixture(scope="module")
def real():
    return sinkbench_json("report", REAL, "--missing", "zero")


def rows(page, heading):
    """The first table under the heading, each row as its cells by their columns' names."""
    section = (ROOT / page).read_text(encoding="utf-8").partition(f"# {heading}\n")[2]
    table = next(block for block in section.split("\n\n") if block.startswith("|"))
    names, _, *body = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
    return [dict(zip(names, cells, strict=True)) for cells in body]


def recall(share):
    return f"{share['macro_recall']:.1%} ({share['matched']}/{share['references']})"


def interval(share):
    low, high = share["interval"]
    return f"{low * 100:.1f}-{high:.1%}"


def by_id(report):
    return {result["id"]: result for result in report["configurations"]}


def by_scanner(page, heading):
    return {row["Scanner"].split()[0].lower(): row for row in rows(page, heading)}


def test_the_readmes_scorecard_is_the_recorded_one(bundled, real):
    scorecard = by_scanner("README.md", "The scorecard")
    review = scorecard.pop("one")
    assert review["Real, top recall"] == rows(CARD, "One blind review by a model")[0]["Top recall"]
    assert scorecard.keys() == by_id(bundled).keys()
    for name, row in scorecard.items():
        result, on_real = by_id(bundled)[name], by_id(real).get(name)
        assert row["Scanner"].split()[1].rstrip(",") == result["tools"][0]["version"]
        assert row["Rule"].lower() == result["metric"]
        assert (row["Bundled"], row["Bundled, 95% interval"]) == (recall(result), interval(result))
        covered = recall(result["supported"]) if result["runs"]["unsupported"] else ""
        assert row["Bundled, in its languages"] == covered
        figures = ["", ""]
        if on_real:
            bound = "at least " if on_real["zeroed_runs"] else ""
            figures = [bound + recall(on_real), f"{bound}{on_real['top_recall']:.1%}"]
        assert [row["Real"], row["Real, top recall"]] == figures


def test_the_real_corpus_card_gives_the_recorded_figures(real):
    assert by_scanner(CARD, "The default scanners") == {
        name: {
            "Scanner": name.title(),
            "Rule": result["metric"].title(),
            "Macro recall": recall(result),
            "95% interval": interval(result),
            "Top recall": f"{result['top_recall']:.1%}",
            "Cause": str(result["cause"]["matched"]),
            "Findings": f"{result['findings']:,}",
            "Decoys flagged": "{flagged}/{flows}".format(**result["decoys"]),
            "Advisories": "{matched}/{references}".format(**by_id(real["advisories"])[name]["recall"]),
        }
        for name, result in by_id(real).items()
    }


@pytest.mark.slow
@pytest.mark.parametrize("archive", [BUNDLED, REAL], ids=lambda path: path.name)
def test_a_recorded_study_verifies(archive):
    sinkbench("verify", archive)


def test_the_bundled_study_is_of_todays_source(bundled):
    recorded = {application["id"]: application["sha256"] for application in bundled["applications"]}
    assert recorded == {own.id: hash_tree(list_tree(own.project)) for own in load_corpus(bundled_corpus())}
