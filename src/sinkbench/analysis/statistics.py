"""The statistical recipes. The application is the unit: its vulnerabilities share code, and are not independent."""

import random
from collections.abc import Mapping, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

RESAMPLES = 4000
ALPHA = 0.05
POWER = 0.8
MIN_APPLICATIONS_FOR_VERDICT = 10
_EXACT_UP_TO = 32
_RANDOM_FLIPS = 100_000
# All the resamples of 10,000 applications would take 320 MB.
_VALUES_AT_ONCE = 2**17
# Sums of the same fractions in another order differ in their last digits, and must still tie.
_DIGITS = 10


@lru_cache(maxsize=8)
def _draws(applications: int, seed: int) -> NDArray[np.unsignedinteger]:
    """The published recipe: only Python's own generator, in this order, gives the published bounds."""
    generator, filled = random.Random(seed), 0
    draws = np.empty(RESAMPLES * applications, dtype=np.min_scalar_type(applications))
    while filled < len(draws):
        # As `randrange` does, many at once: the top bits of each 32, passed over where they are too large.
        words = np.frombuffer(generator.randbytes(2**18), dtype="<u4") >> (32 - applications.bit_length())
        kept = words[words < applications][: len(draws) - filled]
        draws[filled : filled + len(kept)] = kept
        filled += len(kept)
    return draws.reshape(RESAMPLES, applications)


def resampled_means(by_application: Floats, seed: int) -> Floats:
    """`by_application` is in the order of the applications' names. Every configuration meets the same resamples."""
    draws = _draws(len(by_application), seed)
    blocks = np.array_split(draws, 1 + draws.size // _VALUES_AT_ONCE)
    return np.concatenate([by_application.take(block).mean(axis=1) for block in blocks])


def interval(by_application: Floats, seed: int) -> tuple[float, float]:
    """The 95% percentile bootstrap of the mean over applications."""
    low, high = np.percentile(resampled_means(by_application, seed), [2.5, 97.5])
    return float(low), float(high)


def first_places(recalls: Mapping[str, Floats], seed: int) -> tuple[dict[str, float], dict[str, float]]:
    """The share of resamples in which each is strictly first, and in which it is first or tied."""
    means = np.array([resampled_means(values, seed) for values in recalls.values()])
    leading = means >= means.max(axis=0) - 10.0**-_DIGITS
    alone = leading & (leading.sum(axis=0) == 1)
    return dict(zip(recalls, alone.mean(axis=1).tolist(), strict=True)), dict(
        zip(recalls, leading.mean(axis=1).tolist(), strict=True)
    )


def ranks(values: Mapping[str, float]) -> dict[str, int]:
    """The highest is 1, and ties share a rank."""
    return {
        name: 1 + sum(other - value > 10.0**-_DIGITS for other in values.values()) for name, value in values.items()
    }


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided binomial test on the discordant counts."""
    from scipy.special import bdtr

    return 1.0 if only_a == only_b else min(1.0, 2 * float(bdtr(min(only_a, only_b), only_a + only_b, 0.5)))


def sign_flip(differences: Floats, seed: int) -> float:
    """Two-sided: how often random signs give a sum as far from zero as the one observed."""
    sizes = np.abs(differences[np.abs(differences) > 10.0**-_DIGITS])
    observed = abs(float(differences.sum())) - 10.0**-_DIGITS
    if observed <= 0:
        return 1.0
    if len(sizes) <= _EXACT_UP_TO:
        # All sums of one half against the sorted sums of the other: 2^16 steps for 2^32 patterns.
        left, right = (_signed_sums(half) for half in np.array_split(sizes, 2))
        as_far = len(right) - np.searchsorted(np.sort(right), observed - left)
        return min(1.0, 2 * float(as_far.sum()) / 2.0 ** len(sizes))
    generator, sums = np.random.default_rng(abs(seed)), np.zeros(_RANDOM_FLIPS)
    for eight in np.array_split(sizes, -(-len(sizes) // 8)):
        sums += generator.choice(_signed_sums(eight), _RANDOM_FLIPS)
    return (1 + int((np.abs(sums) >= observed).sum())) / (1 + _RANDOM_FLIPS)


def _signed_sums(sizes: Floats) -> Floats:
    sums = np.zeros(1)
    for size in sizes:
        sums = np.concatenate((sums + size, sums - size))
    return sums


def holm(p_values: Sequence[float]) -> list[float]:
    """Holm's step-down: the i-th smallest of n is multiplied by n - i + 1, and never falls below an earlier one."""
    adjusted, highest = [0.0] * len(p_values), 0.0
    for step, position in enumerate(sorted(range(len(p_values)), key=p_values.__getitem__)):
        adjusted[position] = highest = max(highest, min(1.0, (len(p_values) - step) * p_values[position]))
    return adjusted


def verdict(p_holm: float, applications: int) -> bool | None:
    """Whether a pair is told apart. `None` with too few applications to say."""
    return p_holm <= ALPHA if applications >= MIN_APPLICATIONS_FOR_VERDICT else None


def can_pass(applications: int, comparisons: int) -> bool:
    """Whether the sign-flip test's smallest possible p-value survives Holm's first step."""
    return 2.0 ** (1 - applications) <= ALPHA / comparisons


def detectable_difference(differences: Floats, comparisons: int) -> float | None:
    """The true gap that a paired test finds four times in five, at Holm's strictest level and this much spread.

    `None` where the spread is unknown, or there are too few applications for the sign-flip test to pass at all.
    """
    from scipy.special import stdtrit

    count, level = len(differences), ALPHA / comparisons
    if not can_pass(count, comparisons) or (spread := float(differences.std(ddof=1))) < 10.0**-_DIGITS:
        return None
    return float((stdtrit(count - 1, 1 - level / 2) + stdtrit(count - 1, POWER)) * spread / count**0.5)


def kendall_tau(reference: Sequence[int], other: Sequence[int]) -> float | None:
    """Tau-b, which is the plain tau without ties. `None` when either order is all one tie.

    Importing SciPy's takes longer than the rest of an analysis; a test holds this one to it.
    """
    first, second = (np.sign(np.subtract.outer(order, order)) for order in (reference, other))
    untied = np.count_nonzero(first) * np.count_nonzero(second)
    return float((first * second).sum() / untied**0.5) if untied else None
