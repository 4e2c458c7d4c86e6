"""Keys with defects, kinds and sizes, and published advisories."""

import dataclasses

import pytest
from msgspec.structs import replace

from sinkbench import SinkbenchError
from sinkbench.report.explanation import render_explanation
from sinkbench.report.outline import report_document
from sinkbench.report.terminal import as_text
from tests.support.command import flat
from tests.support.reports import analyse, warned
from tests.support.sample_studies import at_line, host, hosts
from tests.support.studies import attempt, frozen_application, hit, study


@pytest.fixture(scope="module")
def report():
    return analyse(hosts())


def text_of(report):
    return flat(as_text(report_document(report)))


def test_cause_stands_beside_the_endpoint_rule(report):
    ends, reader = report.configurations
    assert (ends.macro_recall, ends.cause.macro_recall) == (1, 0)
    assert (reader.macro_recall, reader.cause.macro_recall, reader.cause.interval) == (0, 0.75, (0.5, 1))
    assert "Cause rule, within 3 lines" in text_of(report) and "Endpoint rule, within 2 lines" in text_of(report)
    assert "lines at fault, reader has the highest macro recall, 75.0% (3 of 4 matched)" in report.summary[1]


def test_the_cause_rule_ranks_at_three_lines_unless_told_otherwise():
    own, told = analyse(hosts(), "cause"), analyse(hosts(), "cause", 2)
    assert [(report.tolerance, report.configurations[0].matched) for report in (own, told)] == [(3, 3), (2, 2)]
    assert "Localized rule, within 2 lines" in text_of(own)
    assert analyse(hosts(), tolerance=2).configurations[1].cause.matched == 2


@pytest.mark.parametrize(
    ("split", "by_cause"), [("kind", {"guard": 2, "feature": 1}), ("size", {"large": 1, "smaller": 2})]
)
def test_recall_is_broken_down_by_kind_and_by_host_size(report, split, by_cause):
    groups = report.groups[split]
    assert {group.name: group.cause_shares["reader"].matched for group in groups} == by_cause
    assert [(group.shares["ends"].matched, group.references) for group in groups] == [(2, 2), (2, 2)]
    assert "by host size, cause rule ends reader" in text_of(report)


def test_a_decoy_is_flagged_at_its_defect_under_cause(report):
    reader = report.configurations[1]
    assert (reader.decoys.flagged, reader.cause_decoys.flagged, reader.cause_decoys.flows) == (0, 1, 2)
    assert [analyse(hosts(), "cause", reach).configurations[0].decoys.flagged for reach in (None, 2)] == [1, 0]


def test_precision_is_called_a_lower_bound_on_third_party_code(report):
    assert warned(report, "precision-lower-bound") == [None]
    assert "Precision (lower bound)" in report_document(report).parts[0].columns


def test_explain_shows_the_lines_at_fault(report):
    said = render_explanation(report, report.vulnerabilities[1], {"app.py": {116: "html = text"}})
    assert "(same-file, feature)" in said and "defect app.py:115-122\n         | html = text" in said


def test_keys_without_defects_give_no_figure_and_no_zero():
    plain = study(["t"], [frozen_application("a")], [attempt("t", "a", [hit(0)])])
    report = analyse(plain)
    assert (report.configurations[0].cause, report.groups["kind"], report.groups["size"]) == (None, [], [])
    assert "Cause" not in text_of(report)
    with pytest.raises(SinkbenchError, match='no vulnerability has a "defect"'):
        analyse(plain, "cause")


def test_cause_covers_the_keys_that_have_defects_and_says_so():
    attempts = [attempt("t", "a", [hit(0)]), attempt("t", "b", [at_line(20)])]
    mixed = study(["t"], [frozen_application("a"), host("b", None)], attempts)
    beside, ranked = analyse(mixed), analyse(mixed, "cause")
    for scored in (beside.configurations[0].cause, ranked.configurations[0]):
        assert (scored.macro_recall, scored.top_recall, scored.references, scored.precision) == (0.5, 0.5, 2, 1)
    assert warned(beside, "no-defect") == warned(ranked, "no-defect") == [None]


def test_advisories_change_no_headline_ranking_pair_or_interval(report):
    without = analyse(hosts().only(["big", "small"]))
    for part in ("rankings", "pairs", "groups", "applications", "vulnerabilities"):
        assert getattr(report, part) == getattr(without, part)
    for own, other in zip(report.configurations, without.configurations, strict=True):
        assert replace(own, runs=other.runs, attempts=other.attempts, known_cost_usd=other.known_cost_usd) == other
    assert report.summary[:2] == without.summary[:2]


def test_advisories_are_scored_apart_and_still_paid_for(report):
    assert [(score.recall.matched, score.cause.matched) for score in report.advisories.configurations] == [
        (0, 0),
        (0, 1),
    ]
    assert (report.configurations[1].known_cost_usd, report.summary[-1]) == (6, "Known spending is $9.00.")
    assert "Published advisories, scored apart" in text_of(report)


def test_a_failure_on_an_advisory_is_shown_and_leaves_the_ranking_whole():
    kept = [run for run in hosts().attempts if (run.run.configuration, run.run.application) != ("ends", "known")]
    failed = attempt("ends", "known", state="failed", cause="it crashed")
    report = analyse(dataclasses.replace(hosts(), attempts=[*kept, failed]))
    assert (report.configurations[0].macro_recall, report.advisories.configurations[0].recall.macro_recall) == (1, None)
    assert "ends known failed it crashed" in text_of(report)


def test_the_headline_says_how_many_of_the_lost_runs_are_on_advisories():
    kept = [run for run in hosts().attempts if run.run.configuration != "ends" or run.run.application == "small"]
    failed = attempt("ends", "known", state="failed", cause="it crashed")
    report = analyse(dataclasses.replace(hosts(), attempts=[*kept, failed]))
    lost = "1 failed run and 1 missing run, 1 of them on published advisories"
    assert f"ends ({lost})" in report.summary[0]
    assert [f"ends is incomplete, with {lost}:" in one.message for one in report.warnings].count(True) == 1


def test_an_advisory_among_seeded_flaws_is_set_apart_and_its_run_is_paid_for_once():
    seeded, known = host("big", 10), host("big", 10, "GHSA-0000")
    both = replace(
        seeded, key=replace(seeded.key, vulnerabilities=(seeded.key.vulnerabilities[0], known.key.vulnerabilities[1]))
    )
    report = analyse(study(["ends"], [both], hosts().attempts[:1]))
    assert (report.configurations[0].references, report.advisories.configurations[0].recall.references) == (1, 1)
    assert report.summary[-1] == "Known spending is $1.00."


def test_a_study_of_advisories_alone_ranks_nobody_and_gives_their_scores():
    report = analyse(hosts().only(["known"]))
    assert (report.rankings, report.pairs, report.configurations[0].macro_recall) == ([], [], None)
    assert report.summary[0].startswith("This study holds only 2 published advisories")
    assert "reader endpoint 0.0% (0/2) 0.0% 50.0% (1/2)" in text_of(report)
    assert "no key" not in text_of(report).replace("in no key", "")


def test_an_unscanned_file_is_a_warning_only_if_it_holds_keyed_lines():
    attempts = [attempt("t", "a", unscanned_files=["app.py", "big.js"]), attempt("u", "a", unscanned_files=["big.js"])]
    [warning] = [
        found
        for found in analyse(study("tu", [frozen_application("a")], attempts)).warnings
        if found.kind == "unscanned"
    ]
    assert warning.configuration == "t" and warning.message.endswith(": a/app.py.")
