"""Ordinary inputs that are easy to score wrongly, through the command."""

import csv

import pytest

from tests.support.command import sinkbench, sinkbench_json
from tests.support.files import finding, flow, shell_scanner, write_application, write_json, write_study, writing

KEY = "findings-attacker-reachable.json"


def imported(folder, found, *flags):
    """A study of the application `shop`, from each configuration's findings."""
    for name, findings in found.items():
        write_json(folder / "results" / name / "shop.json", findings)
    sinkbench("import", folder / "results", "--corpus", folder / "corpus", "--out", folder / "study", *flags)
    return folder / "study"


class TestAFileWhosePathEndsLikeAnother:
    SWAPPED = (finding(file="src/admin/app.py"), finding("ssrf", 50, 70))
    RIGHT = (finding(), finding("ssrf", 50, 70, file="/build/src/admin/app.py"))

    @pytest.fixture
    def shop(self, tmp_path):
        flaws = [flow("root"), flow("admin", "ssrf", 50, 70, file="src/admin/app.py")]
        shop = write_application(tmp_path / "corpus", "shop", flaws)
        (shop / "project/src/admin").mkdir(parents=True)
        (shop / "project/src/admin/app.py").write_text("pass\n" * 100)
        return shop

    def test_earns_only_its_own_flaws_in_an_import_which_verifies(self, shop, tmp_path):
        study = imported(tmp_path, {"swapped": self.SWAPPED, "right": self.RIGHT})
        report = sinkbench_json("report", study)
        results = [(result["matched"], result["strict"]["matched"]) for result in report["configurations"]]
        assert results == [(2, 2), (0, 0)]
        assert "in none of this flow's files" in report["vulnerabilities"][0]["cells"]["swapped"]["words"]
        assert "4 decisions" in sinkbench("verify", study).stdout

    def test_earns_only_its_own_flaws_in_a_run(self, shop, tmp_path):
        plan = write_study(tmp_path / "study.toml", shell_scanner("swapped", writing(self.SWAPPED)))
        places = ("--corpus", shop.parent, "--out", tmp_path / "study")
        assert " 0/2 " in sinkbench("run", plan, *places, "--isolation", "none", "--no-html").stdout

    def test_is_told_apart_by_score_only_beside_the_source(self, shop, tmp_path):
        scan, lone_key = write_json(tmp_path / "scan.json", self.SWAPPED), tmp_path / "key.json"
        lone_key.write_text((shop / KEY).read_text())
        assert [sinkbench_json("score", scan, "--key", key)["recall"] for key in (shop / KEY, lone_key)] == [0, 1]


def ranged(*arguments):
    entry = flow(*arguments)
    entry["filesRelated"][-1]["endLine"] = entry["filesRelated"][-1]["line"] + 10
    return entry


@pytest.mark.slow
def test_a_range_in_a_key_is_hit_anywhere_and_missed_from_its_end(tmp_path):
    write_application(tmp_path / "corpus", "shop", [ranged("a")], decoys=[ranged("safe", "ssrf", 50, 70)])
    study = imported(tmp_path, {"inside": [finding(sink=38), finding("ssrf", 50, 78)], "past": [finding(sink=47)]})
    inside, past = sinkbench_json("report", study)["configurations"]
    assert (inside["matched"], inside["decoys"]["flagged"], inside["chance_recall"], past["matched"]) == (1, 1, 0, 0)
    said = sinkbench("explain", study, "a").stdout
    assert "app.py:30-40" in said and "value_36 = 36" in said and "the sink is 7 lines off" in said
    sinkbench("verify", study)


@pytest.mark.slow
def test_decoys_follow_the_tolerance(tmp_path):
    write_application(tmp_path / "corpus", "shop", [flow("a")], decoys=[flow("safe", "ssrf", 50, 70)])
    study = imported(tmp_path, {"near": [finding("ssrf", 51, 71)], "far": [finding("ssrf", 55, 75)]})
    for tolerance, flagged in ((0, 0), (5, 1)):
        results = sinkbench_json("report", study, "--tolerance", tolerance)["configurations"]
        assert [result["decoys"]["flagged"] for result in results] == [flagged, flagged]


def test_the_opening_counts_what_a_scanner_of_another_metric_adds(tmp_path):
    write_application(tmp_path / "corpus", "shop")
    lines = [{"id": name, "metric": "localized"} for name in ("lint-a", "lint-b", "lint-c")]
    settings = write_study(tmp_path / "settings.toml", *lines)
    found = {"lint-a": [finding()], "lint-b": [finding()], "lint-c": [], "flows": [finding("ssrf", 50, 70)]}
    report = sinkbench_json("report", imported(tmp_path, found, "--study", settings))
    assert "adds anything" not in report["summary"][1]
    assert "the best pair is lint-a with flows: together they match 2 of 2" in report["summary"][1]
    assert report["rankings"][1]["overlap_of_all"]["union"] == 2


def test_the_review_sheet_has_the_code_of_every_line_of_a_long_file(tmp_path):
    shop = write_application(tmp_path / "corpus", "shop")
    (shop / "project/long.py").write_text("".join(f"line_{number}\n" for number in range(1, 5301)))
    findings = [{"type": "csrf", "file": "long.py", "line": line} for line in range(1, 5301)]
    sinkbench("review", "export", imported(tmp_path, {"t": findings}), tmp_path / "sheet.csv")
    with (tmp_path / "sheet.csv").open(encoding="utf-8-sig") as sheet:
        rows = list(csv.DictReader(sheet))
    assert int(rows[-1]["line"]) > 5290
    assert [row["line"] for row in rows if row["code"] != f"line_{row['line']}"] == []


def test_a_matrix_names_each_language_and_class_once(tmp_path):
    rows = [
        "vuln_id ,app,class,language_family,t",
        "1,a,XSS,GO,1",
        "2,b,xss,Go,0",
        "3,c,xss,js/ts,0",
        "4,d,xss,JS/TS,1",
    ]
    (tmp_path / "m.csv").write_text("\n".join(rows))
    sinkbench("import", tmp_path / "m.csv", "--out", tmp_path / "study")
    groups = sinkbench_json("report", tmp_path / "study")["groups"]
    assert [group["name"] for group in (*groups["language"], *groups["class"])] == ["Go", "JS/TS", "xss"]


def test_the_cause_rule_has_its_own_tolerance_and_needs_a_defect(tmp_path):
    shop = write_application(tmp_path / "corpus", "shop", [flow("a", defect=[{"file": "app.py", "line": 20}])])
    study = imported(tmp_path, {"t": [finding(sink=23)]}, "--rule", "cause")
    sinkbench("verify", study)
    score = ("score", tmp_path / "results/t/shop.json", "--rule", "cause", "--key")
    assert sinkbench_json(*score, shop / KEY)["recall"] == 1
    assert sinkbench_json(*score, shop / KEY, "--tolerance", 2)["recall"] == 0
    bare = write_json(tmp_path / "bare.json", {"vulnerabilities": [flow("a")]})
    assert "bare.json: the cause rule needs the lines at fault" in sinkbench(*score, bare, code=2).stderr
