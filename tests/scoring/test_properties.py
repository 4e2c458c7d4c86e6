import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from sinkbench import score
from sinkbench.report.sentences.reasons import nearest_in_words
from sinkbench.scoring import plain
from sinkbench.scoring.nearest import nearest_findings
from sinkbench.scoring.rules import RULES, rule_named
from tests.support import generated

tolerances = st.sampled_from([0, 1, 2, 5, "file"])


def reach_of(tolerance):
    return plain.ANY_LINE if tolerance == "file" else tolerance


def test_the_plain_scorer_knows_every_rule():
    assert set(plain.RULES) == set(RULES)


@settings(max_examples=400)
@given(generated.keys, generated.findings, tolerances)
def test_both_scorers_agree_under_every_rule(key, findings, tolerance):
    flaws, reach = {flaw.id: flaw for flaw in key.vulnerabilities}, reach_of(tolerance)
    for name, rule in RULES.items():
        fast = [(match.finding, match.vulnerability) for match in score(findings, key, name, tolerance).matches]
        slow = plain.plain_matches(findings, key.vulnerabilities, name, reach)
        if rule.credit == "maximum":
            assert sorted(flaw for _, flaw in fast) == sorted(flaw for _, flaw in slow), name
            assert len({index for index, _ in fast}) == len(fast)
            assert all(plain.is_eligible(findings[index], flaws[flaw], name, reach) for index, flaw in fast)
        else:
            assert sorted(fast) == slow, name


@pytest.mark.slow
@given(generated.keys, generated.findings, tolerances)
def test_recall_never_exceeds_that_of_a_maximum_matching(key, findings, tolerance):
    for name in (name for name, rule in RULES.items() if rule.credit in ("greedy", "maximum")):
        pairs = [
            plain.is_eligible(finding, flaw, name, reach_of(tolerance))
            for finding in findings
            for flaw in key.vulnerabilities
        ]
        table = np.array(pairs, dtype=int).reshape(len(findings), len(key.vulnerabilities))
        most = table[linear_sum_assignment(table, maximize=True)].sum()
        matched = len(score(findings, key, name, tolerance).matches)
        assert matched == most if RULES[name].credit == "maximum" else matched <= most


@pytest.mark.slow
@given(generated.keys, generated.findings, st.randoms(use_true_random=False))
def test_strict_ignores_the_order_of_findings(key, findings, random):
    shuffled = random.sample(findings, len(findings))
    before, after = (score(own, key, "strict") for own in (findings, shuffled))
    assert (before.recall, before.precision, before.misses) == (after.recall, after.precision, after.misses)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["endpoint", "localized", "strict", "cause", "class"])
@given(generated.keys, generated.findings)
def test_everything_is_either_credited_or_given_a_reason(name, key, findings):
    result = score(findings, key, name)
    flaws = [flaw.id for flaw in key.vulnerabilities]
    assert sorted(verdict.vulnerability for verdict in (*result.matches, *result.misses)) == sorted(flaws)
    assert sorted(verdict.finding for verdict in (*result.matches, *result.outside)) == list(range(len(findings)))
    explained = nearest_findings(findings, key, rule_named(name), result)
    assert [miss.vulnerability for miss in explained if nearest_in_words(miss, "xss")] == flaws


@pytest.mark.slow
@given(generated.keys, generated.findings, tolerances)
def test_reasons_follow_from_the_pairs(key, findings, tolerance):
    def related(rule, reported, flaws):
        return any(
            plain.is_eligible(finding, flaw, rule, reach_of(tolerance)) for finding in reported for flaw in flaws
        )

    def reason(taken, reported, flaws):
        by_class = "endpoint-requirement-not-met" if related("class", reported, flaws) else "no-type-match"
        return taken if related("endpoint", reported, flaws) else by_class

    result, flaws = score(findings, key, "endpoint", tolerance), {flaw.id: flaw for flaw in key.vulnerabilities}
    for miss in result.misses:
        expected = reason("eligible-candidate-not-selected", findings, [flaws[miss.vulnerability]])
        assert miss.reason == (expected if findings else "no-reported-findings")
    for outside in result.outside:
        assert outside.reason == reason("duplicate-finding", [findings[outside.finding]], flaws.values())
