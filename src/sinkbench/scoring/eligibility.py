"""Which references a finding may be credited with, and which of them it suits best."""

from collections.abc import Callable, Iterable, Sequence
from itertools import islice

from sinkbench.model.paths import clean_path
from sinkbench.model.records import Finding, Location, Role
from sinkbench.scoring.index import Hits, KeyIndex, Place, Reference
from sinkbench.scoring.pairing import pair_up

STRICT_ENDS = 4
CAUSE_STEPS = 12


def _hitting(hits: Hits, places: Iterable[int]) -> set[Place]:
    return {reported for place in places for reported in hits.get(place, ())}


def _by_different_locations(hits: Hits, first_places: Sequence[int], others: Sequence[int]) -> bool:
    for place in first_places:
        if first := hits.get(place):
            for other in others:
                if (second := hits.get(other)) and (len(first) > 1 or first != second):
                    return True
    return False


def _any_end(reference: Reference, hits: Hits) -> bool:
    return not hits.keys().isdisjoint(reference.sources + reference.sinks)


def _endpoints(reference: Reference, hits: Hits) -> bool:
    if len(reference.places) > 2:
        return len(hits) > 1 and _by_different_locations(hits, reference.sources, reference.sinks)
    return _any_end(reference, hits) or _by_different_locations(hits, [0], [1])


def _both_ends(reference: Reference, hits: Hits) -> bool:
    if reference.sources and reference.sinks:
        return _by_different_locations(hits, reference.sources, reference.sinks)
    return _endpoints(reference, hits)


MEETS: dict[str, Callable[[Reference, Hits], bool]] = {
    "endpoints": _endpoints,
    "both-ends": _both_ends,
    "sink": lambda reference, hits: not hits.keys().isdisjoint(reference.sinks or reference.sources),
    "source": lambda reference, hits: not hits.keys().isdisjoint(reference.sources or reference.sinks),
    "any-location": lambda reference, hits: True,
}
"""The requirements that look only at which of a reference's places were hit."""


def eligible(finding: Finding, same_class: frozenset[int], index: KeyIndex) -> dict[int, Hits]:
    """The references, among those of its class, whose location requirement the finding meets."""
    if index.rule.requirement == "class":
        return {number: {} for number in same_class}
    if index.rule.requirement == "first-ends":
        return _by_first_ends(finding, same_class, index)
    if not finding.locations:
        return index.hits_without_line(finding.file, same_class) if finding.file else {}
    if index.rule.requirement == "anchor":
        return index.hits([finding.anchor], same_class)
    if index.rule.requirement == "roles":
        return _by_roles(finding, same_class, index)
    if index.rule.requirement == "defect":
        return index.hits(counted_locations(finding.locations), same_class)
    found = index.hits(finding.locations, same_class)
    if not found:
        return found
    meets, references = MEETS[index.rule.requirement], index.references
    return {number: hits for number, hits in found.items() if meets(references[number], hits)}


def counted_ends(locations: Sequence[Location]) -> dict[Role, list[Location]]:
    """The sources and sinks that the strict rule looks at."""
    distinct = list({(clean_path(entry.file), entry.line, entry.role): entry for entry in locations}.values())
    if any(location.role for location in distinct):
        roles: tuple[Role, ...] = ("source", "sink")
        return {role: [entry for entry in distinct if entry.role == role][:STRICT_ENDS] for role in roles}
    return {"source": distinct[:1] if len(distinct) > 1 else [], "sink": list(locations[-1:])}


def counted_locations(locations: Sequence[Location]) -> Sequence[Location]:
    """What the cause rule looks at: the ends that `strict` counts, and the first steps between them.

    The defect is often a step, so the ends alone would fail an honest flow. All steps would reward a list of lines.
    """
    if len(locations) <= STRICT_ENDS:
        return locations
    ends = [end for counted in counted_ends(locations).values() for end in counted]
    taken = {(clean_path(end.file), end.line) for end in ends}
    steps = {(clean_path(step.file), step.line): step for step in locations if step.role is None}
    return [*ends, *islice((step for place, step in steps.items() if place not in taken), CAUSE_STEPS)]


def _by_roles(finding: Finding, same_class: frozenset[int], index: KeyIndex) -> dict[int, Hits]:
    hit_by = {role: index.hits(ends, same_class) for role, ends in counted_ends(finding.locations).items()}

    def meets(number: int) -> bool:
        reference = index.references[number]
        return len(reference.places) == 1 or all(
            not places.isdisjoint(hit_by[role].get(number, ())) for role, places in reference.any_role.items()
        )

    return {number: {} for number in hit_by["source"].keys() | hit_by["sink"].keys() if meets(number)}


def _by_first_ends(finding: Finding, same_class: frozenset[int], index: KeyIndex) -> dict[int, Hits]:
    hit_by = {role: index.hits(ends[:1], same_class) for role, ends in counted_ends(finding.locations).items()}
    return {
        number: {}
        for number in hit_by["source"].keys() & hit_by["sink"].keys()
        if not any(
            hits[number].keys().isdisjoint(index.references[number].any_role.get(role, ()))
            for role, hits in hit_by.items()
        )
    }


def best_of(candidates: dict[int, Hits], index: KeyIndex) -> int:
    """The published tie-breaks. Line distance is not among them."""
    if len(candidates) == 1 or index.rule.requirement == "class":
        return min(candidates)

    def by_pairs(number: int) -> tuple[int, tuple[list[tuple[int, str]], str]]:
        reference = index.references[number]
        pairs = sum(len(reported) * reference.repeats[place] for place, reported in candidates[number].items())
        return -pairs, _locale_order(reference.id)

    def by_ends(number: int) -> tuple[bool, int, int, int]:
        reference, hits = index.references[number], candidates[number]
        numbered = {place: count for count, place in enumerate(_hitting(hits, hits))}
        return (
            _by_different_locations(hits, reference.sources, reference.sinks),
            bool(_hitting(hits, reference.sources)) + bool(_hitting(hits, reference.sinks)),
            len(pair_up({place: [numbered[spot] for spot in reported] for place, reported in hits.items()})),
            -number,
        )

    return min(candidates, key=by_pairs) if index.rule.requirement == "any-location" else max(candidates, key=by_ends)


_PUNCTUATION_ORDER = " _-,;:!?.'\"()[]{}@*/\\&#%`^+<=>|~$"


def _locale_order(text: str) -> tuple[list[tuple[int, str]], str]:
    """Unicode's default order for ASCII: punctuation, digits, then letters, with case only breaking ties."""
    last = len(_PUNCTUATION_ORDER)
    return [(_PUNCTUATION_ORDER.find(mark) % (last + 1), mark) for mark in text.lower()], text.swapcase()
