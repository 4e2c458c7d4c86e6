from collections import Counter

import pytest
from hypothesis import given
from msgspec.structs import replace

from sinkbench.analysis.match_table import MatchTable
from sinkbench.model.records import Key
from sinkbench.scoring.index import KeyIndex
from sinkbench.scoring.matcher import score_indexed
from sinkbench.scoring.reaches import WIDEST, Reaches
from sinkbench.scoring.rules import RULES, rule_named
from sinkbench.study.records import FrozenApplication
from tests.support import generated
from tests.support.studies import study


def outcome(matches):
    return sorted(match.vulnerability for match in matches), len({match.finding for match in matches})


@pytest.mark.slow
def test_whatever_it_answers_is_what_the_matcher_gives_under_every_rule_tolerance_and_shift():
    answers = Counter()

    @given(generated.keys, generated.findings)
    def check(key, findings):
        bare = Key(tuple(replace(flaw, aliases=(), defect=()) for flaw in key.vulnerabilities))
        placed = [replace(finding, aliases=()) for finding in findings if finding.locations]
        for own_key, found in ((key, findings), (bare, placed)):
            table = MatchTable(study([], [FrozenApplication(id="app", key=own_key)], []))
            reaches = Reaches(found, own_key.vulnerabilities, KeyIndex(own_key.vulnerabilities, WIDEST))
            for rule in (rule_named(name, tolerance) for name in RULES for tolerance in (0, 2, 5, "file")):
                for shift in (0, 4):
                    if (matches := reaches.matches(rule, shift)) is not None:
                        expected = score_indexed(found, table.index("app", rule, shift)).matches
                        assert outcome(matches) == outcome(expected), (rule, shift)
                        answers[bool(matches)] += 1

    check()
    assert min(answers[True], answers[False]) > 200


@pytest.mark.slow
@given(generated.keys, generated.findings)
def test_an_index_that_was_made_for_an_alike_rule_scores_as_a_fresh_one(key, findings):
    table = MatchTable(study([], [FrozenApplication(id="app", key=key)], []))
    for rule in (rule_named(name, tolerance) for name in RULES for tolerance in ("file", 1)):
        fresh = KeyIndex(key.vulnerabilities, rule)
        assert score_indexed(findings, table.index("app", rule)) == score_indexed(findings, fresh)
