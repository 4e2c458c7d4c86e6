"""A report on a part of a study, by a reader's own weights, or with missing runs treated otherwise."""

import csv

import pytest
from msgspec.structs import replace

from sinkbench import Key, SinkbenchError, analyse
from sinkbench.report.outline import report_document
from sinkbench.report.terminal import as_text
from sinkbench.study.records import FrozenApplication
from tests.support.command import flat, sinkbench
from tests.support.sample_studies import STUDIES, flaw
from tests.support.studies import attempt, configuration, frozen_application, hit, stored, study


def shop(name, family):
    """A high xss flaw, a low ssrf flaw and an xss decoy."""
    flaws = (flaw(f"{name}-0", 0, severity="High"), flaw(f"{name}-1", 1, "ssrf", severity="low"))
    return FrozenApplication(id=name, family=family, key=Key(flaws, decoys=(flaw(f"{name}-safe", 5),)))


def polyglot():
    """`best` finds all but fails on `py2`, `java` finds Java's flaws, and `snake` reads only Python."""
    both, applications = [hit(0), hit(1, "ssrf")], {"j1": "Java", "j2": "Java", "py1": "Python", "py2": "Python"}
    attempts = [
        *(attempt("best", name, both) for name in ("j1", "j2", "py1")),
        attempt("best", "py2", state="failed", cause="it crashed"),
        attempt("java", "j1", [*both, hit(5), hit(7, "ssrf")]),
        attempt("java", "j2", [hit(0)]),
        *(attempt("java", name) for name in ("py1", "py2")),
        *(attempt("snake", name, state="unsupported") for name in ("j1", "j2")),
        *(attempt("snake", name, [hit(0)]) for name in ("py1", "py2")),
    ]
    return study(["best", "java", "snake"], [shop(*entry) for entry in applications.items()], attempts)


def recalls(report):
    return {result.id: result.macro_recall for result in report.configurations}


def result_of(report, name):
    return next(result for result in report.configurations if result.id == name)


def test_the_opening_names_who_is_unranked_and_the_standings_on_what_all_finished():
    opening = analyse(polyglot()).summary[0]
    assert "without best, which did not finish, java has the highest macro recall, 37.5%" in opening
    assert "Not ranked, for want of results: best (1 failed run)." in opening
    assert (
        "On the 3 applications that all finished, macro recall is: best 100.0%, java 50.0% and snake 16.7%" in opening
    )


def test_missing_as_zero_ranks_everyone_and_says_so_wherever_a_title_is():
    report = analyse(polyglot(), missing="zero")
    best = result_of(report, "best")
    assert (best.rank, best.macro_recall, best.matched, best.references, best.zeroed_runs) == (1, 0.75, 6, 8, 1)
    assert best.miss_reasons == {"no-result": 2}
    assert best.decoys.flows == 3, "a failed run must not pass for silence on a decoy"
    assert "counts as zero" in report.summary[0] and "best (1 failed run)" in report.summary[0]
    assert [warning.configuration for warning in report.warnings if warning.kind == "missing-as-zero"] == ["best"]
    document = report_document(report)
    assert all("missing runs count as zero" in title for title in (document.title, document.parts[0].title))


def test_a_zeroed_repeat_keeps_the_other_repeats():
    attempts = [attempt("t", "a", [hit(0), hit(1)], repeat) for repeat in (1, 3)]
    report = analyse(study([configuration("t", repeats=4)], [frozen_application("a")], attempts), missing="zero")
    assert (recalls(report), report.vulnerabilities[0].cells["t"].credit) == ({"t": 0.5}, 0.5)


def test_missing_common_ranks_everyone_on_the_applications_that_all_finished():
    report = analyse(polyglot(), missing="common")
    assert recalls(report) == pytest.approx({"best": 1, "java": 0.5, "snake": 1 / 6})
    assert report.view.unfinished == ["py2"] and "without 1 application that some did not finish" in report.summary[0]


@pytest.mark.parametrize(
    ("choice", "expected"),
    [
        ({"languages": ["java"]}, {"best": 1, "java": 0.75, "snake": 0}),
        ({"languages": "py"}, {"best": None, "java": 0, "snake": 0.5}),
        ({"applications": ["j2", "py1", "j2"]}, {"best": 1, "java": 0.25, "snake": 0.25}),
        ({"classes": ["ssrf"]}, {"best": None, "java": 0.25, "snake": 0}),
        ({"classes": ["XSS"], "languages": ["Java", "python"]}, {"best": None, "java": 0.5, "snake": 0.5}),
    ],
)
def test_a_part_has_its_own_recall_and_a_warning(choice, expected):
    report = analyse(polyglot(), **choice)
    assert recalls(report) == expected and report.warnings[0].kind == "selection"


def test_a_class_takes_its_findings_and_decoys_along():
    xss, ssrf = (result_of(analyse(polyglot(), classes=[name]), "java") for name in ("xss", "ssrf"))
    assert (xss.findings, xss.precision, xss.decoys.flagged) == (3, 2 / 3, 1)
    assert (ssrf.findings, ssrf.precision, ssrf.decoys) == (2, 0.5, None)


@pytest.mark.parametrize("name", ["mixed", "hosts", "credits only"])
def test_each_class_has_the_matches_that_the_whole_report_gives_it(name):
    whole = analyse(STUDIES[name]())
    for group in whole.groups["class"]:
        part = analyse(STUDIES[name](), classes=[group.name], places=True)
        assert {own.id: own.matched for own in part.configurations} == {
            own: share.matched for own, share in group.shares.items()
        }
        assert as_text(report_document(part, full=True))


@pytest.mark.parametrize("name", ["mixed", "hosts", "advisories alone", "all failed", "not started", "credits only"])
def test_zeros_change_nothing_for_a_configuration_that_finished(name):
    plain, zeroed = analyse(STUDIES[name]()), analyse(STUDIES[name](), missing="zero", places=True)
    assert all(result.complete for result in zeroed.configurations) and as_text(report_document(zeroed, full=True))
    for result in (result for result in plain.configurations if result.complete):
        assert replace(result_of(zeroed, result.id), rank=result.rank) == result


def test_weights_average_the_languages_own_recalls():
    mix = analyse(polyglot(), weights={"java": 3, "python": 1}).weighted
    assert mix.weights == {"Java": 0.75, "Python": 0.25}
    scores = [(score.id, score.rank, score.recall) for score in mix.rankings[0].scores]
    assert scores == [("java", 1, 0.5625), ("snake", 2, 0.125), ("best", None, None)]
    assert mix.rankings[0].scores[0].interval == (0.375, 0.75)
    assert analyse(polyglot(), weights={"java": 1, "python": 0}).weighted.rankings[0].scores[0].id == "best"


def test_f_scores_and_recall_by_severity():
    report = analyse(polyglot())
    scores = result_of(report, "java").f_scores
    # 3 of its 5 findings match, of 8 vulnerabilities.
    assert (scores.f1, scores.f2, scores.f0_5) == pytest.approx((6 / 13, 15 / 37, 15 / 28))
    assert result_of(report, "best").f_scores is None
    by_severity = [(group.name, group.shares["java"].matched) for group in report.groups["severity"]]
    assert by_severity == [("high", 2), ("low", 1)]


def test_a_gap_that_comes_from_languages_is_also_given_on_the_shared_ones():
    families = {f"app-{number}": "Python" if number < 2 else "Go" for number in range(12)}
    attempts = [attempt("wide", name, [hit(0)]) for name in families]
    attempts += [
        attempt("snake", name, [hit(0), hit(1)], state="complete" if family == "Python" else "unsupported")
        for name, family in families.items()
    ]
    applications = [frozen_application(name, family=family) for name, family in families.items()]
    report = analyse(study(["wide", "snake"], applications, attempts))
    shared = report.pairs[0].shared_languages
    assert (shared.languages, shared.recall_a, shared.recall_b) == (["Python"], 0.5, 1)
    assert "Over all the languages, this study tells wide and snake apart. snake does not" in report.summary[0]
    assert "in Python, too few for a verdict, macro recall is: snake 100.0% and wide 50.0%" in report.summary[0]


def test_tools_for_different_languages_are_each_set_beside_one_for_all():
    families = {"py": "Python", "go": "Go"}
    attempts = [attempt("wide", name, [hit(0)]) for name in families]
    attempts += [
        attempt(f"{tool}-tool", name, state="complete" if tool == name else "unsupported")
        for tool in families
        for name in families
    ]
    applications = [frozen_application(name, family=family) for name, family in families.items()]
    [opening, *_] = analyse(study(["wide", "py-tool", "go-tool"], applications, attempts)).summary
    assert "Like for like: on the 1 shared application in " in opening
    for name, family in families.items():
        assert f"in {family}, too few for a verdict, macro recall is: wide 50.0% and {name}-tool 0.0%" in opening
    assert "their gap shows no skill" in opening


@pytest.mark.parametrize(
    ("choice", "message"),
    [
        ({"applications": ["j3"]}, "no application 'j3'"),
        ({"languages": ["go"]}, "no application here has 'go' as its first language; choose from Java or Python"),
        ({"languages": ["pyton"]}, "did you mean 'python'"),
        ({"applications": ["j1"], "languages": ["python"]}, "not in Python: j1"),
        ({"classes": ["sql-injection"]}, "has the class 'sql-injection'; choose from ssrf or xss"),
        ({"classes": ["B608"]}, "write RULE=CLASS"),
        ({"missing": "zeros"}, "did you mean 'zero'"),
        ({"applications": ["py2"], "missing": "common", "weights": {"java": 1}}, "no application here has 'java'"),
        ({"weights": {"java": -1}}, "a number from 0"),
        ({"weights": {"java": float("nan")}}, "a number from 0"),
        ({"weights": {"java": 0}}, "add up to a number above 0"),
    ],
)
def test_a_choice_that_fits_nothing_is_refused(choice, message):
    with pytest.raises(SinkbenchError, match=message):
        analyse(polyglot(), **choice)


@pytest.mark.slow
def test_the_command_takes_every_choice_at_once(tmp_path):
    folder = stored(tmp_path / "study", polyglot())
    apps = ("--app", "j1", "--app", "py2", "--language", "java", "--language", "python", "--class", "xss")
    more = ("--missing", "zero", "--weight", "java=75%", "--weight", "python=25%", "--full", "--csv", tmp_path)
    said = flat(sinkbench("report", folder, *apps, *more).stdout)
    assert "(only j1 and py2; Java and Python; xss; missing runs count as zero): 2 applications, 2 vuln" in said
    assert "F-scores, endpoint rule" in said and "Matched by severity" in said
    with (tmp_path / "weighted.csv").open(encoding="utf-8-sig") as file:
        assert [(row["id"], row["recall"]) for row in csv.DictReader(file)] == [
            ("best", "0.75"),
            ("java", "0.75"),
            ("snake", "0.25"),
        ]
    assert "needs LANGUAGE=N" in sinkbench("report", folder, "--weight", "java", code=2).stderr


def test_the_detectable_gap_is_given_with_the_range_that_it_is_the_median_of():
    names = [f"app-{number}" for number in range(12)]
    found = {"all": names, "most": names[:11], "half": names[:6]}
    attempts = [attempt(own, name, [hit(0)] * (name in found[own])) for own in found for name in names]
    report = analyse(study(found, map(frozen_application, names), attempts))
    least, median, most = sorted(f"{pair.detectable * 100:.1f}" for pair in report.pairs)
    assert (
        f"about {median} points of recall (the median of 3 pairs, which need from {least} to {most})"
        in report.summary[0]
    )
