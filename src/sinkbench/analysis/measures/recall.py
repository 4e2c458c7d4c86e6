"""Recall and precision of one configuration, with what chance alone would give."""

from collections import Counter

from sinkbench.analysis.match_table import MatchTable, ScoredScanner, per_pass
from sinkbench.analysis.result import Count, Recall, Repeatability
from sinkbench.analysis.scope import flaws_of
from sinkbench.analysis.statistics import interval
from sinkbench.model.paths import clean_path
from sinkbench.scoring.rules import Rule

CHANCE_SHIFT = 15


def rests_on_volume(recall: float | None, top_recall: float | None) -> bool:
    """Whether more than a quarter of a recall comes from findings beyond the review budget."""
    return recall is not None and top_recall is not None and top_recall < 0.75 * recall - 1e-12


def recall_under(table: MatchTable, scanner: ScoredScanner, rule: Rule) -> Recall | None:
    """`None` where the rule needs findings that an import did not bring."""
    if not table.can_score(scanner, rule):
        return None
    credits, finished = table.credits(scanner, rule), table.within(scanner.finished) & table.scope(rule)
    share = table.share(credits, finished)
    whole = table.is_complete(scanner) and share.macro_recall is not None
    # A shift within the tolerance, or under a rule that ignores lines, would only give the recall again.
    by_line = rule.requirement != "class" and rule.tolerance != "file" and rule.tolerance < CHANCE_SHIFT
    shifted = table.credits(scanner, rule, CHANCE_SHIFT) if whole and by_line and scanner.has_findings else None
    supported = table.share(credits, table.within(scanner.finished - scanner.unsupported) & finished)
    top = table.top_recalls(scanner, finished, rule) if whole else None
    return Recall(
        macro_recall=share.macro_recall if whole else None,
        matched=share.matched,
        references=share.references,
        interval=interval(table.recalls(credits, finished), table.seed) if whole else None,
        precision=_precision(table, scanner, rule),
        chance_recall=None if shifted is None else table.share(shifted, finished).macro_recall,
        supported=supported if scanner.unsupported else None,
        top_recall=None if top is None else float(top.mean()),
        top_interval=None if top is None else interval(top, table.seed),
    )


def cause_recall(table: MatchTable, scanner: ScoredScanner) -> Recall | None:
    """`None`, and never zero, where no key gives a defect."""
    return recall_under(table, scanner, table.rule("cause")) if table.with_defect.any() else None


def _precision(table: MatchTable, scanner: ScoredScanner, rule: Rule) -> float | None:
    runs = scanner.runs
    if rule.requirement == "defect":
        keys = {name: key for name in table.applications if (key := table.whole_key(name))}
        scorable = {name for name, key in keys.items() if key.has_defects or not key.vulnerabilities}
        runs = [run for run in runs if run.run.application in scorable]
    if not scanner.has_findings or not runs or not table.references:
        return None
    findings = sum(table.reported(run, rule) for run in runs)
    return sum(table.credited_findings(run, rule) for run in runs) / findings if findings else 0.0


def reasons(table: MatchTable, scanner: ScoredScanner) -> tuple[dict[str, Count], dict[str, Count]]:
    """Why vulnerabilities were missed, and why findings lie outside the key."""
    missed: Counter[str] = Counter()
    outside: Counter[str] = Counter()
    if scanner.has_findings and table.references:
        for name in sorted(scanner.unsupported):
            reason = "too-large" if table.turned_down(scanner, name) else "unsupported"
            missed[reason] += int(table.within([name]).sum()) * scanner.repeats
        missed["no-result"] = sum(len(flaws_of(table.applications[run.application])) for run in scanner.zeroed)
        for run in scanner.runs:
            result = table.score(run, scanner.rule)
            missed.update(miss.reason for miss in result.misses)
            outside.update(finding.reason for finding in result.outside)
    first, second = (
        {reason: per_pass(count, scanner.repeats) for reason, count in counts.most_common() if count}
        for counts in (missed, outside)
    )
    return first, second


def repeatability(table: MatchTable, scanner: ScoredScanner) -> Repeatability | None:
    """How recall, and the findings themselves, vary over repeats. `None` with a single repeat."""
    finished = table.within(scanner.finished)
    if scanner.repeats < 2 or not finished.any():
        return None
    credits = table.credits(scanner)
    recalls = [float(table.recalls(credits[at : at + 1], finished).mean()) for at in range(scanner.repeats)]
    mean = sum(recalls) / len(recalls)
    times = Counter(credits[:, finished].sum(axis=0).tolist())
    matched = [times[count + 1] for count in range(scanner.repeats)]
    return Repeatability(
        repeats=scanner.repeats,
        recalls=recalls,
        standard_deviation=(sum((recall - mean) ** 2 for recall in recalls) / (len(recalls) - 1)) ** 0.5,
        found_in_every=matched[-1],
        found_in_any=sum(matched),
        matched_recurrence=matched,
        unmatched_recurrence=_unmatched_recurrence(table, scanner) if scanner.has_findings else None,
    )


def _unmatched_recurrence(table: MatchTable, scanner: ScoredScanner) -> list[int]:
    """Findings are the same when application, class, file name and line are."""
    seen: Counter[tuple[str, str, str, int]] = Counter()
    for run in scanner.runs:
        unmatched = [(run.findings or [])[outside.finding] for outside in table.score(run, scanner.rule).outside]
        places = ((finding.type, finding.anchor) for finding in unmatched)
        seen.update(
            {(run.run.application, kind, clean_path(at.file).rpartition("/")[2], at.line) for kind, at in places}
        )
    times = Counter(seen.values())
    return [times[count + 1] for count in range(scanner.repeats)]
