"""Findings that are known to be false: on a decoy, or on a flow that has been fixed."""

from collections.abc import Collection, Iterator, Sequence
from typing import NamedTuple

from sinkbench.analysis.match_table import MatchTable, ScoredScanner, per_pass
from sinkbench.analysis.result import Alarms
from sinkbench.model.records import Finding, Vulnerability
from sinkbench.scoring.eligibility import eligible
from sinkbench.scoring.index import KeyIndex
from sinkbench.scoring.rules import Rule
from sinkbench.scoring.run_index import RunIndex
from sinkbench.study.records import Attempt, RunId, Variant


class _Test(NamedTuple):
    """When a finding points at a flow."""

    by_flow: list[Rule]
    by_defect: Rule | None = None
    """Where it is given, it stands in for the others on each flow that has a defect."""


def _test_for(table: MatchTable, scanner: ScoredScanner, by_defect: bool) -> _Test:
    """With the flow's class at its sink, or as the configuration's metric would credit."""
    if scanner.rule.is_foreign:
        return _Test([scanner.rule], table.rule("cause") if by_defect else None)
    metric = "localized" if scanner.configuration.metric == "localized" else "endpoint"
    return _Test([table.rule("sink"), table.rule(metric)], table.rule("cause") if by_defect else None)


def _pointed_at(run: RunIndex, flows: Sequence[Vulnerability], test: _Test) -> dict[int, set[int]]:
    """For each finding, the flows that it points at, both by number."""
    by_defect = [number for number, flow in enumerate(flows) if test.by_defect and flow.defect]
    by_flow = sorted(set(range(len(flows))) - set(by_defect))
    pointers: dict[int, set[int]] = {}
    for rule, numbers in (*((rule, by_flow) for rule in test.by_flow), (test.by_defect, by_defect)):
        if rule is None or not numbers:
            continue
        index = KeyIndex([flows[number] for number in numbers], rule)
        for position in run.within_reach(index):
            finding = run.findings[position]
            if (same_class := index.same_class(finding)) and (hit := eligible(finding, same_class, index)):
                pointers.setdefault(position, set()).update(numbers[at] for at in hit)
    return pointers


def decoy_alarms(table: MatchTable, scanner: ScoredScanner) -> Alarms | None:
    """On every decoy. Where the cause rule ranks, one with a defect is flagged by that rule's test."""
    return _on_decoys(
        table, scanner, _test_for(table, scanner, scanner.rule.requirement == "defect"), only_defects=False
    )


def decoy_hits(table: MatchTable, scanner: ScoredScanner) -> Iterator[tuple[RunId, Finding, Vulnerability]]:
    """Each finding that `decoy_alarms` counts, once for each decoy that it points at."""
    for run in scanner.runs_without_gaps:
        for position, decoy in decoy_hits_in(table, scanner, run):
            yield run.run, (run.findings or [])[position], decoy


def decoy_hits_in(table: MatchTable, scanner: ScoredScanner, run: Attempt) -> Iterator[tuple[int, Vulnerability]]:
    """The same for one run, with each finding by its index."""
    test = _test_for(table, scanner, scanner.rule.requirement == "defect")
    key = table.applications[run.run.application].key
    if key and key.decoys:
        for position, numbers in sorted(_false(table.run_index(run), key.decoys, _real(table, run), test).items()):
            yield from ((position, key.decoys[number]) for number in sorted(numbers))


def _real(table: MatchTable, run: Attempt) -> tuple[Vulnerability, ...]:
    key = table.whole_key(run.run.application)
    return (*key.vulnerabilities, *key.known_extras) if key else ()


def cause_decoy_alarms(table: MatchTable, scanner: ScoredScanner) -> Alarms | None:
    """On the decoys that have a defect, by the cause rule's test."""
    return _on_decoys(table, scanner, _test_for(table, scanner, by_defect=True), only_defects=True)


def _on_decoys(table: MatchTable, scanner: ScoredScanner, test: _Test, only_defects: bool) -> Alarms | None:
    counts = []
    for run in scanner.runs_without_gaps if scanner.has_findings else ():
        key = table.applications[run.run.application].key
        if key and (decoys := [decoy for decoy in key.decoys if decoy.defect or not only_defects]):
            counts.append(_count(table.run_index(run), decoys, _real(table, run), test))
    return _alarms(counts, scanner.repeats)


def patched_alarms(table: MatchTable, scanner: ScoredScanner) -> Alarms | None:
    """On the flows of the patched applications. A fix rewrites the defect, so the flow's ends are tested."""
    counts, test = [], _test_for(table, scanner, by_defect=False)
    for name, application in table.applications.items():
        repeats = range(1, scanner.repeats + 1)
        runs = [table.study.latest.get(RunId.of(scanner.id, name, repeat, Variant.FIXED)) for repeat in repeats]
        scored = [run for run in runs if run and run.scored]
        if application.patched and len(scored) == len(runs):
            key = application.patched.key
            counts += [_count(table.run_index(run), key.vulnerabilities, key.known_extras, test) for run in scored]
    return _alarms(counts, scanner.repeats)


def _count(
    run: RunIndex, safe: Sequence[Vulnerability], real: Sequence[Vulnerability], test: _Test
) -> tuple[int, int, int]:
    false = _false(run, safe, real, test)
    return len(set().union(*false.values())), len(safe), len(false)


def _false(
    run: RunIndex, safe: Sequence[Vulnerability], real: Sequence[Vulnerability], test: _Test
) -> dict[int, set[int]]:
    """As `_pointed_at`. A finding that also points at a real flaw is given the benefit of the doubt."""
    pointers = _pointed_at(run, safe, test)
    excused: Collection[int] = _pointed_at(RunIndex([run.findings[position] for position in pointers]), real, test)
    return {position: numbers for at, (position, numbers) in enumerate(pointers.items()) if at not in excused}


def _alarms(counts: list[tuple[int, int, int]], repeats: int) -> Alarms | None:
    if not counts:
        return None
    flagged, flows, findings = map(sum, zip(*counts, strict=True))
    return Alarms(per_pass(flagged, repeats), flows // repeats, per_pass(findings, repeats))
