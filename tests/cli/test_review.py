import csv

import pytest

from sinkbench import InputError
from sinkbench.analysis.match_table import MatchTable
from sinkbench.analysis.measures.clusters import Clusters
from sinkbench.report.review_sheet import read_marks, with_marks
from sinkbench.study.records import Verdict
from tests.support.command import flat, sinkbench, sinkbench_json
from tests.support.files import finding, shell_scanner, write_application, write_study, writing
from tests.support.studies import attempt, frozen_application, hit, stored, study

OUTSIDE = study(
    ["one", "two"],
    [frozen_application("a")],
    [
        attempt("one", "a", [hit(0), hit(0), hit(3), hit(5), hit(5, off=1), hit(7)]),
        attempt("two", "a", [hit(5, off=2), hit(5, "ssrf")]),
    ],
)


def rows_of(sheet):
    with sheet.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def mark(sheet, *verdicts, delimiter=",", encoding="utf-8"):
    rows = rows_of(sheet)
    for row, verdict in zip(rows, verdicts, strict=True):
        row.update(verdict=verdict, note="=vérifié" if verdict == "real" else "")
    with sheet.open("w", encoding=encoding, newline="") as file:
        writer = csv.DictWriter(file, list(rows[0]), delimiter=delimiter)
        writer.writeheader()
        writer.writerows(reversed(rows))


@pytest.mark.slow
def test_a_review_raises_precision_and_never_recall(tmp_path):
    folder, sheet = stored(tmp_path / "study", OUTSIDE), tmp_path / "review.csv"
    sinkbench("review", "export", folder, sheet)
    seen = [(row["class"], row["line"], row["scanners"], row["findings"]) for row in rows_of(sheet)]
    assert seen == [
        ("xss", "530", "one, two", "3"),
        ("xss", "330", "one", "1"),
        ("ssrf", "530", "two", "1"),
        ("xss", "730", "one", "1"),
    ]
    mark(sheet, "real", "FALSE", " Duplicate", "", delimiter=";", encoding="cp1252")
    assert "holds work that is not in the study" in sinkbench("review", "export", folder, sheet, code=2).stderr
    assert "3 verdicts added" in sinkbench("review", "import", folder, sheet).stdout
    report = sinkbench_json("report", folder)
    result = report["configurations"][0]
    assert (result["macro_recall"], result["precision"]) == (0.5, 1 / 6)
    assert (
        result["reviewed"].items()
        >= {"precision": 2 / 6, "real": 1, "false": 1, "duplicate": 2, "unreviewed": 1}.items()
    )
    assert [(extra["line"], extra["note"]) for extra in report["known_extras"]] == [(530, "=vérifié")]
    sinkbench("review", "export", folder, sheet)
    assert (rows_of(sheet)[0]["verdict"], rows_of(sheet)[0]["note"]) == ("real", "'=vérifié")
    assert "0 verdicts added" in sinkbench("review", "import", folder, sheet).stdout


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("id,verdict\n{0},rael", "line 2: unknown verdict 'rael'; did you mean 'real'"),
        ("id,verdict\nr123,real", "line 2: the study has no cluster 'r123'"),
        ("id,verdict\n{0},real\n{0},false", "line 3: .* is marked both real and false"),
        ("id,verdict,note\n{0},,looks bad", "line 2: has a note and no verdict"),
        ("file,line\na.py,3", "needs the columns id and verdict"),
    ],
)
def test_a_bad_sheet_is_refused_with_its_line(tmp_path, text, message):
    clusters = Clusters(MatchTable(OUTSIDE)).listed()
    (tmp_path / "sheet.csv").write_text(text.format(clusters[0].id))
    with pytest.raises(InputError, match=message):
        read_marks(tmp_path / "sheet.csv", clusters)


def test_a_blank_keeps_a_verdict_and_unreviewed_withdraws_it(tmp_path):
    review = [Verdict("a", "xss", "app.py", line, "real") for line in (330, 730)]
    clusters = Clusters(MatchTable(study(["one"], [frozen_application("a")], OUTSIDE.attempts[:1], review))).listed()
    ids = {cluster.line: cluster.id for cluster in clusters}
    (tmp_path / "sheet.csv").write_text(f"id,verdict\n{ids[330]},\n{ids[730]},unreviewed\n")
    assert with_marks(review, read_marks(tmp_path / "sheet.csv", clusters)) == review[:1]


@pytest.mark.slow
def test_a_project_without_a_key_gives_overlap_and_after_review_each_scanners_share(tmp_path):
    project = write_application(tmp_path, "shop") / "project"
    scanners = (
        shell_scanner("wide", writing([finding(), finding("ssrf", 50, 70)])),
        shell_scanner("narrow", writing([finding()])),
    )
    study_file = write_study(tmp_path / "s.toml", *scanners)
    done = sinkbench("run", study_file, "--project", ".", "--isolation", "none", cwd=project)
    assert "gives no recall. The findings fall into 2 clusters; more than one scanner reports 1" in flat(done.stdout)
    assert [path.name for path in project.iterdir()] == ["app.py"]
    [folder], sheet = (project.parent / "project-studies").iterdir(), tmp_path / "review.csv"
    sinkbench("review", "export", folder, sheet)
    assert rows_of(sheet)[0]["code"] == "value_30 = 30"
    mark(sheet, "real", "real")
    sinkbench("review", "import", folder, sheet)
    results = sinkbench_json("report", folder)["configurations"]
    shares = [
        (result["macro_recall"], result["precision"], result["reviewed"]["share_of_confirmed"]) for result in results
    ]
    assert shares == [(None, None, 1), (None, None, 0.5)]
