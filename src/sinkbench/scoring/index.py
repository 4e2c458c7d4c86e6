"""A key arranged so that a finding meets only the references it could match."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from sinkbench.model.classes import OTHER, canonical, derived_class
from sinkbench.model.paths import clean_path, names_whole_path, paths_agree
from sinkbench.model.records import Finding, Location, Role, Vulnerability
from sinkbench.scoring.rules import Rule

Place = tuple[str, int]
Hits = dict[int, set[Place]]
"""For each place of one reference, by its number, the reported places that hit it."""


class Reference:
    """A vulnerability's distinct places. A repeated place keeps the role of its first entry, as published."""

    __slots__ = ("any_role", "id", "places", "repeats", "sinks", "sources")

    def __init__(self, vulnerability: Vulnerability) -> None:
        entries = [((clean_path(entry.file), entry.line), entry.role) for entry in vulnerability.locations]
        first_role = dict(reversed(entries))
        repeats = Counter(place for place, _ in entries)
        self.id = vulnerability.id
        self.places = list(repeats)
        self.repeats = list(repeats.values())
        self.sources = [number for number, place in enumerate(self.places) if first_role[place] == "source"]
        self.sinks = [number for number, place in enumerate(self.places) if first_role[place] == "sink"]
        # The strict rule also sees the roles of repeated entries.
        self.any_role: dict[Role, set[int]] = defaultdict(set)
        for place, role in entries:
            if role:
                self.any_role[role].add(self.places.index(place))


class _FileTable(NamedTuple):
    path: str
    lines: list[int]
    owners: list[tuple[int, int]]
    """For each line, the reference and its place, by number."""


class KeyIndex:
    def __init__(self, vulnerabilities: Sequence[Vulnerability], rule: Rule) -> None:
        self.references = [Reference(vulnerability) for vulnerability in vulnerabilities]
        self.rule = rule
        self._reach = float("inf") if rule.tolerance == "file" else rule.tolerance
        self._by_label: dict[str, set[int]] = defaultdict(set)
        self._by_file_name: dict[str, dict[str, list[tuple[int, int, int]]]] = defaultdict(lambda: defaultdict(list))
        for number, (vulnerability, reference) in enumerate(zip(vulnerabilities, self.references, strict=True)):
            for label in (vulnerability.type, *(() if rule.labels == "no-aliases" else vulnerability.aliases)):
                self._by_label[canonical(label)].add(number)
            for place, (path, line) in enumerate(reference.places):
                self._by_file_name[path.rpartition("/")[2]][path].append((line, number, place))
        self._classes: dict[tuple[str, tuple[str, ...]], frozenset[int]] = {}
        self._tables: dict[str, _FileTable] = {}

    def same_class(self, finding: Finding) -> frozenset[int]:
        given = (finding.type, finding.aliases)
        found = self._classes.get(given)
        if found is None:
            labels = self._labels(finding)
            found = self._classes[given] = frozenset().union(*(self._by_label.get(label, ()) for label in labels))
        return found

    def hits(self, locations: Iterable[Location], among: frozenset[int]) -> dict[int, Hits]:
        """What the locations hit, for each reference in `among` that they hit at all."""
        found: dict[int, Hits] = {}
        tables, reach = self._tables, self._reach
        for location in locations:
            path, lines, owners = tables.get(location.file) or self._table(location.file)
            line = location.line
            start = bisect_left(lines, line - reach)
            if start < len(lines) and lines[start] <= line + reach:
                for number, place in owners[start : bisect_right(lines, line + reach, start)]:
                    if number in among:
                        found.setdefault(number, {}).setdefault(place, set()).add((path, line))
        return found

    def _labels(self, finding: Finding) -> set[str]:
        own, derived = canonical(finding.type), derived_class(finding.type)
        if self.rule.labels == "primary":
            return {own if derived == OTHER else derived}
        return {own, derived, *map(canonical, finding.aliases if self.rule.labels == "all" else ())}

    def _table(self, file: str) -> _FileTable:
        path = clean_path(file)
        agree = names_whole_path if self.rule.whole_path else paths_agree
        namesakes = self._by_file_name.get(path.rpartition("/")[2], {})
        rows = sorted(row for known, entries in namesakes.items() if agree(path, known) for row in entries)
        table = self._tables[file] = _FileTable(path, [row[0] for row in rows], [row[1:] for row in rows])
        return table
