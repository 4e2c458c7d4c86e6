"""Maximum one-to-one matching."""

from collections.abc import Iterable, Mapping


def pair_up(candidates: Mapping[int, Iterable[int]]) -> dict[int, int]:
    """Give as many keys as possible a candidate of their own.

    Keys are served in ascending order and a served key never loses out, so which keys are served does not depend on
    how the candidates are numbered. SciPy's matching does not promise that.
    """
    chosen: dict[int, int] = {}
    holder: dict[int, int] = {}
    for key in sorted(candidates):
        wanted_by: dict[int, int] = {}
        free = _find_free(key, candidates, holder, wanted_by)
        while free is not None:
            taker = wanted_by[free]
            holder[free] = taker
            chosen[taker], free = free, chosen.get(taker)
    return chosen


def _find_free(
    key: int, candidates: Mapping[int, Iterable[int]], holder: dict[int, int], wanted_by: dict[int, int]
) -> int | None:
    """Search breadth-first for a candidate that nobody holds, asking each holder on the way to move."""
    seekers = [key]
    for seeker in seekers:
        for candidate in candidates[seeker]:
            if candidate not in wanted_by:
                wanted_by[candidate] = seeker
                if candidate not in holder:
                    return candidate
                seekers.append(holder[candidate])
    return None
