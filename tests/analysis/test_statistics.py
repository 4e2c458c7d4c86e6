import random
from itertools import product

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from sinkbench.analysis import statistics

SEED = 20260929
gaps = st.lists(st.sampled_from([0, 0.1, 0.2, 1 / 3, 0.5, -0.1, -0.3, -1 / 3, 1]), min_size=1, max_size=9)


def test_the_interval_follows_the_published_recipe():
    recalls = [number / 19 for number in range(20)]
    generator = random.Random(SEED)
    means = [sum(generator.choice(recalls) for _ in recalls) / 20 for _ in range(4000)]
    assert statistics.interval(np.array(recalls), SEED) == pytest.approx(np.percentile(means, [2.5, 97.5]))
    first = [12, 16, 9, 14, 4, 13, 7, 19, 11, 15, 2, 16, 0, 9, 16, 18, 18, 13, 14, 14]
    assert statistics.resampled_means(np.arange(20.0), SEED)[0] == sum(first) / 20


@pytest.mark.parametrize("applications", [1, 2, 31, 32, 33, 255, 256, 257])
def test_the_resamples_are_those_of_pythons_own_generator(applications):
    draw = random.Random(-7).randrange
    means = [sum(draw(applications) for _ in range(applications)) / applications for _ in range(4000)]
    assert statistics.resampled_means(np.arange(float(applications)), -7).tolist() == means


@given(st.integers(0, 60), st.integers(1, 60))
def test_mcnemar_is_the_exact_binomial_test(only_a, only_b):
    assert statistics.mcnemar(only_a, only_b) == pytest.approx(stats.binomtest(only_a, only_a + only_b).pvalue)


@given(gaps)
def test_the_sign_flip_test_counts_every_pattern(differences):
    sums = [abs(np.dot(signs, differences)) for signs in product((1, -1), repeat=len(differences))]
    expected = np.mean([total >= abs(sum(differences)) - 1e-9 for total in sums])
    assert statistics.sign_flip(np.array(differences, dtype=float), SEED) == pytest.approx(expected)


def test_many_applications_are_sampled_to_nearly_the_exact_value():
    differences = np.array([0.25] * 30 + [-0.25] * 18)
    assert statistics.sign_flip(differences, SEED) == pytest.approx(stats.binomtest(30, 48).pvalue, abs=0.005)


def test_holm_steps_down_and_never_falls():
    assert statistics.holm([0.04, 0.01, 0.03, 0.9]) == pytest.approx([0.09, 0.04, 0.09, 0.9])


def test_the_detectable_gap_is_found_about_four_times_in_five():
    generator = np.random.default_rng(1)
    noise = generator.normal(0, 0.2, (600, 20))
    gap = np.median([statistics.detectable_difference(row, comparisons=3) for row in noise])
    assert 0.73 < np.mean([statistics.sign_flip(row + gap, SEED) <= 0.05 / 3 for row in noise]) < 0.85


def test_no_gap_is_detectable_where_the_test_can_never_pass():
    assert statistics.detectable_difference(np.array([0.1, 0.5, 0.9, 0.2, 0.4]), comparisons=1) is None


@given(st.lists(st.tuples(st.integers(1, 4), st.integers(1, 4)), min_size=2, max_size=8))
def test_kendalls_tau_is_scipys(ranks):
    expected = stats.kendalltau(*zip(*ranks, strict=True)).statistic
    tau = statistics.kendall_tau(*zip(*ranks, strict=True))
    assert tau is None if np.isnan(expected) else tau == pytest.approx(expected)


def test_sums_that_differ_only_by_rounding_share_a_rank():
    assert statistics.ranks({"a": 0.1 + 0.2, "b": 0.3, "c": 0.2}) == {"a": 1, "b": 1, "c": 3}
