"""Everything that is said of one configuration alone."""

from collections import Counter
from collections.abc import Iterator

from msgspec import json

from sinkbench.analysis.match_table import MatchTable, ScoredScanner, per_pass
from sinkbench.analysis.measures.clusters import Clusters
from sinkbench.analysis.measures.exposure import misses_by_exposure
from sinkbench.analysis.measures.f_scores import f_scores
from sinkbench.analysis.measures.false_alarms import cause_decoy_alarms, decoy_alarms, patched_alarms
from sinkbench.analysis.measures.line_accuracy import sink_offsets, tolerance_sweep
from sinkbench.analysis.measures.recall import cause_recall, reasons, recall_under, repeatability
from sinkbench.analysis.measures.spending import spending
from sinkbench.analysis.result import ConfigurationResult, Recall, RunTrouble
from sinkbench.formats.reading import unclassed_rules
from sinkbench.model.errors import SinkbenchError
from sinkbench.study.records import Attempt, RunId, Variant

RUN_STATES = ("complete", "partial", "failed", "unsupported", "missing")


def own_recall(table: MatchTable, scanner: ScoredScanner) -> Recall:
    """Under the rule that it is ranked by. Raises `SinkbenchError` if that needs findings which it lacks."""
    recall = recall_under(table, scanner, scanner.rule)
    if recall is None:
        own = table.own_rule(scanner.configuration)
        raise SinkbenchError(
            f"{scanner.id} was imported as credits without findings, so it has a score only under the {own.name} "
            f"rule at {own.tolerance} lines; leave out --rule and --tolerance"
        )
    return recall


def describe(table: MatchTable, scanner: ScoredScanner, clusters: Clusters, whole: MatchTable) -> ConfigurationResult:
    """Measures come from `table`, and the account of what ran from `whole`, which also holds the advisories."""
    recall = own_recall(table, scanner)
    everywhere = next(other for other in whole.scanners if other.id == scanner.id)
    findings = (finding for run in everywhere.runs for finding in run.findings or ())
    attempts = [attempt for attempt in whole.study.attempts if attempt.run.configuration == scanner.id]
    runs = list(_runs(whole, scanner))
    states = Counter(_state(attempt) for run, attempt in runs if run.as_shipped)
    apart = [attempt for run, attempt in runs if run.as_shipped and run.application not in table.applications]
    scored = [attempt for attempt in attempts if attempt.scored]
    spent, matches = spending(table, scanner), int(table.credits(scanner).sum())
    miss_reasons, outside_reasons = reasons(table, scanner)
    counted = scanner.has_findings and bool(scanner.finished)
    # Keys that name one line and no flow, scored by class alone or as another benchmark, suit no other rule.
    by_place = bool(table.references) and table.study.manifest.rule != "class" and not scanner.rule.is_foreign
    return ConfigurationResult(
        id=scanner.id,
        adapter=scanner.configuration.adapter,
        arm=scanner.configuration.arm,
        metric=scanner.rule.name,
        rank=None,
        macro_recall=recall.macro_recall,
        matched=recall.matched,
        references=recall.references,
        interval=recall.interval,
        chance_recall=recall.chance_recall,
        supported=recall.supported,
        top_recall=recall.top_recall,
        top_interval=recall.top_interval,
        findings=per_pass(scanner.findings, scanner.repeats) if counted else None,
        precision=recall.precision,
        findings_per_match=scanner.findings / matches if counted and matches else None,
        known_cost_usd=spending(whole, everywhere).cost_usd,
        runs={state: states[state] for state in RUN_STATES},
        complete=table.is_complete(scanner),
        zeroed_runs=len(scanner.zeroed),
        lost_on_advisories=sum(_state(attempt) in ("failed", "missing") for attempt in apart),
        f_scores=f_scores(recall),
        repeats=scanner.repeats,
        localized=recall_under(table, scanner, table.rule("localized")) if by_place else None,
        strict=recall_under(table, scanner, table.rule("strict")) if by_place else None,
        cause=cause_recall(table, scanner),
        spending=spent,
        miss_reasons=miss_reasons,
        miss_exposure=misses_by_exposure(table, scanner),
        outside_reasons=outside_reasons,
        tolerance_sweep=tolerance_sweep(table, scanner),
        sink_offsets=sink_offsets(table, scanner),
        repeatability=repeatability(table, scanner),
        decoys=decoy_alarms(table, scanner),
        cause_decoys=cause_decoy_alarms(table, scanner),
        patched=patched_alarms(table, scanner),
        reviewed=clusters.reviewed(scanner),
        tools=list({json.encode(run.tool, order="sorted"): run.tool for run in scored or attempts[:1]}.values()),
        isolation=sorted({attempt.isolation for attempt in attempts if attempt.isolation}),
        jobs=sorted({attempt.jobs for attempt in attempts if attempt.jobs}),
        attempts=len(attempts),
        class_tables=sorted({attempt.class_tables for attempt in scored if attempt.class_tables}),
        unclassed_rules={} if scanner.rule.is_foreign else dict(unclassed_rules(findings).most_common()),
        set_aside=dict(sum((Counter(run.set_aside) for run in everywhere.runs), Counter())),
        refused_hosts=sorted({host for attempt in attempts for host in attempt.refused_hosts}),
        troubles=[trouble for run, attempt in runs if (trouble := _trouble(run, attempt))],
    )


def _runs(table: MatchTable, scanner: ScoredScanner) -> Iterator[tuple[RunId, Attempt | None]]:
    for name, application in table.applications.items():
        for variant in application.variants:
            for repeat in range(1, scanner.repeats + 1):
                run = RunId.of(scanner.id, name, repeat, variant)
                if run in table.study.latest or run.as_shipped:
                    yield run, table.study.latest.get(run)


def _state(attempt: Attempt | None) -> str:
    return "missing" if attempt is None or attempt.state == "interrupted" else attempt.state


def _trouble(run: RunId, attempt: Attempt | None) -> RunTrouble | None:
    state = _state(attempt)
    if attempt and (
        (state == "unsupported" and not attempt.was_too_large) or (state == "complete" and not attempt.notes)
    ):
        return None
    causes = [*filter(None, [attempt.cause]), *attempt.problems, *attempt.notes] if attempt else []
    return RunTrouble(run.application, run.repeat, run.variant is Variant.FIXED, state, causes)
