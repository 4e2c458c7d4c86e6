"""Scores one run: one list of findings against one key."""

from collections import defaultdict
from collections.abc import Sequence

from msgspec import Struct

from sinkbench.model.errors import SinkbenchError, warn
from sinkbench.model.records import Finding, Key, Vulnerability
from sinkbench.model.wording import listed
from sinkbench.scoring.eligibility import best_of, eligible
from sinkbench.scoring.index import Hits, KeyIndex
from sinkbench.scoring.pairing import pair_up
from sinkbench.scoring.rules import Rule, Tolerance, rule_named

NO_DEFECTS = 'the cause rule needs the lines at fault, and no vulnerability has a "defect"; add it, or use another rule'


class Match(Struct, frozen=True, gc=False):
    finding: int
    """The finding's index, from 0."""
    vulnerability: str


class Miss(Struct, frozen=True, gc=False):
    vulnerability: str
    reason: str


class Outside(Struct, frozen=True, gc=False):
    """A finding that earned no credit. It is not thereby false: a key can omit real flaws."""

    finding: int
    reason: str


class Score(Struct, frozen=True):
    rule: str
    tolerance: Tolerance
    recall: float
    """Matched over reference vulnerabilities; 1 for an empty key."""
    precision: float
    """Credited over all findings, duplicates included; 0 with no findings. A lower bound, as keys omit flaws."""
    references: int
    findings: int
    matches: list[Match]
    misses: list[Miss]
    outside: list[Outside]


def score(findings: Sequence[Finding], key: Key, rule: str = "endpoint", tolerance: Tolerance | None = None) -> Score:
    """Credit findings with the key's vulnerabilities, and give a reason for all that is left on either side.

    The tolerance is by default the rule's own, which for most is 2 lines. `cause` leaves out, with a warning, the
    vulnerabilities that have no `defect`, and raises `SinkbenchError` if that is all of them.
    """
    return score_indexed(findings, index_of(key, rule_named(rule, tolerance)))


def index_of(key: Key, chosen: Rule) -> KeyIndex:
    """The vulnerabilities that the rule can score, with the warning and the refusals of `score`."""
    flaws = key.vulnerabilities
    if chosen.requirement == "defect" and (without := [flaw.id for flaw in flaws if not flaw.defect]):
        if len(without) == len(flaws):
            raise SinkbenchError(NO_DEFECTS)
        warn(f'the cause rule leaves out {listed(without)}, for which the key gives no "defect"')
        flaws = tuple(flaw for flaw in flaws if flaw.defect)
    require_cwes(chosen, flaws)
    return KeyIndex(flaws, chosen)


def require_cwes(rule: Rule, flaws: Sequence[Vulnerability]) -> None:
    """Refuses a rule that goes by CWE on a key that lists none, where every scanner would score zero."""
    if rule.labels == "cwe" and flaws and not any(flaw.acceptable_cwes for flaw in flaws):
        raise SinkbenchError(
            f'the {rule.name} rule goes by CWE, and no vulnerability has "acceptableCwes"; add it, or use another rule'
        )


def score_indexed(findings: Sequence[Finding], index: KeyIndex, alike: Sequence[int] = ()) -> Score:
    """For scoring many runs against one key, which is then indexed once. `alike` is from `RunIndex`."""
    rule = index.rule
    one_place = rule.requirement in ("any-location", "defect", "anchor")
    too_far = "no-location-match" if one_place else "endpoint-requirement-not-met"
    classes_reported: set[frozenset[int]] = set()
    suitors: dict[int, list[int]] = defaultdict(list)
    credited: dict[int, int] = {}
    reasons: list[str] = []
    known: dict[int, dict[int, Hits]] = {}
    for position, (finding, first) in enumerate(zip(findings, alike or range(len(findings)), strict=True)):
        if first < position:
            reasons.append(reasons[first])
            candidates = known.get(first)
        elif same_class := index.same_class(finding):
            classes_reported.add(same_class)
            candidates = eligible(finding, same_class, index)
            reasons.append("duplicate-finding" if candidates else too_far)
            if alike:
                known[position] = candidates
        else:
            reasons.append("no-type-match")
            continue
        if not candidates:
            continue
        for number in candidates:
            suitors[number].append(position)
        if rule.credit == "greedy" and not candidates.keys() <= credited.keys():
            free = {number: hits for number, hits in candidates.items() if number not in credited}
            credited[best_of(free, index)] = position
        elif rule.credit == "each-cwe":
            for cwe in finding.cwes:
                if open_to_it := (candidates.keys() & index.accepting(cwe)) - credited.keys():
                    credited[min(open_to_it)] = position
    if rule.credit == "maximum":
        credited = pair_up(suitors)
    elif rule.credit == "many-to-one":
        credited = {number: positions[0] for number, positions in suitors.items()}

    class_reported = frozenset().union(*classes_reported)

    def why_missed(number: int) -> str:
        if number in suitors:
            return "eligible-candidate-not-selected"
        if number in class_reported:
            return too_far
        return "no-type-match" if findings else "no-reported-findings"

    ids = [reference.id for reference in index.references]
    used = set(credited.values())
    return Score(
        rule=rule.name,
        tolerance=rule.tolerance,
        recall=len(credited) / len(ids) if ids else 1.0,
        precision=len(used) / len(findings) if findings else 0.0,
        references=len(ids),
        findings=len(findings),
        matches=[Match(position, ids[number]) for position, number in sorted(map(_swapped, credited.items()))],
        misses=[Miss(name, why_missed(number)) for number, name in enumerate(ids) if number not in credited],
        outside=[Outside(position, reason) for position, reason in enumerate(reasons) if position not in used],
    )


def _swapped(pair: tuple[int, int]) -> tuple[int, int]:
    return pair[1], pair[0]
