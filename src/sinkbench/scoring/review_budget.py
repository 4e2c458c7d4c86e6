"""What a run earns within its first findings, which are all that a team reads."""

from collections import Counter
from collections.abc import Iterable
from math import inf, prod
from operator import attrgetter

import numpy as np

from sinkbench.model.records import Priority
from sinkbench.scoring.eligibility import eligible
from sinkbench.scoring.index import KeyIndex
from sinkbench.scoring.pairing import pair_up
from sinkbench.scoring.run_index import RunIndex

SMALLEST_DEFAULT = 20
SHUFFLES = 2000
Targets = tuple[int, ...]
"""The references, by number and in order, that one finding could be credited with."""


def default_budget(key_size: int) -> int:
    """Twice the key, so that an honest scanner has room for as many findings outside it, and at least 20."""
    return max(SMALLEST_DEFAULT, 2 * key_size)


def expected_matches(run: RunIndex, index: KeyIndex, budget: int, seed: int) -> float:
    """The expected number of vulnerabilities that the first `budget` findings match, most urgent first.

    Findings that tie at the cut are equally likely to be read, so the order of the file earns nothing. The value is
    exact, except where a finding could be credited with several vulnerabilities: those take seeded shuffles.
    """
    findings = run.findings
    sorts = Counter(zip(run.alike(index), map(attrgetter("priority"), findings), strict=True))
    urgencies = {priority: _urgency(priority) for priority in {priority for _, priority in sorts}}
    counts: Counter[tuple[float, ...]] = Counter()
    for (_, priority), times in sorts.items():
        counts[urgencies[priority]] += times
    cut, tied, places = _cut(counts, budget)
    read: Counter[Targets] = Counter()
    drawn: Counter[Targets] = Counter()
    for (first, priority), times in sorts.items():
        if (urgency := urgencies[priority]) >= cut and (same_class := index.same_class(findings[first])):
            targets = tuple(sorted(eligible(findings[first], same_class, index)))
            # Where one finding may take every credit, vulnerabilities do not compete for it.
            for alone in [(number,) for number in targets] if index.rule.credit == "many-to-one" else [targets]:
                (drawn if urgency == cut else read)[alone] += times
    expected = 0.0
    for rivals in _connected(filter(None, read.keys() | drawn.keys())):
        if len(rivals) == 1 and len(rivals[0]) == 1:
            expected += 1.0 if read[rivals[0]] else _chance_of_any(drawn[rivals[0]], tied, places)
        else:
            expected += _mean_over_shuffles(rivals, read, drawn, tied, places, seed)
    return expected if index.rule.credit == "many-to-one" else min(expected, budget)


def _urgency(priority: Priority | None) -> tuple[float, ...]:
    """What a scanner does not state counts as least."""
    parts = (priority.score, priority.severity, priority.confidence) if priority else (None, None, None)
    return tuple(-inf if part is None else part for part in parts)


def _cut(counts: Counter[tuple[float, ...]], budget: int) -> tuple[tuple[float, ...], int, int]:
    """The urgency at which the budget runs out, how many findings have it, and how many of those are read."""
    for urgency, count in sorted(counts.items(), reverse=True):
        if count > budget:
            return urgency, count, budget
        budget -= count
    return (), 0, 0


def _chance_of_any(hits: int, tied: int, places: int) -> float:
    """Hypergeometric: 1 - C(tied - hits, places) / C(tied, places), as a product of the fewer terms."""
    fewer, more = sorted((hits, places))
    return 1.0 - prod(max(tied - more - step, 0) / (tied - step) for step in range(fewer))


def _connected(all_targets: Iterable[Targets]) -> list[list[Targets]]:
    """Groups between which no vulnerability is shared, in an order that the file does not decide."""
    groups: list[tuple[set[int], list[Targets]]] = []
    for targets in sorted(all_targets):
        references, members = set(targets), [targets]
        for group in [group for group in groups if not group[0].isdisjoint(targets)]:
            groups.remove(group)
            references |= group[0]
            members += group[1]
        groups.append((references, members))
    return [members for _, members in groups]


def _mean_over_shuffles(
    rivals: list[Targets], read: Counter[Targets], drawn: Counter[Targets], tied: int, places: int, seed: int
) -> float:
    """A shuffle is drawn as counts of each sort of finding, so its cost does not grow with the number that tie."""
    sizes = [drawn[targets] for targets in rivals]
    generator = np.random.default_rng(abs(seed))
    draws = generator.multivariate_hypergeometric([*sizes, tied - sum(sizes)], places, size=SHUFFLES)[:, :-1]
    useful = np.minimum(draws + [read[targets] for targets in rivals], [len(targets) for targets in rivals])
    total = 0
    for counts, times in Counter(map(tuple, useful.tolist())).items():
        chosen = [targets for targets, count in zip(rivals, counts, strict=True) for _ in range(count)]
        total += times * len(pair_up(dict(enumerate(chosen))))
    return total / SHUFFLES
