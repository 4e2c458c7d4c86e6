"""Recall on parts of the corpus, and why the rest was missed."""

from collections.abc import Mapping, Sequence

from sinkbench.analysis.result import Analysis, ConfigurationResult, Count, Group
from sinkbench.model.wording import number
from sinkbench.report.tables.table import Table, macro_and_pooled, pooled

SPLIT_TITLES = {
    "class": "class",
    "language": "language",
    "application": "application",
    "shape": "flow shape",
    "subset": "subset",
}
MISS_REASONS = {
    "unsupported": "Language not covered",
    "no-reported-findings": "Nothing reported",
    "no-type-match": "Class not reported",
    "endpoint-requirement-not-met": "Class reported, flow not",
    "no-location-match": "Class reported elsewhere",
    "eligible-candidate-not-selected": "Finding credited to another",
}
OUTSIDE_REASONS = {
    "no-type-match": "Class not in the key",
    "endpoint-requirement-not-met": "Class in the key, flow not",
    "no-location-match": "Class in the key, line not",
    "duplicate-finding": "Duplicate",
}


def by_group(analysis: Analysis, split: str) -> list[Table]:
    groups = analysis.groups.get(split, [])
    return [
        _shares(f"Matched by {SPLIT_TITLES[split]}, {ranking.metric} rule", groups, names, split == "subset")
        for ranking in analysis.rankings
        if (names := [*ranking.order, *ranking.incomplete]) and any(group.references for group in groups)
    ]


def supplementary_subsets(analysis: Analysis) -> list[Table]:
    return [
        _shares(f"Subsets of the arm {one.configuration.arm}", control.subsets, names, True)
        for one in analysis.supplementary
        if (control := one.control) and control.subsets and (names := [one.configuration.id, control.main])
    ]


def _shares(title: str, groups: Sequence[Group], names: list[str], with_macro: bool) -> Table:
    cell = macro_and_pooled if with_macro else pooled
    rows = [[group.name, *(cell(group.shares[name]) for name in names)] for group in groups]
    return Table(title, ["", *names], rows, "Small groups say little. Each covers the applications that it finished.")


def miss_reasons(analysis: Analysis) -> list[Table]:
    counts = {one.id: one.miss_reasons for one in analysis.configurations}
    return _reasons("Why vulnerabilities were missed", analysis.configurations, counts, MISS_REASONS)


def outside_reasons(analysis: Analysis) -> list[Table]:
    counts = {one.id: one.outside_reasons for one in analysis.configurations}
    return _reasons("Why findings lie outside the key", analysis.configurations, counts, OUTSIDE_REASONS)


def _reasons(
    title: str, results: Sequence[ConfigurationResult], counts: Mapping[str, Mapping[str, Count]], words: dict[str, str]
) -> list[Table]:
    used = [reason for reason in words if any(reason in own for own in counts.values())]
    rows = [
        [one.id, one.metric, *(number(counts[one.id].get(reason, 0)) for reason in used)]
        for one in results
        if one.findings is not None
    ]
    return [Table(title, ["Configuration", "Rule", *map(words.__getitem__, used)], rows, "", 2)] if used else []
