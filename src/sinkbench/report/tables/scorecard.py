"""Who found how much: one table for each rule, and supplementary arms apart."""

from collections.abc import Callable

from sinkbench.analysis.result import Analysis, ConfigurationResult, Ranking, Recall, Supplement
from sinkbench.model.wording import UNKNOWN, counted, listed, number, percent
from sinkbench.report.tables.table import (
    Table,
    macro_and_pooled,
    out_of,
    reach,
    run_states,
    span,
    tabulate,
    total_cost,
    total_time,
)
from sinkbench.scanners.configuration import MAIN_ARM

_DEMANDS = {
    "endpoint": "the class, and both the source and the sink of the flow",
    "localized": "the class, and any one line of the flow",
    "strict": "one class, and the source and the sink in their roles",
    "class": "the class alone",
}
_USAGE: dict[str, Callable[[ConfigurationResult], str]] = {
    "Time": lambda one: total_time(one.spending),
    "Cost": lambda one: total_cost(one.spending),
    "Runs": run_states,
}


def scorecards(analysis: Analysis) -> list[Table]:
    """Each ranking. The localized table comes last, and holds every configuration, so that all can be compared."""
    if not analysis.keyed:
        columns = {"Configuration": _name, "Findings": lambda one: number(one.findings), **_USAGE}
        return tabulate("Findings", analysis.configurations, columns, "Findings are review volume, not noise.")
    rankings = [ranking for ranking in analysis.rankings if ranking.metric != "localized"]
    tables = [table for ranking in rankings for table in _ranking(analysis, ranking)]
    return [*tables, *_localized(analysis), *(table for one in analysis.rankings for table in _common(one))]


def _name(result: ConfigurationResult) -> str:
    return result.id


def _title(analysis: Analysis, rule: str) -> str:
    where = "" if rule == "class" else f", {reach(analysis.tolerance)}"
    return f"{rule.capitalize()} rule{where}" + (f": {_DEMANDS[rule]}" if rule in _DEMANDS else "")


def _is_resampled(analysis: Analysis) -> bool:
    return sum(bool(application.vulnerabilities) for application in analysis.applications) > 1


def _recall_columns(
    analysis: Analysis, recall: Callable[[ConfigurationResult], ConfigurationResult | Recall]
) -> dict[str, Callable[[ConfigurationResult], str]]:
    resampled = _is_resampled(analysis)
    return {
        "Configuration": _name,
        "Macro recall": lambda one: percent(recall(one).macro_recall) if one.complete else "incomplete",
        "95% interval": lambda one: span(recall(one).interval if resampled else None),
        "Matched": lambda one: out_of(recall(one).matched, recall(one).references),
        "Where supported": lambda one: macro_and_pooled(recall(one).supported) if recall(one).supported else "",
        "Chance": lambda one: percent(recall(one).chance_recall),
        "Strict": lambda one: percent(one.strict.macro_recall) if one.strict and one.metric != "strict" else UNKNOWN,
        "Findings": lambda one: number(one.findings),
        "Precision": lambda one: percent(recall(one).precision),
        **_USAGE,
    }


def _unsupported(results: list[ConfigurationResult]) -> list[str]:
    said = "An application in a language that a tool does not cover counts as unmatched, except 'where supported'."
    return [said] if any(result.supported for result in results) else []


def _note(analysis: Analysis, results: list[ConfigurationResult]) -> str:
    said = []
    if _is_resampled(analysis) and any(result.complete for result in results):
        said.append("The interval reflects the choice of applications, not run-to-run variation.")
    if any(result.precision is not None for result in results):
        said.append("Precision is a lower bound, as a key can omit real flaws.")
    if any(result.chance_recall is not None for result in results):
        said.append("Chance is the recall of the same findings against the key shifted by 15 lines.")
    said += _unsupported(results)
    if any(result.repeats > 1 for result in results):
        said.append("Matched and findings are means over the repeats; time and cost are totals.")
    return " ".join(said)


def _ranking(analysis: Analysis, ranking: Ranking) -> list[Table]:
    results = [one for one in analysis.configurations if one.metric == ranking.metric]
    columns = {"#": lambda one: str(one.rank or "-"), **_recall_columns(analysis, lambda one: one)}
    return tabulate(_title(analysis, ranking.metric), results, columns, _note(analysis, results), text_columns=2)


def _localized(analysis: Analysis) -> list[Table]:
    recalls: dict[str, ConfigurationResult | Recall] = {
        one.id: recall
        for one in analysis.configurations
        if (recall := one if one.metric == "localized" else one.localized)
    }
    results = [one for one in analysis.configurations if one.id in recalls]
    results.sort(key=lambda one: (not one.complete, -round(recalls[one.id].macro_recall or 0, 10)))
    columns = _recall_columns(analysis, lambda one: recalls[one.id])
    alone = all(ranking.metric == "localized" for ranking in analysis.rankings)
    del columns["Strict"]
    apart = "This is another rule: its figures are never ranked with those above."
    note = _note(analysis, results) if alone else " ".join((apart, *_unsupported(results)))
    return tabulate(_title(analysis, "localized"), results, columns, note)


def _common(ranking: Ranking) -> list[Table]:
    names = ranking.common_applications
    return tabulate(
        f"{ranking.metric.capitalize()} rule, on the {counted(len(names), 'application')} that all finished",
        ranking.common.items(),
        {"Configuration": lambda entry: entry[0], "Macro recall": lambda entry: macro_and_pooled(entry[1])},
        f"That is {listed(names, most=12)}.",
    )


def supplementary(analysis: Analysis) -> list[Table]:
    def own(one: Supplement) -> str:
        result = one.configuration
        alone = f"{percent(result.macro_recall)} ({out_of(result.matched, result.references)})"
        return macro_and_pooled(one.control.own) if one.control else alone

    return tabulate(
        "Supplementary arms",
        analysis.supplementary,
        {
            "Arm": lambda one: one.configuration.arm,
            "Configuration": lambda one: one.configuration.id,
            "Rule": lambda one: one.configuration.metric,
            "Controls for": lambda one: one.control.main if one.control else "",
            "Applications": lambda one: str(one.control.own.applications) if one.control else "",
            "Recall": own,
            "Main recall": lambda one: macro_and_pooled(one.control.theirs) if one.control else "",
            "Only the arm": lambda one: str(one.control.only_own) if one.control else "",
            "Only main": lambda one: str(one.control.only_theirs) if one.control else "",
            "Runs": lambda one: run_states(one.configuration),
        },
        "Each is set against its main configuration on the applications that both finished. None enters a ranking.",
        text_columns=4,
    )


def corrected(analysis: Analysis) -> list[Table]:
    def cell(recall: Recall) -> str:
        return f"{percent(recall.macro_recall)} ({out_of(recall.matched, recall.references)})"

    if analysis.corrected is None:
        return []
    changes = listed(analysis.corrected.key_changes, most=30) or "no scored part of a key differs"
    return tabulate(
        "On the corrected keys",
        analysis.corrected.configurations,
        {
            "Configuration": lambda one: one.id + ("" if one.arm == MAIN_ARM else f" (arm {one.arm})"),
            "Rule": lambda one: one.metric,
            "Gained": lambda one: ", ".join(one.gained),
            "Lost": lambda one: ", ".join(one.lost),
            "Frozen": lambda one: cell(one.frozen),
            "Corrected": lambda one: cell(one.corrected),
        },
        f"In the keys, {changes}. Every other figure is the frozen result, which never changes.",
        text_columns=4,
    )
