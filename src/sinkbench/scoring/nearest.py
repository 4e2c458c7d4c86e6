"""Says in words how near a run came to each vulnerability."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from msgspec import Struct

from sinkbench.model.paths import clean_path, paths_agree
from sinkbench.model.records import Finding, Key, Location, Role, Vulnerability
from sinkbench.model.wording import counted, listed
from sinkbench.scoring.index import KeyIndex
from sinkbench.scoring.matcher import Score
from sinkbench.scoring.rules import Rule

_FAR = 10**9


class Nearest(Struct, frozen=True):
    vulnerability: str
    reason: str
    """`matched`, or the reason for the miss."""
    words: str
    finding: int | None = None


def offset_to(references: Iterable[Location], reported: Sequence[Location]) -> tuple[int, Location] | None:
    """The reported location nearest to any of the references in the same file, with its line less theirs."""
    pairs = (
        (location.line - reference.line, location)
        for reference in references
        for location in reported
        if paths_agree(clean_path(location.file), clean_path(reference.file))
    )
    return min(pairs, key=lambda pair: (abs(pair[0]), pair[0]), default=None)


def nearest_findings(findings: Sequence[Finding], key: Key, rule: Rule, result: Score) -> list[Nearest]:
    """One entry for each vulnerability, in key order."""
    explainer = _Explainer(findings, key, rule, result)
    return [explainer.explain(number, vulnerability) for number, vulnerability in enumerate(key.vulnerabilities)]


def _file_name(location: Location) -> str:
    return clean_path(location.file).rpartition("/")[2]


class _Explainer:
    def __init__(self, findings: Sequence[Finding], key: Key, rule: Rule, result: Score) -> None:
        self._findings = findings
        self._rule = rule
        self._reach = _FAR - 1 if rule.tolerance == "file" else rule.tolerance
        self._index = KeyIndex(key.vulnerabilities, rule)
        self._credited = {match.vulnerability: match.finding for match in result.matches}
        self._spent = {match.finding: match.vulnerability for match in result.matches}
        self._reasons = {miss.vulnerability: miss.reason for miss in result.misses}
        self._by_file_name: dict[str, set[int]] = defaultdict(set)
        for position, finding in enumerate(findings):
            for location in finding.locations:
                self._by_file_name[_file_name(location)].add(position)

    def explain(self, number: int, vulnerability: Vulnerability) -> Nearest:
        if (credited := self._credited.get(vulnerability.id)) is not None:
            return Nearest(vulnerability.id, "matched", self._ends(vulnerability, credited), credited)
        reason = self._reasons[vulnerability.id]
        names = {_file_name(location) for location in vulnerability.locations}
        nearby = sorted({position for name in names for position in self._by_file_name.get(name, ())})
        ranked = sorted((self._distances(vulnerability, position), position) for position in nearby)
        ours = [
            (far, at) for far, at in ranked if far[-1] < _FAR and number in self._index.same_class(self._findings[at])
        ]
        on_the_flow = [at for far, at in ranked if far[-1] <= self._reach]
        if ours and (ours[0][0][-1] <= self._reach or not on_the_flow):
            return Nearest(vulnerability.id, reason, self._shortfall(vulnerability, *ours[0]), ours[0][1])
        if on_the_flow:
            words = (
                f"a finding on this flow has the class {self._findings[on_the_flow[0]].type}, not {vulnerability.type}"
            )
            return Nearest(vulnerability.id, reason, words, on_the_flow[0])
        words = {
            "no-reported-findings": "the scanner reported nothing in this application",
            "no-type-match": f"no finding has the class {vulnerability.type}",
            "eligible-candidate-not-selected": "each finding of its class was credited to another vulnerability",
        }.get(reason, f"{vulnerability.type} was reported, but in none of this flow's files")
        return Nearest(vulnerability.id, reason, words)

    def _distance(self, vulnerability: Vulnerability, position: int, role: Role | None = None) -> int:
        places = [location for location in vulnerability.locations if role is None or location.role == role]
        nearest = offset_to(places, self._findings[position].locations)
        return _FAR if nearest is None else abs(nearest[0])

    def _distances(self, vulnerability: Vulnerability, position: int) -> tuple[int, ...]:
        """For ranking: the ends missed, then the lines to the sink, to the source and to any place."""
        sink, source = (self._distance(vulnerability, position, role) for role in ("sink", "source"))
        anywhere = self._distance(vulnerability, position)
        return (sink > self._reach) + (source > self._reach), anywhere > self._reach, sink, source, anywhere

    def _ends(self, vulnerability: Vulnerability, position: int) -> str:
        right, wrong = ["class"], []
        roles: tuple[Role, ...] = ("source", "sink")
        for role in (role for role in roles if any(location.role == role for location in vulnerability.locations)):
            distance = self._distance(vulnerability, position, role)
            if distance <= self._reach:
                right.append(role)
            elif distance == _FAR or (len(self._findings[position].locations) == 1 and role == "source"):
                wrong.append(f"the {role} is not reported")
            else:
                wrong.append(f"the {role} is {counted(distance, 'line')} off")
        return "; ".join((f"right {listed(right)}", *wrong))

    def _shortfall(self, vulnerability: Vulnerability, distances: tuple[int, ...], position: int) -> str:
        words = self._ends(vulnerability, position)
        if self._reasons[vulnerability.id] == "eligible-candidate-not-selected" and position in self._spent:
            return f"{words}; but it was credited to {self._spent[position]}"
        if distances[0]:
            return words
        if self._rule.requirement == "roles":
            return f"{words}; but not in those roles, among the first four of each, under the whole path"
        return f"{words}; but the rule needs two different locations for them"
