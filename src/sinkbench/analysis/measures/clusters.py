"""Gathers the findings outside the key into clusters for review, and counts what the review decided."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import groupby
from operator import attrgetter

from msgspec import Struct, field

from sinkbench.analysis.match_table import MatchTable, ScoredScanner
from sinkbench.analysis.result import Cluster, Reviewed
from sinkbench.model.classes import OTHER, canonical
from sinkbench.model.paths import clean_path
from sinkbench.model.records import Finding, Key, Location
from sinkbench.scoring.rules import PUBLISHED_TOLERANCE
from sinkbench.study.records import RunId, Verdict

_NEAREST_FIRST = sorted(range(-PUBLISHED_TOLERANCE, PUBLISHED_TOLERANCE + 1), key=abs)
_Kind = tuple[str, str, str]
"""Application, class and file."""


class Member(Struct, frozen=True, gc=False):
    """A finding at a place."""

    line: int
    run: RunId
    finding: Finding


class _Gathering(Struct, gc=False):
    line: int
    verdict: Verdict | None = None
    members: list[Member] = field(default_factory=list)


class Clusters:
    """Reviewed lines keep their clusters, so verdicts still apply after the study gains runs."""

    def __init__(self, table: MatchTable) -> None:
        self._table = table
        self._extras = list(_known_extras(table))
        self._has_verdicts = bool(self._extras or table.study.review)

    @cached_property
    def _gatherings(self) -> list[tuple[_Kind, _Gathering]]:
        """Made on first use: a keyed study that nobody reviewed needs none, and may hold a million findings."""
        table, extras = self._table, self._extras
        gathered: dict[_Kind, dict[int, _Gathering]] = defaultdict(dict)
        ranges: dict[_Kind, list[Location]] = defaultdict(list)
        for verdict, sink in extras:
            if sink.end_line:
                ranges[verdict.application, verdict.type, verdict.file].append(sink)
        for verdict in (*(verdict for verdict, _ in extras), *table.study.review):
            gathered[verdict.application, verdict.type, verdict.file][verdict.line] = _Gathering(verdict.line, verdict)
        for kind, members in sorted(self._outside().items()):
            lines, sinks = gathered[kind], ranges.get(kind, ())
            for at, same_line in groupby(sorted(members, key=attrgetter("line")), attrgetter("line")):
                _gathering_at(at, lines, sinks).members += same_line
        return [
            (kind, gathering) for kind, lines in gathered.items() for gathering in lines.values() if gathering.members
        ]

    def _outside(self) -> dict[_Kind, list[Member]]:
        members: dict[_Kind, list[Member]] = defaultdict(list)
        for scanner in self._table.scanners:
            for run in scanner.runs if scanner.has_findings else ():
                findings, application = run.findings or [], run.run.application
                for outside in self._table.score(run, scanner.rule).outside:
                    if outside.reason != "duplicate-finding":
                        finding = findings[outside.finding]
                        anchor = finding.anchor
                        kind = application, _kind_of(finding), clean_path(anchor.file)
                        members[kind].append(Member(anchor.line, run.run, finding))
        return members

    def listed(self) -> list[Cluster]:
        """Those that most configurations agree on first."""
        return [make() for make, _ in self.with_findings()]

    def with_findings(self) -> list[tuple[Callable[[], Cluster], Sequence[Member]]]:
        """As `listed`, each with its findings. A cluster is made when it is called for, as a page shows only some."""
        in_order = sorted(self._gatherings, key=lambda entry: _order(*entry))
        return [(partial(self._cluster, kind, gathering), gathering.members) for kind, gathering in in_order]

    def confirmed(self) -> list[Cluster]:
        """Those that a review, or the key's known extras, call real."""
        return [cluster for cluster in self.listed() if cluster.verdict == "real"] if self._has_verdicts else []

    def _cluster(self, kind: _Kind, gathering: _Gathering) -> Cluster:
        application, name, file = kind
        members, verdict = gathering.members, gathering.verdict
        return Cluster(
            # The letter keeps a spreadsheet from taking it for a number.
            id="r" + hashlib.sha256(repr((*kind, gathering.line)).encode()).hexdigest()[:10],
            application=application,
            type=name,
            file=file,
            line=gathering.line,
            configurations=sorted({member.run.configuration for member in members}),
            findings=len(members),
            rules=sorted({member.finding.rule for member in members if member.finding.rule}),
            message=members[0].finding.message,
            near=_near(self._table.applications[application].key, name, file, gathering.line),
            verdict=verdict.verdict if verdict else None,
            note=verdict.note if verdict else "",
        )

    def reviewed(self, scanner: ScoredScanner) -> Reviewed | None:
        """A run earns one credit for each real cluster. Its further findings there are duplicates."""
        if not (scanner.has_findings and self._has_verdicts):
            return None
        if not any(gathering.verdict for _, gathering in self._gatherings):
            return None
        counts: Counter[str] = Counter()
        confirmed = [
            gathering for _, gathering in self._gatherings if gathering.verdict and gathering.verdict.verdict == "real"
        ]
        for _, gathering in self._gatherings:
            runs = [member.run for member in gathering.members if member.run.configuration == scanner.id]
            verdict = gathering.verdict.verdict if gathering.verdict else "unreviewed"
            counts[verdict] += len(set(runs)) if verdict == "real" else len(runs)
        scores = [self._table.score(run, scanner.rule) for run in scanner.runs]
        credited = sum(result.findings - len(result.outside) for result in scores)
        right = credited + counts["real"]
        whole = confirmed and self._table.is_complete(scanner)
        return Reviewed(
            precision=right / scanner.findings if scanner.findings else None,
            real=counts["real"],
            false=counts["false"],
            duplicate=scanner.findings - right - counts["false"] - counts["unreviewed"],
            unreviewed=counts["unreviewed"],
            share_of_confirmed=counts["real"] / scanner.repeats / len(confirmed) if whole else None,
        )


def _gathering_at(line: int, gathered: dict[int, _Gathering], sinks: Sequence[Location]) -> _Gathering:
    """That of a known extra's range, or else the nearest within the tolerance, or else a new one."""
    for sink in sinks:
        if _is_near(sink, line):
            return gathered[sink.line]
    for step in _NEAREST_FIRST:
        if line + step in gathered:
            return gathered[line + step]
    return gathered.setdefault(line, _Gathering(line))


def _order(kind: _Kind, gathering: _Gathering) -> tuple[int, str, str, int, str]:
    application, name, file = kind
    return -len({member.run.configuration for member in gathering.members}), application, file, gathering.line, name


def _kind_of(finding: Finding) -> str:
    """Findings without a class are alike only when one rule made them."""
    if finding.type == OTHER and (label := finding.rule or next(iter(finding.aliases), None)):
        return f"{OTHER} ({label})"
    return canonical(finding.type) or OTHER


def _known_extras(table: MatchTable) -> Iterator[tuple[Verdict, Location]]:
    for application in table.applications.values():
        for flow in application.key.known_extras if application.key else ():
            for sink in (location for location in flow.locations if location.role == "sink"):
                place = (application.id, canonical(flow.type), clean_path(sink.file), sink.line)
                yield Verdict(*place, "real", flow.description), sink


def _is_near(location: Location, line: int) -> bool:
    return abs(location.offset_of(line)) <= PUBLISHED_TOLERANCE


def _near(key: Key | None, name: str, file: str, line: int) -> str | None:
    flows = [*key.vulnerabilities, *key.decoys, *key.known_extras] if key else []
    for flow in (flow for flow in flows if canonical(flow.type) == name):
        if any(at.file == file and _is_near(at, line) for at in flow.locations + flow.defect):
            return flow.id
    return None
