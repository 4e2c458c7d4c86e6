"""A key arranged so that a finding meets only the references it could match."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from copy import copy
from operator import eq
from typing import NamedTuple

from sinkbench.model.classes import OTHER, canonical, derived_class
from sinkbench.model.paths import clean_path, file_stem, names_whole_path, paths_agree
from sinkbench.model.records import WHOLE_FILE, Finding, Location, Role, Vulnerability
from sinkbench.scoring.rules import Rule

Place = tuple[str, int]
"""A reported path and line."""
Hits = dict[int, set[Place]]
"""For each place of one reference, by its number, the reported places that hit it."""
Contact = tuple[int, int, Place, int | None]
"""The lines between a reference's place and a reported one, the two, and the signed offset unless it is a range."""
_END_OF_FILE = 10**12
_PATHS_AGREE: dict[str, Callable[[str, str], bool]] = {
    "agree": paths_agree,
    "whole": names_whole_path,
    "equal": eq,
    "stem": lambda reported, known: True,
}


class Reference:
    """A vulnerability's distinct places. A repeated place keeps the role of its first entry, as published."""

    __slots__ = ("any_role", "id", "places", "repeats", "sinks", "sources")

    def __init__(self, identifier: str, locations: Sequence[Location]) -> None:
        entries = [((clean_path(entry.file), entry.line, entry.last_line), entry.role) for entry in locations]
        first_role = dict(reversed(entries))
        repeats = Counter(place for place, _ in entries)
        self.id = identifier
        self.places = list(repeats)
        self.repeats = list(repeats.values())
        self.sources = [number for number, place in enumerate(self.places) if first_role[place] == "source"]
        self.sinks = [number for number, place in enumerate(self.places) if first_role[place] == "sink"]
        # The strict rule also sees the roles of repeated entries.
        self.any_role: dict[Role, set[int]] = defaultdict(set)
        for place, role in entries:
            if role:
                self.any_role[role].add(self.places.index(place))


class _Span(NamedTuple):
    """One place of one reference, both by number."""

    first: int
    last: int
    reference: int
    place: int


class _FileTable(NamedTuple):
    path: str
    lines: list[int]
    singles: list[_Span]
    """The places of one line, in the order of `lines`."""
    ranges: list[_Span]


def arrangement(rule: Rule) -> tuple[bool, str, str]:
    """All of a rule that decides how a key is indexed."""
    return rule.requirement == "defect", rule.labels, rule.paths


def _reach_of(rule: Rule) -> float:
    return float("inf") if rule.tolerance == "file" else rule.tolerance


class KeyIndex:
    def __init__(self, vulnerabilities: Sequence[Vulnerability], rule: Rule) -> None:
        by_defect = rule.requirement == "defect"
        self.references = [Reference(flaw.id, flaw.defect if by_defect else flaw.locations) for flaw in vulnerabilities]
        self.rule = rule
        self._reach = _reach_of(rule)
        self._by_label: dict[str, set[int]] = defaultdict(set)
        self._by_cwe: dict[int, set[int]] = defaultdict(set)
        self._by_stem: dict[str, dict[str, list[_Span]]] = defaultdict(lambda: defaultdict(list))
        for number, (vulnerability, reference) in enumerate(zip(vulnerabilities, self.references, strict=True)):
            for label in (vulnerability.type, *(() if rule.labels == "no-aliases" else vulnerability.aliases)):
                self._by_label[canonical(label)].add(number)
            for cwe in vulnerability.acceptable_cwes:
                self._by_cwe[cwe].add(number)
            for place, (path, first, last) in enumerate(reference.places):
                span = _Span(first, _END_OF_FILE if first == WHOLE_FILE else last, number, place)
                self._by_stem[file_stem(path)][path].append(span)
        self._classes: dict[tuple[str, tuple[str, ...], tuple[int, ...]], frozenset[int]] = {}
        self._tables: dict[str, _FileTable] = {}
        self._exact_tables: dict[str, _FileTable] = {}

    def under(self, rule: Rule) -> "KeyIndex":
        """For a rule of the same `arrangement`, an index that shares this one's tables."""
        if rule == self.rule:
            return self
        twin = copy(self)
        twin.rule, twin._reach = rule, _reach_of(rule)
        return twin

    def same_class(self, finding: Finding) -> frozenset[int]:
        """The references, by number, whose class the finding has under the rule."""
        given = (finding.type, finding.aliases, finding.cwes)
        found = self._classes.get(given)
        if found is None:
            found = self._classes[given] = self._same_class(finding)
        return found

    def accepting(self, cwe: int) -> set[int]:
        """The references, by number, that list this CWE as acceptable."""
        return self._by_cwe.get(cwe, set())

    def _same_class(self, finding: Finding) -> frozenset[int]:
        if self.rule.labels == "none":
            return frozenset(range(len(self.references)))
        labels = () if self.rule.labels == "cwe" else self._labels(finding)
        cwes = finding.cwes[:1] if self.rule.labels == "primary" else finding.cwes
        return frozenset().union(*(self._by_label.get(label, ()) for label in labels), *map(self.accepting, cwes))

    def hits_without_line(self, file: str, among: frozenset[int]) -> dict[int, Hits]:
        """What a file alone hits: a whole file, or any place in it where the rule needs no line."""
        table = self._tables.get(file) or self._tables.setdefault(file, self._table(Location(file, WHOLE_FILE)))
        return {
            span.reference: {span.place: {(table.path, WHOLE_FILE)}}
            for span in table.singles + table.ranges
            if span.reference in among and (span.first == WHOLE_FILE or self.rule.requirement == "anchor")
        }

    def hits(self, locations: Iterable[Location], among: frozenset[int]) -> dict[int, Hits]:
        """What the locations hit, for each reference in `among` that they hit at all."""
        found: dict[int, Hits] = {}
        reach = self._reach
        for location in locations:
            tables = self._exact_tables if location.exact_path else self._tables
            table = tables.get(location.file) or tables.setdefault(location.file, self._table(location))
            path, lines, singles, ranges = table
            line = location.line
            start = bisect_left(lines, line - reach)
            if not ranges and (start == len(lines) or lines[start] > line + reach):
                continue
            for first, last, number, place in singles[start : bisect_right(lines, line + reach, start)] + ranges:
                if number in among and first - reach <= line <= last + reach:
                    found.setdefault(number, {}).setdefault(place, set()).add((path, line))
        return found

    def contacts(self, finding: Finding) -> dict[int, list[Contact]]:
        """For each reference of its class: every place that shares a file with one of its locations, however far."""
        found: dict[int, list[Contact]] = {}
        among = self.same_class(finding)
        for location in finding.locations if among else ():
            tables = self._exact_tables if location.exact_path else self._tables
            table = tables.get(location.file) or tables.setdefault(location.file, self._table(location))
            line, reported = location.line, (table.path, location.line)
            for first, last, number, place in table.singles + table.ranges:
                if number in among:
                    below = line - first if first == last else None
                    found.setdefault(number, []).append((max(first - line, line - last, 0), place, reported, below))
        return found

    def reaches_in(self, reported: Location) -> list[tuple[int, float, float]]:
        """For each place in a reported file: its reference, and the first and last line that hit it."""
        if file_stem(clean_path(reported.file)) not in self._by_stem:
            return []
        table = self._table(reported)
        return [
            (span.reference, span.first - self._reach, span.last + self._reach) for span in table.singles + table.ranges
        ]

    def _labels(self, finding: Finding) -> set[str]:
        own, derived = canonical(finding.type), derived_class(finding.type)
        if self.rule.labels == "primary":
            return {own if derived == OTHER else derived}
        return {own, derived, *map(canonical, finding.aliases if self.rule.labels == "all" else ())}

    def _table(self, location: Location) -> _FileTable:
        path = clean_path(location.file)
        agree = eq if location.exact_path and self.rule.paths != "stem" else _PATHS_AGREE[self.rule.paths]
        namesakes = self._by_stem.get(file_stem(path), {})
        spans = sorted(span for known, entries in namesakes.items() if agree(path, known) for span in entries)
        singles = [span for span in spans if span.first == span.last]
        ranges = [span for span in spans if span.first != span.last]
        return _FileTable(path, [span.first for span in singles], singles, ranges)
