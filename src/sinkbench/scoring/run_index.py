"""A run's findings arranged by class and place, so that scoring it under many rules reads few of them."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain, count
from operator import attrgetter
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from sinkbench.model.records import Finding, Location
from sinkbench.scoring.eligibility import eligible
from sinkbench.scoring.index import KeyIndex
from sinkbench.scoring.matcher import Score, score_indexed

# Up to this many, scoring them all is quicker than choosing.
_FEW = 50
_LAST_LINE = 2**31
_ROLES = {None: 0, "source": 1, "sink": 2}
_Numbers = NDArray[np.int64]
_Value = TypeVar("_Value", bound=Hashable)


def _numbered(values: Iterable[_Value]) -> tuple[list[_Value], _Numbers]:
    """The distinct values in the order of their first use, and each value's number among them."""
    numbers: dict[_Value, int] = defaultdict(count().__next__)
    numbered = np.fromiter(map(numbers.__getitem__, values), np.int64)
    return list(numbers), numbered


class _Columns:
    """Every location of a run, in order. A *spot* is a file's number and a line, as one number that sorts by both."""

    def __init__(self, findings: Sequence[Finding]) -> None:
        of_finding = list(map(attrgetter("locations"), findings))
        self._locations = locations = list(chain.from_iterable(of_finding))
        self.counts = np.fromiter(map(len, of_finding), np.int64)
        self.owners = np.repeat(np.arange(len(findings)), self.counts)
        kinds, self.kinds = _numbered(map(attrgetter("type", "aliases", "cwes"), findings))
        self._kinds = [Finding(name, aliases=aliases, cwes=cwes) for name, aliases, cwes in kinds]
        files, numbers = _numbered(map(attrgetter("file", "exact_path"), locations))
        self._files = [Location(file, 1, exact_path=exact) for file, exact in files]
        given = np.fromiter(map(attrgetter("line"), locations), np.float64)
        self._lines = given.clip(0, _LAST_LINE).astype(np.int64)
        self.spots = numbers << 32 | self._lines
        self.unplaced = self.counts == 0
        """The findings that the spots do not describe."""
        self.unplaced[self.owners[given != self._lines]] = True

    @cached_property
    def roles(self) -> _Numbers:
        return np.fromiter(map(_ROLES.__getitem__, map(attrgetter("role"), self._locations)), np.int64)

    @cached_property
    def repeating(self) -> _Numbers:
        """The findings that name a line number twice, and so perhaps one place."""
        pairs = np.sort(self.owners << 32 | self._lines)
        repeated: _Numbers = pairs[1:][pairs[1:] == pairs[:-1]] >> 32
        return repeated

    @cached_property
    def by_spot(self) -> tuple[_Numbers, _Numbers]:
        """The spots in order, and their findings."""
        order = np.argsort(self.spots)
        return self.spots[order], self.owners[order]

    def of_class(self, index: KeyIndex) -> NDArray[np.bool_]:
        """For each reference, whether each kind of finding has its class."""
        table = np.zeros((len(index.references), len(self._kinds)), np.bool_)
        for kind, example in enumerate(self._kinds):
            table[list(index.same_class(example)), kind] = True
        return table

    def reaches(self, index: KeyIndex) -> _Numbers:
        """A row for each place of the key in each file: its reference, its first spot, and the first beyond it."""
        rows = [
            (number, (file << 32) + int(min(max(first, 0), _LAST_LINE)), (file << 32) + int(min(last, _LAST_LINE)) + 1)
            for file, example in enumerate(self._files)
            for number, first, last in index.reaches_in(example)
        ]
        return np.array(rows, np.int64).reshape(-1, 3)


class RunIndex:
    def __init__(self, findings: Sequence[Finding]) -> None:
        self.findings = findings

    @cached_property
    def _columns(self) -> _Columns:
        return _Columns(self.findings)

    def of_class(self, index: KeyIndex) -> list[list[Finding]]:
        """For each reference, the findings of its class, in order."""
        of_class: list[list[Finding]] = [[] for _ in index.references]
        for finding in self.findings:
            for number in index.same_class(finding):
                of_class[number].append(finding)
        return of_class

    def near(self, index: KeyIndex) -> list[_Numbers]:
        """For each reference, in order, the findings of its class with a line in reach. No other can be eligible."""
        columns = self._columns
        (spots, owners), reaches = columns.by_spot, columns.reaches(index)
        stretches = defaultdict(list)
        for number, (start, end) in zip(reaches[:, 0].tolist(), spots.searchsorted(reaches[:, 1:]), strict=True):
            stretches[number].append(owners[start:end])
        near = []
        for number, has_class in enumerate(columns.of_class(index)):
            in_reach = columns.unplaced | (index.rule.requirement == "class")
            for stretch in stretches[number]:
                in_reach[stretch] = True
            near.append(np.flatnonzero(in_reach & has_class[columns.kinds]))
        return near

    def within_reach(self, index: KeyIndex) -> Sequence[int]:
        """In order, findings among which are all that are eligible for any reference."""
        if len(self.findings) <= _FEW:
            return range(len(self.findings))
        return sorted({position for candidates in self.near(index) for position in candidates.tolist()})

    def alike(self, index: KeyIndex) -> Sequence[int]:
        """For each finding, the first that the key cannot tell from it, so that the rule is asked once for both.

        Two are alike when they have one class and, location by location, one role and the same hits. The ends of the
        key's reaches cut a file into zones, in each of which all lines hit the same places.
        """
        positions = range(len(self.findings))
        if len(positions) <= _FEW:
            return positions
        columns = self._columns
        starts, ends = np.sort(columns.reaches(index)[:, 1:], axis=0).T
        begun, ended = starts.searchsorted(columns.spots, "right"), ends.searchsorted(columns.spots, "right")
        zones = (begun + ended) * (begun > ended)
        codes = zones * len(_ROLES) + columns.roles
        # Those that hit nothing are alike in that, however many locations they have.
        hitting = np.bincount(columns.owners[zones > 0], minlength=len(positions)) > 0
        lasts = np.cumsum(columns.counts) * codes.itemsize
        firsts = lasts - columns.counts * hitting * codes.itemsize
        unique = columns.unplaced.copy()
        unique[columns.repeating] = True
        kinds = np.where(unique, -1 - np.arange(len(positions)), columns.kinds)
        routes = map(codes.tobytes().__getitem__, map(slice, firsts.tolist(), lasts.tolist()))
        first_of: dict[tuple[int, bytes], int] = {}
        return list(map(first_of.setdefault, zip(kinds.tolist(), routes, strict=True), positions))

    def score(self, index: KeyIndex) -> Score:
        """What `score_indexed` gives for all the findings."""
        return score_indexed(self.findings, index, self.alike(index))

    def contenders(self, index: KeyIndex) -> Sequence[Finding]:
        """Some findings, in order, that match the same references as all do, with as many findings credited.

        A reference is credited at the latest by an eligible finding that is near no other, or by as many eligible
        findings as there are references, since each of those takes one. Later ones change nothing.
        """
        if len(self.findings) <= _FEW:
            return self.findings
        near, chosen = self.near(index), set()
        claims = np.zeros(len(self.findings), np.int64)
        for candidates in near:
            claims[candidates] += 1
        for number, candidates in enumerate(near):
            alone, wanted = frozenset([number]), len(near)
            for position in map(int, candidates):
                if eligible(self.findings[position], alone, index):
                    chosen.add(position)
                    wanted -= 1
                    if not wanted or claims[position] == 1:
                        break
        return [self.findings[position] for position in sorted(chosen)]
