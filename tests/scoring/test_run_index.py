import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from sinkbench.model.records import Finding, Location, Vulnerability
from sinkbench.scoring.eligibility import eligible
from sinkbench.scoring.index import KeyIndex
from sinkbench.scoring.matcher import score_indexed
from sinkbench.scoring.rules import RULES, rule_named
from sinkbench.scoring.run_index import RunIndex
from tests.support import generated

ELSEWHERE = [Finding("xss", (Location("other.js", 1),))] * 60


def outcome(findings, index):
    matches = score_indexed(findings, index).matches
    return sorted(match.vulnerability for match in matches), len({match.finding for match in matches})


@given(generated.keys, generated.findings, st.sampled_from([0, 2, 5, "file"]))
def test_the_contenders_earn_what_all_the_findings_earn_under_every_rule(key, findings, tolerance):
    run = RunIndex([*findings, *findings[::-1], *ELSEWHERE])
    for name in RULES:
        index = KeyIndex(key.vulnerabilities, rule_named(name, tolerance))
        assert outcome(run.contenders(index), index) == outcome(run.findings, index), name
        near = run.near(index)
        for position, finding in enumerate(findings):
            assert all(position in near[number] for number in eligible(finding, index.same_class(finding), index))


@st.composite
def echoes(draw):
    """Findings, each with copies that differ in one location, so that many are alike and many nearly so."""
    found = draw(generated.findings)
    for finding in [finding for finding in found if finding.locations]:
        for _ in range(3):
            locations = list(finding.locations)
            at = draw(st.integers(0, len(locations) - 1))
            change = draw(
                st.fixed_dictionaries({"line": st.integers(1, 18) | st.sampled_from([0, -3, 2**31, 2**40, 2**40 + 1])})
                | st.fixed_dictionaries({"role": st.sampled_from(["source", "sink", None])})
                | st.fixed_dictionaries({"file": st.sampled_from(["a.js", "./a.js", "src/a.js", "other.js"])})
            )
            locations[at] = replace(locations[at], **change)
            found.append(replace(finding, locations=tuple(locations)))
    return [*draw(st.permutations(found)), *ELSEWHERE, *found]


@pytest.mark.slow
@given(generated.keys, echoes(), st.sampled_from([0, 2, 5, 2**50, "file"]))
def test_asking_once_for_findings_that_are_alike_changes_no_score_under_any_rule(key, findings, tolerance):
    run = RunIndex(findings)
    for name in RULES:
        index = KeyIndex(key.vulnerabilities, rule_named(name, tolerance))
        targets = [eligible(finding, index.same_class(finding), index).keys() for finding in findings]
        assert [targets[first] for first in run.alike(index)] == targets, name
        assert {position for position, own in enumerate(targets) if own} <= set(run.within_reach(index)), name
        assert run.score(index) == score_indexed(findings, index), name


def flow(*lines, roles=(None, None), kind="xss"):
    return Finding(kind, tuple(Location("a.js", line, role) for line, role in zip(lines, roles, strict=True)))


def test_findings_are_alike_by_their_class_roles_and_hits():
    ends = (Location("a.js", 10, "source"), Location("a.js", 20), Location("a.js", 13, "sink"))
    index = KeyIndex([Vulnerability("a", "xss", ends)], rule_named("endpoint"))
    findings = [
        *(flow(8, 14), flow(10, 15)),
        *(flow(11, 12), flow(12, 11)),
        *(flow(40, 50), flow(7, 16)),
        flow(11, 11),  # One line cannot stand for both ends.
        flow(8, 16),
        flow(8, 14, roles=("sink", "source")),
        flow(8, 14, kind="ssrf"),
    ]
    assert RunIndex([*findings, *ELSEWHERE]).alike(index)[:10] == [0, 0, 2, 2, 4, 4, 6, 7, 8, 9]


def test_rivals_for_the_same_findings_keep_one_each_and_the_rest_are_dropped():
    flaws = [Vulnerability(name, "xss", (Location("a.js", 5, "sink"),)) for name in "abc"]
    index = KeyIndex(flaws, rule_named("localized"))
    contenders = RunIndex([Finding("xss", (Location("a.js", 5),))] * 100).contenders(index)
    assert (len(contenders), outcome(contenders, index)) == (3, (["a", "b", "c"], 3))
