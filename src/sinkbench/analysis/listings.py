"""The misses, the findings outside the key and the decoy hits behind a report's counts, one by one."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from msgspec import Struct, field

from sinkbench.analysis.match_table import MatchTable, ScoredScanner, per_pass
from sinkbench.analysis.measures.cells import cells_of_run, explorer_rows
from sinkbench.analysis.measures.configuration import own_recall
from sinkbench.analysis.measures.false_alarms import decoy_hits_in
from sinkbench.analysis.result import Cell, Count, Row
from sinkbench.analysis.scope import advisory_part, headline_part
from sinkbench.model.records import Finding, Location
from sinkbench.study.records import Attempt, RunId


class Missed(NamedTuple):
    run: RunId
    row: Row
    reason: str
    cell: Cell


class ListedFinding(Struct, frozen=True):
    configuration: str
    application: str
    repeat: int
    finding: int
    """Its index among the run's findings."""
    type: str = field(name="class")
    scanner_rule: str | None
    file: str | None
    line: int | None
    """Of its sink, or else its last location."""
    locations: tuple[Location, ...]
    message: str
    reason: str | None
    """Why it earned no credit. `None` without a key."""
    decoy: str | None


class RuleTally(Struct, frozen=True):
    """What one of a scanner's own rules reported, in one pass."""

    configuration: str
    scanner_rule: str | None
    classes: list[str]
    findings: Count
    matched: Count
    outside: Count
    decoys: Count
    """Its findings on decoys, which are among those outside the key."""


def misses(whole: MatchTable, rule: str | None) -> list[Missed]:
    """For each run. Published advisories are scored apart from the rest, as in the report."""
    found: list[Missed] = []
    headline = headline_part(whole.study)
    parts = () if headline is whole.study else (headline, advisory_part(whole.study))
    for table in [MatchTable(part, rule, whole.tolerance) for part in parts] or [whole]:
        for scanner in table.scanners if table.references else ():
            own_recall(table, scanner)  # Refuses a rule that imported credits do not hold under.
            found += _misses_of(table, scanner)
    order = {scanner.id: at for at, scanner in enumerate(whole.scanners)}
    return sorted(found, key=lambda miss: (order[miss.run.configuration], miss.run))


def _misses_of(table: MatchTable, scanner: ScoredScanner) -> Iterator[Missed]:
    rows = {(row.application, row.id): row for row in explorer_rows(table, [])}
    for row in (row for row in rows.values() if row.application in scanner.unsupported):
        cell = Cell(0.0, "unsupported", failure=table.turned_down(scanner, row.application))
        reason = "too-large" if cell.failure else "unsupported"
        for repeat in range(1, scanner.repeats + 1):
            yield Missed(RunId(scanner.id, row.application, repeat), row, reason, cell)
    for run in scanner.runs:
        if key := table.applications[run.run.application].key:
            scored = () if run.findings is None else table.score(run, scanner.rule).misses
            reasons = {miss.vulnerability: miss.reason for miss in scored}
            for flaw, cell in zip(key.vulnerabilities, cells_of_run(table, scanner, run, key), strict=True):
                if not cell.credit:
                    yield Missed(run.run, rows[run.run.application, flaw.id], reasons.get(flaw.id, cell.reason), cell)


def outside_findings(table: MatchTable) -> list[ListedFinding]:
    """Duplicates and decoy hits are among them. Without a key, every finding is."""
    listed = []
    for scanner in table.scanners:
        for run in scanner.runs:
            decoys = {position: decoy.id for position, decoy in reversed([*decoy_hits_in(table, scanner, run)])}
            reasons = _uncredited(table, scanner, run)
            listed += [_listed(run, position, reason, decoys.get(position)) for position, reason in reasons.items()]
    return listed


def decoy_findings(table: MatchTable) -> list[ListedFinding]:
    """A finding that points at two decoys is listed for each."""
    listed = []
    for scanner in table.scanners:
        for run in scanner.runs:
            hits, reasons = decoy_hits_in(table, scanner, run), _uncredited(table, scanner, run)
            listed += [_listed(run, position, reasons.get(position, "matched"), decoy.id) for position, decoy in hits]
    return listed


def rule_tallies(table: MatchTable, scanner: ScoredScanner, runs: list[Attempt]) -> list[RuleTally]:
    """Over these of its runs, the noisiest rule first."""
    counts: dict[str | None, Counter[str]] = defaultdict(Counter)
    classes: dict[str | None, set[str]] = defaultdict(set)
    for run in runs:
        outside = _uncredited(table, scanner, run)
        on_decoys = {position for position, _ in decoy_hits_in(table, scanner, run)}
        for position, finding in enumerate(run.findings or ()):
            classes[finding.rule].add(finding.type)
            tally = counts[finding.rule]
            tally["findings"] += 1
            tally["outside" if position in outside else "matched"] += 1
            tally["decoys"] += position in on_decoys
    tallies = [
        RuleTally(
            scanner.id,
            rule,
            sorted(classes[rule]),
            *(per_pass(tally[name], scanner.repeats) for name in ("findings", "matched", "outside", "decoys")),
        )
        for rule, tally in counts.items()
    ]
    return sorted(tallies, key=lambda tally: (-tally.outside, -tally.findings, tally.scanner_rule or ""))


def _uncredited(table: MatchTable, scanner: ScoredScanner, run: Attempt) -> dict[int, str | None]:
    if table.applications[run.run.application].key is None:
        return dict.fromkeys(range(len(run.findings or ())))
    return {entry.finding: entry.reason for entry in table.score(run, scanner.rule).outside}


def _listed(run: Attempt, position: int, reason: str | None, decoy: str | None) -> ListedFinding:
    finding: Finding = (run.findings or [])[position]
    anchor = finding.anchor
    return ListedFinding(
        configuration=run.run.configuration,
        application=run.run.application,
        repeat=run.run.repeat,
        finding=position,
        type=finding.type,
        scanner_rule=finding.rule,
        file=anchor.file or None,
        line=anchor.line or None,
        locations=finding.locations,
        message=finding.message,
        reason=reason,
        decoy=decoy,
    )
