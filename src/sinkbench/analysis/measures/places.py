"""Lists the findings outside the key and those on decoys, with who agrees on each."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from operator import attrgetter
from typing import TypeVar

from sinkbench.analysis.match_table import MatchTable
from sinkbench.analysis.measures.clusters import Clusters, Member
from sinkbench.analysis.measures.false_alarms import decoy_hits
from sinkbench.analysis.result.places import FlaggedDecoy, OutsidePlace, Places, Reported
from sinkbench.model.records import Finding, Vulnerability
from sinkbench.study.records import RunId

MOST_PLACES = 5000
_MOST_FINDINGS = 3
"""Of one configuration at one place."""

_CONFIGURATION = attrgetter("run.configuration")

Place = TypeVar("Place")
_Found = Sequence[Member]


def list_places(table: MatchTable, clusters: Clusters, most: int = MOST_PLACES) -> Places:
    """At most `most` of each kind. `table` gives the decoys."""
    outside = clusters.with_findings()
    decoys: dict[tuple[str, Vulnerability], list[Member]] = defaultdict(list)
    for scanner in table.scanners:
        for run, finding, decoy in decoy_hits(table, scanner):
            decoys[run.application, decoy].append(Member(finding.anchor.line, run, finding))
    flagged = sorted(decoys.items(), key=lambda entry: (-len(_reporters(entry[1])), entry[0][0], entry[0][1].id))
    return Places(
        [OutsidePlace(make(), _reported(found)) for make, found in _chosen(outside, most)],
        len(outside),
        [FlaggedDecoy(application, decoy, _reported(found)) for (application, decoy), found in _chosen(flagged, most)],
        len(flagged),
    )


def _reporters(found: _Found) -> frozenset[str]:
    return frozenset(map(_CONFIGURATION, found))


def _chosen(places: Sequence[tuple[Place, _Found]], most: int) -> list[tuple[Place, _Found]]:
    """In the order given. Each application and set of reporters takes its turn, so the cap cuts only the longest."""
    if len(places) <= most:
        return list(places)
    turns: Counter[tuple[str, frozenset[str]]] = Counter()
    order = []
    for position, (_, found) in enumerate(places):
        queue = (found[0].run.application, _reporters(found))
        order.append((turns[queue], position))
        turns[queue] += 1
    return [places[position] for position in sorted(position for _, position in sorted(order)[:most])]


def _reported(found: _Found) -> list[Reported]:
    by_configuration: dict[str, list[tuple[RunId, Finding]]] = defaultdict(list)
    for member in found:
        by_configuration[member.run.configuration].append((member.run, member.finding))
    reported = []
    for name, own in sorted(by_configuration.items()):
        distinct = list(dict.fromkeys(finding for _, finding in own))
        shown = distinct[:_MOST_FINDINGS]
        reported.append(Reported(name, len({run for run, _ in own}), len(own), shown, len(distinct) - len(shown)))
    return reported
