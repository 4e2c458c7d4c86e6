"""Finds how near a run came to each vulnerability."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from math import inf
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from sinkbench.model.paths import clean_path, file_stem, paths_agree
from sinkbench.model.records import WHOLE_FILE, Finding, Key, Location, Vulnerability
from sinkbench.scoring.index import KeyIndex
from sinkbench.scoring.matcher import Score
from sinkbench.scoring.rules import Rule

_FAR = 10**9
Part = Literal["source", "sink", "defect"]
Obstacle = Literal[
    "other-class",
    "credited-elsewhere",
    "ends-not-counted",
    "location-not-counted",
    "one-location",
    "not-the-anchor",
    "not-the-first-ends",
]
_NOT_COUNTED: dict[str, Obstacle] = {
    "roles": "ends-not-counted",
    "defect": "location-not-counted",
    "anchor": "not-the-anchor",
    "first-ends": "not-the-first-ends",
}


class Approach(Struct, frozen=True):
    """How near a finding came to one part of a vulnerability."""

    part: Part
    hit: bool
    lines_off: int | None
    """`None` where the finding does not report that part."""


class Nearest(Struct, frozen=True, omit_defaults=True):
    vulnerability: str
    reason: str
    """`matched`, or the reason for the miss."""
    finding: int | None = None
    approaches: tuple[Approach, ...] = ()
    obstacle: Obstacle | None = None
    """What kept the finding from credit, other than distance."""
    other: str | None = None
    """The class that the finding has instead, or the vulnerability that it was credited to."""
    asks: Literal["class", "cwe", "place"] = "class"
    """What the rule asks of a finding besides its place, or only that."""
    cwes: tuple[int, ...] = ()
    """The acceptable CWEs, where the rule asks for one."""


def offset_to(references: Sequence[Location], reported: Iterable[Location]) -> tuple[int, Location] | None:
    """The reported location nearest to any of the references in the same file, with how far below it lies."""
    nearest: tuple[int, Location] | None = None
    for location in reported:
        for reference in references:
            if _same_file(location.file, location.exact_path, reference.file):
                if not (offset := reference.offset_of(location.line)):
                    return 0, location
                if nearest is None or (abs(offset), offset) < (abs(nearest[0]), nearest[0]):
                    nearest = offset, location
    return nearest


def nearest_findings(
    findings: Sequence[Finding], key: Key, rule: Rule, result: Score, index: KeyIndex | None = None
) -> list[Nearest]:
    """One entry for each vulnerability that was scored, in key order. `index` is the key's, if there is one already."""
    explainer = _Explainer(findings, index or KeyIndex(key.vulnerabilities, rule), rule, result)
    scored = {match.vulnerability for match in result.matches} | {miss.vulnerability for miss in result.misses}
    flaws = [(number, flaw) for number, flaw in enumerate(key.vulnerabilities) if flaw.id in scored]
    return [_with_demand(explainer.explain(number, flaw), flaw, rule) for number, flaw in flaws]


def _with_demand(nearest: Nearest, flaw: Vulnerability, rule: Rule) -> Nearest:
    if rule.labels == "cwe":
        return replace(nearest, asks="cwe", cwes=flaw.acceptable_cwes)
    return replace(nearest, asks="place") if rule.labels == "none" else nearest


@lru_cache(maxsize=65536)
def _same_file(reported: str, exact_path: bool, reference: str) -> bool:
    ours, theirs = clean_path(reported), clean_path(reference)
    return ours == theirs or (not exact_path and paths_agree(ours, theirs))


def _by_stem(locations: Iterable[Location]) -> tuple[Location, ...]:
    return tuple(replace(location, file=file_stem(clean_path(location.file))) for location in locations)


class _Explainer:
    def __init__(self, findings: Sequence[Finding], index: KeyIndex, rule: Rule, result: Score) -> None:
        self._findings = findings
        self._rule = rule
        self._reach = _FAR - 1 if rule.tolerance == "file" else rule.tolerance
        self._parts: tuple[Part, ...] = ("defect",) if rule.requirement == "defect" else ("source", "sink")
        self._index = index
        self._credited = {match.vulnerability: match.finding for match in result.matches}
        self._spent = {match.finding: match.vulnerability for match in result.matches}
        self._reasons = {miss.vulnerability: miss.reason for miss in result.misses}

    @cached_property
    def _by_stem(self) -> dict[str, list[tuple[int, int]]]:
        by_stem: dict[str, list[tuple[int, int]]] = defaultdict(list)
        for position, finding in enumerate(self._findings):
            for location in finding.locations or [finding.anchor]:
                by_stem[file_stem(clean_path(location.file))].append((location.line, position))
        return by_stem

    @cached_property
    def _classes(self) -> list[frozenset[int]]:
        return [self._index.same_class(finding) for finding in self._findings]

    def _candidates(self, number: int, flaw: Vulnerability) -> set[int]:
        """The findings in the flaw's files that have its class, or could lie on its flow."""
        found: set[int] = set()
        classes = self._classes
        for place in self._places(flaw):
            first, last = (-inf, inf) if place.whole_file else (place.line - self._reach, place.last_line + self._reach)
            found.update(
                position
                for line, position in self._by_stem.get(file_stem(clean_path(place.file)), ())
                if first <= line <= last or line == WHOLE_FILE or number in classes[position]
            )
        return found

    def explain(self, number: int, flaw: Vulnerability) -> Nearest:
        if (credited := self._credited.get(flaw.id)) is not None:
            return Nearest(flaw.id, "matched", credited, self._approaches(flaw, credited))
        reason = self._reasons[flaw.id]
        ranked = sorted((self._distances(flaw, position), position) for position in self._candidates(number, flaw))
        ours = [(far, at) for far, at in ranked if far[-1] < _FAR and number in self._classes[at]]
        on_the_flow = [at for far, at in ranked if far[-1] <= self._reach]
        if ours and (ours[0][0][-1] <= self._reach or not on_the_flow):
            distances, position = ours[0]
            obstacle, other = self._obstacle(reason, position, parts_missed=distances[0])
            return Nearest(flaw.id, reason, position, self._approaches(flaw, position), obstacle, other)
        if on_the_flow:
            return Nearest(flaw.id, reason, on_the_flow[0], (), "other-class", self._kind(on_the_flow[0]))
        return Nearest(flaw.id, reason)

    def _kind(self, position: int) -> str | None:
        finding = self._findings[position]
        return ", ".join(f"CWE-{cwe}" for cwe in finding.cwes) or None if self._rule.labels == "cwe" else finding.type

    def _places(self, flaw: Vulnerability, part: Part | None = None) -> Sequence[Location]:
        if part is None:
            return flaw.locations + flaw.defect if "defect" in self._parts else flaw.locations
        return flaw.defect if part == "defect" else [location for location in flaw.locations if location.role == part]

    def _distance(self, flaw: Vulnerability, position: int, part: Part | None = None) -> int:
        finding, places = self._findings[position], self._places(flaw, part)
        reported = finding.locations
        if not reported:
            # A finding without a line stands at each place that needs none.
            lines = [place.line for place in places if place.whole_file or self._rule.requirement == "anchor"]
            reported = tuple(Location(finding.file or "", line) for line in lines)
        if self._rule.paths == "stem":
            places, reported = _by_stem(places), _by_stem(reported)
        nearest = offset_to(places, reported)
        return _FAR if nearest is None else min(abs(nearest[0]), _FAR - 1)

    def _distances(self, flaw: Vulnerability, position: int) -> tuple[int, ...]:
        """For ranking: the parts missed, then the lines to the sink and the source, or the defect, and to any place."""
        to_parts = [self._distance(flaw, position, part) for part in reversed(self._parts)]
        anywhere = self._distance(flaw, position)
        return sum(distance > self._reach for distance in to_parts), anywhere > self._reach, *to_parts, anywhere

    def _approaches(self, flaw: Vulnerability, position: int) -> tuple[Approach, ...]:
        approaches = []
        for part in self._parts:
            if self._places(flaw, part):
                distance = self._distance(flaw, position, part)
                hit = distance <= self._reach
                lone_sink = part == "source" and len(self._findings[position].locations) == 1
                approaches.append(
                    Approach(part, hit, None if distance == _FAR or (lone_sink and not hit) else distance)
                )
        return tuple(approaches)

    def _obstacle(self, reason: str, position: int, parts_missed: int) -> tuple[Obstacle | None, str | None]:
        if reason == "eligible-candidate-not-selected" and position in self._spent:
            return "credited-elsewhere", self._spent[position]
        if parts_missed:
            return None, None
        return _NOT_COUNTED.get(self._rule.requirement, "one-location"), None
