"""Recall on parts of the corpus, and supplementary arms against the configurations they control for."""

from collections import defaultdict
from collections.abc import Callable, Sequence

import numpy as np

from sinkbench.analysis.match_table import Mask, MatchTable, ScoredScanner
from sinkbench.analysis.result import Control, Group
from sinkbench.analysis.scope import LARGE_HOST_LINES
from sinkbench.model.records import Vulnerability
from sinkbench.study.records import FrozenApplication, Subset

UNSTATED = "unstated"
_SEVERITIES = ("critical", "high", "medium", "low")
_SPLITS: dict[str, Callable[[FrozenApplication, Vulnerability], str]] = {
    "class": lambda application, flow: flow.type,
    "language": lambda application, flow: application.family,
    "application": lambda application, flow: application.id,
    "shape": lambda application, flow: "cross-file" if flow.cross_file else "same-file",
    "kind": lambda application, flow: flow.kind or UNSTATED,
    "size": lambda application, flow: _size(application.lines),
    "severity": lambda application, flow: (flow.severity or "").strip().lower() or UNSTATED,
}


def _size(lines: int | None) -> str:
    return UNSTATED if lines is None else "large" if lines >= LARGE_HOST_LINES else "smaller"


def recall_by_group(table: MatchTable, scanners: Sequence[ScoredScanner]) -> dict[str, list[Group]]:
    """By split. Those by kind, size and severity are empty where the corpus does not state them."""
    grouper = _Grouper(table, scanners)
    groups = {}
    for split, name_of in _SPLITS.items():
        members: dict[str, list[int]] = defaultdict(list)
        for position, reference in enumerate(table.references):
            members[name_of(*reference)].append(position)
        if split in ("kind", "size", "severity") and members.keys() == {UNSTATED}:
            members.clear()
        order = sorted(members, key=lambda name: (0 if split == "application" else -len(members[name]), name))
        if split == "severity":
            order.sort(key=lambda name: _SEVERITIES.index(name) if name in _SEVERITIES else 4 + (name == UNSTATED))
        groups[split] = [grouper.group(name, members[name]) for name in order]
    groups["subset"] = grouper.subsets(table.everything)
    return groups


def against_control(table: MatchTable, scanner: ScoredScanner) -> Control | None:
    """`None` unless it controls for a configuration with the same rule."""
    main = next((other for other in table.scanners if other.id == scanner.configuration.controls), None)
    if main is None or main.rule != scanner.rule:
        return None
    both = table.within(scanner.finished & main.finished)
    own, theirs = table.found(scanner) & both, table.found(main) & both
    return Control(
        main=main.id,
        own=table.share(table.credits(scanner), both),
        theirs=table.share(table.credits(main), both),
        only_own=int((own & ~theirs).sum()),
        only_theirs=int((theirs & ~own).sum()),
        own_top_recall=table.top_recall(scanner, both),
        their_top_recall=table.top_recall(main, both),
        subsets=_Grouper(table, [scanner, main]).subsets(both),
    )


class _Grouper:
    def __init__(self, table: MatchTable, scanners: Sequence[ScoredScanner]) -> None:
        self._table = table
        self._has_defects = table.with_defect.any()
        self._finished = [(scanner, table.within(scanner.finished)) for scanner in scanners]

    def group(self, name: str, positions: list[int]) -> Group:
        """Each configuration's share covers the applications that it finished."""
        table = self._table
        members = np.array(positions, np.intp)
        references = [table.references[position] for position in positions]
        cause = table.rule("cause")
        shares, cause_shares = {}, {}
        for scanner, finished in self._finished:
            own = members[finished[members]]
            shares[scanner.id] = table.share(table.credits(scanner), own)
            if self._has_defects and table.can_score(scanner, cause):
                cause_shares[scanner.id] = table.share(table.credits(scanner, cause), own[table.with_defect[own]])
        return Group(
            name=name,
            references=len(references),
            applications=len({application.public_id for application, _ in references}),
            cross_file=sum(flow.cross_file for _, flow in references),
            shares=shares,
            cause_shares=cause_shares,
        )

    def subsets(self, among: Mask) -> list[Group]:
        references = list(enumerate(self._table.references))
        return [
            self.group(name, [at for at, reference in references if among[at] and _belongs(subset, *reference)])
            for name, subset in self._table.study.manifest.subsets.items()
        ]


def _belongs(subset: Subset, application: FrozenApplication, flow: Vulnerability) -> bool:
    return (
        (subset.classes is None or flow.type in subset.classes)
        and (subset.applications is None or application.public_id in subset.applications)
        and (subset.origins is None or application.origin in subset.origins)
        and (subset.frameworks is None or not set(subset.frameworks).isdisjoint(application.frameworks))
        and subset.cross_file in (None, flow.cross_file)
        and flow.type not in subset.except_classes
        and application.public_id not in subset.except_applications
    )
