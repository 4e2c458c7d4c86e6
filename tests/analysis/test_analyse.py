import json
import re

import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from sinkbench import Finding, Key, Location
from sinkbench.model.usage import Tokens, Usage
from sinkbench.report.csv_tables import csv_tables
from sinkbench.report.markdown import as_markdown
from sinkbench.report.outline import report_document
from sinkbench.report.terminal import as_text
from sinkbench.study.records import FrozenApplication, Patched, Subset, Variant
from tests.support import generated
from tests.support.reports import analyse
from tests.support.studies import attempt, configuration, frozen_application, hit, study


def results(analysis):
    return {result.id: result for result in analysis.configurations}


def finders(counts, flaws=4, **more):
    """`counts` gives each configuration the number of flaws that it finds in each application."""
    names = [f"app{number:02}" for number in range(len(next(iter(counts.values()))))]
    attempts = [
        attempt(tool, name, map(hit, range(count)))
        for tool, own in counts.items()
        for name, count in zip(names, own, strict=True)
    ]
    return study(counts, [frozen_application(name, flaws) for name in names], attempts, **more)


def test_macro_recall_weighs_applications_alike_and_precision_is_pooled():
    attempts = [attempt("t", "a", [hit(0), hit(0), hit(5)]), attempt("t", "b", [hit(0)])]
    [result] = analyse(study(["t"], [frozen_application("a", 1), frozen_application("b", 4)], attempts)).configurations
    assert (result.macro_recall, result.matched, result.references) == (0.625, 2, 5)
    assert (result.findings, result.precision, result.findings_per_match) == (4, 0.5, 2)
    assert result.outside_reasons == {"duplicate-finding": 1, "endpoint-requirement-not-met": 1}


def test_a_failed_run_is_never_a_zero():
    attempts = [attempt("whole", "a", [hit(0)]), attempt("whole", "b", [hit(0), hit(1)])]
    attempts += [attempt("broken", "a", [hit(0), hit(1)]), attempt("broken", "b", state="failed", cause="crash")]
    analysis = analyse(study(["broken", "whole"], [frozen_application("a"), frozen_application("b")], attempts))
    broken, [ranking], [pair] = results(analysis)["broken"], analysis.rankings, analysis.pairs
    assert (broken.macro_recall, broken.interval, broken.rank, broken.runs["failed"]) == (None, None, None, 1)
    assert (ranking.order, ranking.incomplete, ranking.common_applications) == (["whole"], ["broken"], ["a"])
    assert {name: share.macro_recall for name, share in ranking.common.items()} == {"whole": 0.5, "broken": 1}
    assert (pair.applications, pair.only_a, pair.only_b) == (1, 0, 1)


def test_an_unsupported_application_counts_as_unmatched_with_supported_recall_beside_it():
    attempts = [attempt("t", "a", [hit(0), hit(1)]), attempt("t", "b", state="unsupported")]
    [result] = analyse(study(["t"], [frozen_application("a"), frozen_application("b")], attempts)).configurations
    assert (result.macro_recall, result.supported.macro_recall, result.miss_reasons) == (0.5, 1, {"unsupported": 2})


def test_only_the_last_attempt_is_scored_and_failed_ones_are_paid_for():
    attempts = [
        attempt("t", "a", state="failed", usage=Usage(5, 3.0)),
        attempt("t", "a", [hit(0), hit(1)], number=2, usage=Usage(10, 1.0, Tokens(1, 2, 3, 4))),
    ]
    spent = analyse(study(["t"], [frozen_application("a")], attempts)).configurations[0].spending
    assert (spent.cost_usd, spent.cost_per_match_usd, spent.seconds_per_match, spent.tokens_per_match) == (1, 0.5, 5, 5)
    assert (spent.failed_attempts, spent.failed_cost_usd) == (1, 3)


def test_no_cost_unknown_cost_and_zero_stay_apart():
    usages = {
        "free": [Usage(metered=False)] * 2,
        "unknown": [Usage()] * 2,
        "zero": [Usage(cost_usd=0)] * 2,
        "gaps": [Usage(cost_usd=2), Usage()],
    }
    attempts = [
        attempt(name, app, [hit(0)], usage=usage)
        for name, own in usages.items()
        for app, usage in zip("ab", own, strict=True)
    ]
    analysis = analyse(study(usages, [frozen_application("a"), frozen_application("b")], attempts))
    seen = {
        result.id: (result.spending.cost_status, result.known_cost_usd, result.spending.cost_per_match_usd)
        for result in analysis.configurations
    }
    assert seen == {
        "free": ("no-per-scan-cost", None, None),
        "unknown": ("unknown", None, None),
        "zero": ("known", 0, 0),
        "gaps": ("partly-known", 2, None),
    }
    assert "at least $2.00" in as_text(report_document(analysis))
    assert analysis.rankings[0].cost_frontier == ["free", "zero"]


def test_the_frontier_and_the_best_combination_under_a_budget():
    offers = {"cheap": (1, [0]), "other": (2, [1, 2]), "dear": (10, [0, 1, 2, 3]), "poor": (5, [0])}
    attempts = [attempt(name, "a", map(hit, own), usage=Usage(cost_usd=cost)) for name, (cost, own) in offers.items()]
    [ranking] = analyse(study(offers, [frozen_application("a", 4)], attempts), budget=9).rankings
    assert ranking.cost_frontier == ["cheap", "other", "dear"]
    assert [(combination.cost_per_pass_usd, combination.matched) for combination in ranking.combinations] == [
        (1, 1),
        (2, 2),
        (3, 3),
        (10, 4),
    ]
    assert sorted(ranking.within_budget.configurations) == ["cheap", "other"]


def test_unlike_metrics_and_supplementary_arms_share_no_ranking():
    configurations = ["flow", configuration("line", "localized"), configuration("swap", arm="prompt", controls="flow")]
    attempts = [attempt(name, app, [hit(0)]) for name in ("flow", "line") for app in "ab"]
    attempts += [attempt("swap", "a", [hit(0), hit(1)]), attempt("swap", "b", state="failed")]
    analysis = analyse(study(configurations, [frozen_application("a"), frozen_application("b")], attempts))
    assert [(ranking.metric, ranking.order, ranking.overlap.union) for ranking in analysis.rankings] == [
        ("endpoint", ["flow"], 2),
        ("localized", ["line"], 2),
    ]
    assert (analysis.pairs, list(results(analysis))) == ([], ["flow", "line"])
    control = analysis.supplementary[0].control
    assert (control.own.applications, control.own.macro_recall, control.theirs.macro_recall) == (1, 1, 0.5)


def test_repeats_are_averaged_and_never_count_as_new_vulnerabilities():
    found = [[hit(0), hit(1), hit(7)], [hit(0), hit(7)], [hit(0), hit(2), hit(8), hit(1)]]
    attempts = [attempt("t", "a", own, repeat=at) for at, own in enumerate(found, 1)]
    analysis = analyse(study([configuration("t", repeats=3)], [frozen_application("a", 4)], attempts))
    [result] = analysis.configurations
    assert (result.macro_recall, result.matched, result.references, result.findings) == (0.5, 2, 4, 3)
    repeats = result.repeatability
    assert (repeats.recalls, repeats.standard_deviation) == ([0.5, 0.25, 0.75], 0.25)
    assert (repeats.found_in_every, repeats.found_in_any) == (1, 3)
    assert (repeats.matched_recurrence, repeats.unmatched_recurrence) == ([1, 1, 1], [1, 1, 0])
    assert analysis.rankings[0].overlap.union == 2


def test_the_verdict_rests_on_applications_not_on_vulnerabilities():
    analysis = analyse(finders({"a": [40] + [1] * 11, "b": [0] + [1] * 11}, flaws=40))
    [pair] = analysis.pairs
    assert pair.p_value < 1e-9
    assert (pair.p_holm, pair.told_apart) == (1, False)
    assert "cannot tell apart: a and b" in analysis.summary[0]


@pytest.mark.parametrize(("size", "told", "words"), [(9, None, "gives no verdict"), (10, True, "tells a and b apart")])
def test_a_verdict_needs_ten_applications(size, told, words):
    analysis = analyse(finders({"a": [4] * size, "b": [1] * size}))
    assert (analysis.pairs[0].told_apart, analysis.pairs[0].interval) == (told, (0.75, 0.75))
    assert words in analysis.summary[0]
    assert not re.search("significan|equal", as_text(report_document(analysis, full=True)))


def test_too_many_pairs_for_the_applications_is_given_as_the_reason():
    analysis = analyse(finders({f"tool{count}": [count] * 10 for count in range(8)}, flaws=8))
    assert "too few applications for 28 pairs" in analysis.summary[0]


def test_a_second_scanner_that_adds_nothing_is_not_called_half_of_the_best_pair():
    said = analyse(finders({"a": [3], "b": [2], "c": [1]})).summary[0]
    assert said.endswith("No second configuration adds anything to the matches of a.")


def test_robustness_shows_a_ranking_that_depends_on_the_tolerance():
    attempts = [attempt("near", "a", [hit(0)]), attempt("far", "a", [hit(0, off=4), hit(1, off=-4)])]
    analysis = analyse(study(["near", "far"], [frozen_application("a")], attempts))
    rules, far = {row.title: row for row in analysis.rankings[0].rules}, results(analysis)["far"]
    assert len(rules) == 21
    assert (rules["Endpoint rule, ±3"].kendall_tau, rules["Endpoint rule, ±5"].kendall_tau) == (1, pytest.approx(-1))
    assert [share.matched for _, share in far.tolerance_sweep] == [0, 0, 0, 0, 2, 2, 2, 2]
    assert [(offset.low, offset.high, offset.sinks) for offset in far.sink_offsets if offset.sinks] == [
        (-5, -3, 1),
        (3, 5, 1),
    ]


def test_a_subset_meets_every_condition():
    applications = [
        frozen_application("a", origin="synthetic"),
        frozen_application("b", origin="real-repository"),
        frozen_application("c"),
    ]
    subsets = {
        "real": Subset(origins=["real-repository"]),
        "less a": Subset(classes=["xss"], except_applications=["a"]),
        "empty": Subset(classes=["ssrf"]),
    }
    attempts = [attempt("t", "a", [hit(0), hit(1)]), attempt("t", "b", [hit(0)]), attempt("t", "c")]
    groups = analyse(study(["t"], applications, attempts, subsets=subsets)).groups["subset"]
    assert [(group.references, group.shares["t"].macro_recall) for group in groups] == [(2, 0.5), (4, 0.25), (0, None)]


def test_a_finding_on_a_known_extra_is_no_false_alarm_after_the_fixes_either():
    flaws = frozen_application("a", 1).key.vulnerabilities
    patched = Patched("0", Key(flaws, known_extras=(replace(flaws[0], id="extra"),)))
    attempts = [attempt("t", "a"), attempt("t", "a", [hit(0)], variant=Variant.FIXED)]
    [result] = analyse(
        study(["t"], [FrozenApplication(id="a", key=Key(flaws), patched=patched)], attempts)
    ).configurations
    assert (result.patched.flagged, result.patched.flows) == (0, 1)


def test_findings_on_decoys_and_fixed_flows_are_false_alarms():
    flaws = frozen_application("a", 3).key.vulnerabilities
    own = FrozenApplication(id="a", key=Key(flaws[:1], decoys=flaws[1:]), patched=Patched("0", Key(flaws[:1])))
    attempts = [
        attempt("t", "a", [hit(0), hit(1), hit(1), hit(2, "ssrf")]),
        attempt("t", "a", [hit(0)], variant=Variant.FIXED),
    ]
    [result] = analyse(study(["t"], [own], attempts)).configurations
    assert (result.decoys.flagged, result.decoys.flows, result.decoys.findings) == (1, 2, 2)
    assert (result.patched.flagged, result.patched.flows, result.findings) == (1, 1, 4)


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        ({"findings": [Finding("xss", (Location("app.py", 30, "sink"),))]}, "are single locations"),
        ({"unknown_paths": 1}, "a set-up fault, not a low score"),
        ({"findings": [hit(0, "other", rule="R1")], "class_tables": "v"}, "have no class (R1)"),
        ({"findings": [hit(0), hit(1), hit(2, "other")], "class_tables": "v"}, "so rarely earn credit: 1 of t"),
        ({"state": "partial"}, "1 partial run"),
        ({"isolation": "none"}, "Isolation was weak"),
        ({"refused_hosts": ["keys.invalid:443"]}, "keys.invalid:443"),
    ],
)
def test_what_weakens_a_study_is_said_and_only_then(changes, words):
    sound = attempt("t", "a", [hit(0)], isolation="bwrap")
    before, after = (
        analyse(study(["t"], [frozen_application("a")], [version])) for version in (sound, replace(sound, **changes))
    )
    assert words not in " ".join(before.caveats)
    assert words in " ".join(after.caveats)


def test_a_contestant_of_the_family_that_wrote_the_corpus_is_named():
    configurations = [configuration("kin", model_family="Claude"), configuration("stranger", model_family="gpt")]
    attempts = [attempt(configured.id, "a") for configured in configurations]
    caveats = analyse(study(configurations, [frozen_application("a", model_family="claude")], attempts)).caveats
    assert "Models of the claude family wrote 1 application here, which may favour kin." in caveats


def assert_sound(own_study, rule=None):
    analysis = analyse(own_study, rule, budget=1)
    json.dumps(msgspec.to_builtins(analysis), allow_nan=False)
    document = report_document(analysis, full=True)
    for text in (as_text(document), as_markdown(document), *csv_tables(analysis).values()):
        assert not re.search(r"\b(nan|inf|None)\b", text)
    for result in analysis.configurations:
        assert all(0 <= rate <= 1 for rate in (result.macro_recall, result.precision, *(result.interval or ())) if rate)
    return analysis


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("findings", [[], [hit(9)]], ids=["no findings", "no matches"])
@pytest.mark.parametrize("names", ["a", "ab"], ids=["one application", "two"])
@pytest.mark.parametrize("tools", ["t", "tu"], ids=["one configuration", "two"])
def test_the_smallest_studies_are_sound(findings, names, tools):
    attempts = [attempt(tool, name, findings) for tool in tools for name in names]
    result = assert_sound(study(tools, map(frozen_application, names), attempts)).configurations[0]
    assert (result.macro_recall, result.precision, result.findings_per_match, result.interval) == (0, 0, None, (0, 0))


@pytest.mark.slow
@pytest.mark.filterwarnings("error")
@settings(max_examples=60)
@given(st.data())
def test_any_study_is_sound(data):
    keys = data.draw(st.lists(generated.keys, min_size=1, max_size=3) | st.just([None]))
    applications = [FrozenApplication(id=f"app{at}", key=key) for at, key in enumerate(keys)]
    configurations = [
        configuration(
            f"tool{at}", data.draw(st.sampled_from(["endpoint", "localized"])), repeats=data.draw(st.integers(1, 2))
        )
        for at in range(data.draw(st.integers(1, 3)))
    ]
    states = st.sampled_from(["complete"] * 6 + ["partial", "failed", "unsupported", "interrupted", None])
    usages = st.sampled_from([Usage(), Usage(0, 0), Usage(2, 0.5, Tokens(1)), Usage(metered=False)])
    attempts = [
        attempt(configured.id, app.id, data.draw(generated.findings), repeat + 1, state, usage=data.draw(usages))
        for configured in configurations
        for app in applications
        for repeat in range(configured.repeats)
        if (state := data.draw(states))
    ]
    assert_sound(
        study(configurations, applications, attempts), data.draw(st.sampled_from([None, None, "strict", "class"]))
    )
