"""Every value of VulnBench 2.0's tables that follows from its match matrix."""

import csv
from collections import Counter

import pytest

from sinkbench.analysis import statistics
from sinkbench.analysis.rankings.robustness import STABILITY_RULES
from sinkbench.analysis.result import RuleRanks
from sinkbench.model.wording import percent
from sinkbench.report.sentences.rules import stability_title
from tests.support.command import sinkbench, sinkbench_json

SUBSETS = """
[subsets.policy]
classes = ["open-redirect", "prototype-pollution", "redos"]
[subsets.framework-xss]
classes = ["xss"]
frameworks = ["react", "angular"]
[subsets.same-file-policy]
classes = ["open-redirect", "prototype-pollution", "redos"]
cross_file = false
[subsets.same-file-xss]
classes = ["xss"]
cross_file = false
[subsets.real-applications]
except_applications = ["coffeeshop", "halloween", "keystonebank", "sassyreg", "vinyl-marketplace"]
[subsets.control]
except_applications = ["halloween"]
[subsets.control-policy]
except_applications = ["halloween"]
classes = ["open-redirect", "prototype-pollution", "redos"]
[subsets.control-framework-xss]
except_applications = ["halloween"]
classes = ["xss"]
frameworks = ["react", "angular"]
"""


@pytest.fixture(scope="module")
def table(shared):
    def rows(name):
        with (shared / "vulnbench-2" / "tables" / f"{name}.csv").open(encoding="utf-8") as file:
            found = [
                {name.removesuffix(" (localized)"): cell for name, cell in row.items()} for row in csv.DictReader(file)
            ]
        assert found
        return found

    return rows


@pytest.fixture(scope="module")
def report(shared, tmp_path_factory):
    folder, published = tmp_path_factory.mktemp("matrix"), shared / "vulnbench-2"
    (folder / "subsets.toml").write_text(SUBSETS)
    described = ("--corpus", published / "fixtures", "--study", folder / "subsets.toml")
    sinkbench("import", published / "tables" / "match_matrix.csv", "--out", folder / "study", *described)
    return sinkbench_json("report", folder / "study")


def share(report, split, name, configuration):
    found = next(group for group in report["groups"][split] if group["name"] == name)["shares"][configuration]
    return found["matched"], found["references"]


def numbers(row, *columns):
    return tuple(int(row[column]) for column in columns)


@pytest.mark.slow
def test_headline_from_the_matrix_alone(shared, table, tmp_path):
    sinkbench("import", shared / "vulnbench-2" / "tables" / "match_matrix.csv", "--out", tmp_path / "study")
    results = sinkbench_json("report", tmp_path / "study")["configurations"]
    for row, result in zip(table("headline"), results, strict=True):
        assert (result["id"], result["matched"], result["references"]) == (row["config_id"], int(row["matched"]), 108)
        published = [row[name] + "%" for name in ("macro_recall_pct", "interval95_lo_pct", "interval95_hi_pct")]
        assert [percent(value) for value in (result["macro_recall"], *result["interval"])] == published
        assert result["metric"] == {"ar_recall": "endpoint", "localized_recall": "localized"}[row["metric"]]
        assert result["findings"] is result["precision"] is result["known_cost_usd"] is result["strict"] is None
    assert "without findings" in sinkbench("report", tmp_path / "study", "--rule", "strict", code=2).stderr


@pytest.mark.slow
def test_mcnemar_and_pairwise_unions(report, table):
    pairs = {frozenset((pair["a"], pair["b"])): pair for pair in report["pairs"]}
    assert len(pairs) == len(table("pairwise_union")) == 22
    for row in table("pairwise_union"):
        pair = pairs[frozenset((row["config_a"], row["config_b"]))]
        only = {pair["a"]: pair["only_a"], pair["b"]: pair["only_b"]}
        expected = numbers(row, "union_matched", "a_adds_to_b", "b_adds_to_a")
        assert (pair["union"], only[row["config_a"]], only[row["config_b"]]) == expected
    top = report["pairs"][0]
    assert (top["only_a"], top["only_b"], round(top["p_value"], 4), top["told_apart"]) == (16, 12, 0.5716, False)


def test_applications_languages_and_classes(report, table):
    groups = {group["name"]: group for split in ("application", "language") for group in report["groups"][split]}
    for row in table("per_app"):
        assert (groups[row["app"]]["references"], groups[row["app"]]["cross_file"]) == numbers(
            row, "n_vulns", "n_cross_file"
        )
        for result in report["configurations"]:
            assert share(report, "application", row["app"], result["id"])[0] == int(row[result["id"]])
    for row in table("corpus_by_language")[:-1]:
        group = groups[row["language_family"].replace("JavaScript / TypeScript", "JS/TS")]
        sizes = (group["applications"], group["references"], group["cross_file"])
        assert sizes == numbers(row, "applications", "vulnerabilities", "cross_file")
    for row in table("class_recall"):
        assert share(report, "class", row["class"], row["config_id"]) == numbers(row, "matched", "n")
    for row in table("policy_class_detail"):
        assert share(report, "class", row["class"], row["config_id"]) == numbers(row, "credited", "n")


def test_flow_shape(report, table):
    for row in table("flow_shape"):
        for shape in ("same_file", "cross_file"):
            expected = numbers(row, f"{shape}_matched", f"{shape}_total")
            assert share(report, "shape", shape.replace("_", "-"), row["config_id"]) == expected
        for subset, column in (("same-file-policy", "policy_classes"), ("same-file-xss", "xss")):
            matched, references = share(report, "subset", subset, row["config_id"])
            assert references - matched == int(row[f"same_file_misses_{column}"])


def test_policy_subsets(report, table):
    def parts(name, prefix, whole):
        policy, xss = (share(report, "subset", prefix + subset, name) for subset in ("policy", "framework-xss"))
        return [
            policy,
            xss,
            tuple(every - policy_part - other for every, policy_part, other in zip(whole, policy, xss, strict=True)),
        ]

    for result in report["configurations"][:7]:
        rows = [
            numbers(row, "matched", "n") for row in table("policy_class_recall") if row["config_id"] == result["id"]
        ]
        assert parts(result["id"], "", (result["matched"], 108)) == rows
    opus = "opus-5-xhigh-security-review"
    whole = share(report, "subset", "control", opus)
    policy, _, rest = parts(opus, "control-", whole)
    classes = [share(report, "class", name, opus) for name in ("open-redirect", "prototype-pollution", "redos")]
    published = [numbers(row, "security_review_matched", "n") for row in table("policy_control_supplementary")]
    assert [policy, rest, *classes] == published
    assert [share(report, "subset", "real-applications", name) for name in ("snyk-code", opus)] == [(74, 87), (72, 87)]


def test_overlap_and_greedy_cover(report, table):
    overlap, columns = report["rankings"][0]["overlap"], list(table("overlap_intersections")[0])[:-1]
    patterns = Counter()
    for pattern in overlap["patterns"]:
        names = {"codex-security-any" if name.startswith("codex") else name for name in pattern["configurations"]}
        patterns[tuple(int(column in names) for column in columns)] += pattern["count"]
    assert patterns == {numbers(row, *columns): int(row["n"]) for row in table("overlap_intersections")}
    cover = [(row["config_id"], *numbers(row, "marginal_gain", "cumulative")) for row in table("greedy_cover")]
    assert [tuple(step.values()) for step in overlap["cover"]] == cover


def test_first_place_and_leaving_one_application_out(report):
    ranking = report["rankings"][0]
    assert (ranking["first"]["snyk-code"], ranking["first_or_tied"]["snyk-code"]) == (2948 / 4000, 2969 / 4000)
    assert list(ranking["left_out_changes"]) == ["ardanservice", "flask-bones", "halloween", "lastsaas"]


def test_rank_stability_and_the_one_derivable_tolerance(report, table):
    names, rows = report["rankings"][0]["order"], table("rank_stability")
    [own] = report["rankings"][0]["rules"]
    assert tuple(own["ranks"][name] for name in names) == numbers(rows[0], *names)
    for row in rows:
        assert f"{statistics.kendall_tau(numbers(rows[0], *names), numbers(row, *names)):.2f}" == row["kendall_tau"]
    at_two = {
        row["config_id"]: int(row["matched"]) for row in table("tolerance_sweep") if row["tolerance_lines"] == "2"
    }
    sweeps = {result["id"]: result["tolerance_sweep"] for result in report["configurations"][:7]}
    assert {name: own["matched"] for name, [(_, own)] in sweeps.items()} == at_two


def test_the_21_rules_are_the_published_ones(table):
    published = [row["scoring_rule"].removesuffix(" lines (used for all results)") for row in table("rank_stability")]
    titles = [stability_title(RuleRanks(rule.name, rule.tolerance, {}, {}, None)) for rule in STABILITY_RULES]
    assert titles == published
