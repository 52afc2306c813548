import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.analysis.statistics import (
    estimate,
    estimate_columns,
    holm,
    paired_difference,
    proportion,
    welch_difference,
)

# Student's 1908 example: hours of sleep gained by ten patients under two drugs.
FIRST_DRUG = [0.7, -1.6, -0.2, -1.2, -0.1, 3.4, 3.7, 0.8, 0.0, 2.0]
SECOND_DRUG = [1.9, 0.8, 1.1, 0.1, -0.1, 4.4, 5.5, 1.6, 4.6, 3.4]


def test_the_interval_of_a_mean_uses_students_t():
    # The standard error of 1 to 5 is sqrt(2.5 / 5), and t for four degrees of freedom is 2.7764.
    margin = 2.7764 * math.sqrt(0.5)
    assert estimate([1, 2, 3, 4, 5]) == pytest.approx(
        (5, 3, math.sqrt(2.5), 3 - margin, 3 + margin), abs=1e-4
    )


def test_one_value_has_a_mean_but_no_interval_and_no_values_have_neither():
    assert estimate([7]) == pytest.approx((1, 7, math.nan, math.nan, math.nan), nan_ok=True)
    assert estimate([]) == pytest.approx((0, *[math.nan] * 4), nan_ok=True)


def test_absent_values_are_left_out_of_their_column_only():
    columns = estimate_columns(np.array([[1, 10], [2, np.nan], [6, 20]]))
    assert columns == [estimate([1, 2, 6]), estimate([10, 20])]


def test_a_proportion_gets_wilsons_interval():
    none = proportion([False] * 20)
    assert (none.mean, none.low, none.high) == pytest.approx((0, 0, 1.96**2 / (20 + 1.96**2)), abs=1e-4)


def test_the_paired_test_agrees_with_students_sleep_data():
    result = paired_difference(FIRST_DRUG, SECOND_DRUG)
    assert (result.mean, result.t, result.df) == pytest.approx((-1.58, -4.0621, 9), abs=1e-4)
    assert (result.low, result.high, result.p) == pytest.approx((-2.459886, -0.700114, 0.002833), abs=1e-6)


def test_welchs_test_agrees_with_students_sleep_data():
    result = welch_difference(FIRST_DRUG, SECOND_DRUG)
    assert (result.t, result.df) == pytest.approx((-1.8608, 17.776), abs=1e-3)
    assert (result.low, result.high, result.p) == pytest.approx((-3.365483, 0.205483, 0.07939), abs=1e-5)


def test_the_effect_size_is_hedges_g():
    # Both spreads are 1 and the means are 2 apart; the correction is 1 - 3 / (4 df - 1).
    assert welch_difference([3, 4, 5], [1, 2, 3]).effect_size == pytest.approx(2 * (1 - 3 / 15))
    # Samples that move as one have the degrees of freedom of one of them.
    assert paired_difference([3, 4, 5], [3, 2, 1]).effect_size == pytest.approx(2 * (1 - 3 / 7))


def normal_pairs(n, correlation, spread, trials):
    """[trials, 2, n] samples whose true effect size is 1.

    Each sample's mean is the true one. In normal samples that is independent of the spreads, so it leaves
    the expected effect size as it is, and takes most of the noise out of the simulation.
    """
    first, noise = np.random.default_rng(n).normal(size=(2, trials, n))
    second = spread * (correlation * first + math.sqrt(1 - correlation**2) * noise)
    pairs = np.stack([first, second], axis=1)
    return pairs - pairs.mean(axis=2, keepdims=True) + [[math.sqrt((1 + spread**2) / 2)], [0]]


@pytest.mark.parametrize(("n", "trials", "tolerance"), [(3, 1500, 0.08), (5, 1000, 0.05), (12, 200, 0.03)])
@pytest.mark.parametrize(
    ("difference", "correlation", "spread"),
    [
        (paired_difference, 0, 1),
        (paired_difference, 0.6, 1),
        (paired_difference, 0.95, 1),
        (paired_difference, 0, 0.1),
        (welch_difference, 0, 1),
        (welch_difference, 0, 0.1),
    ],
)
def test_the_effect_size_averages_the_true_one(difference, correlation, spread, n, trials, tolerance):
    sizes = [difference(*pair).effect_size for pair in normal_pairs(n, correlation, spread, trials)]
    assert np.mean(sizes) == pytest.approx(1, abs=tolerance)


def test_shares_of_all_or_nothing_get_clopper_and_pearsons_interval():
    assert estimate([1, 1, 1], shares=True)[3:] == pytest.approx((0.025 ** (1 / 3), 1))
    assert estimate([0] * 10, shares=True)[3:] == pytest.approx((0, 1 - 0.025 ** (1 / 10)))
    assert estimate([1, 0, 0, 1, 0], shares=True)[3:] == pytest.approx((0.0527, 0.8534), abs=1e-4)


def test_shares_far_from_the_ends_get_about_students_interval():
    shares = [0.48, 0.5, 0.51, 0.53, 0.47]
    assert estimate(shares, shares=True) == pytest.approx(estimate(shares), abs=0.001)


def test_one_share_has_no_interval_even_beside_columns_that_have():
    alone, several = estimate_columns(np.array([[1, 0.5], [np.nan, 0.7]]), shares=True)
    assert np.isnan([alone.low, alone.high]).all()
    assert several == estimate([0.5, 0.7], shares=True)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1) | st.sampled_from([0, 0.1, 1]), min_size=2, max_size=12))
def test_an_interval_of_shares_holds_their_mean_and_has_a_width_within_0_and_1(shares):
    _, mean, _, low, high = estimate(shares, shares=True)
    assert 0 <= low <= mean <= high <= 1
    assert low < high


@pytest.mark.parametrize("n", [3, 5, 10, 30])
@pytest.mark.parametrize(
    ("draw", "true_mean", "least"),
    [
        pytest.param(lambda rng, size: rng.beta(20, 20, size), 0.5, 0.94, id="middling"),
        pytest.param(lambda rng, size: rng.beta(9, 1, size), 0.9, 0.93, id="high"),
        pytest.param(lambda rng, size: rng.binomial(200, 0.995, size) / 200, 0.995, 0.94, id="near 100%"),
        pytest.param(lambda rng, size: rng.binomial(1, 0.9, size), 0.9, 0.95, id="all or nothing"),
        pytest.param(lambda rng, size: np.minimum(rng.uniform(0, 4, size), 1), 0.875, 0.93, id="ceiling"),
        pytest.param(lambda rng, size: rng.beta(0.5, 9.5, size), 0.05, 0.89, id="rare and skewed"),
    ],
)
def test_an_interval_of_shares_covers_the_true_mean(draw, true_mean, least, n):
    samples = draw(np.random.default_rng(n), (n, 4000)).astype(float)
    covered = [one.low <= true_mean <= one.high for one in estimate_columns(samples, shares=True)]
    assert np.mean(covered) >= least


@pytest.mark.parametrize("difference", [paired_difference, welch_difference])
def test_samples_that_do_not_vary_are_not_tested(difference):
    result = difference([0.3, 0.1 + 0.2, 0.3], [0.1, 0.1, 0.1])
    assert result.mean == pytest.approx(0.2)
    assert math.isnan(result.p)


@pytest.mark.filterwarnings("error")
def test_welchs_test_takes_one_constant_sample_quietly():
    assert welch_difference([200, 200, 200], [197, 198, 199]).t == pytest.approx(2 * math.sqrt(3))


def test_holms_correction_agrees_with_a_worked_example():
    # In order: 0.005 × 4, 0.01 × 3, 0.03 × 2, and 0.04 × 1 raised to the one before.
    adjusted = holm([0.01, 0.04, math.nan, 0.03, 0.005])
    assert adjusted == pytest.approx([0.03, 0.06, math.nan, 0.06, 0.02], nan_ok=True)


@settings(max_examples=50, derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1), max_size=12))
def test_holms_correction_lies_between_none_and_bonferronis_and_keeps_the_order(values):
    p = np.sort(values)
    adjusted = holm(p)
    assert (p <= adjusted).all()
    assert (adjusted <= np.minimum(p * len(p), 1)).all()
    assert (np.diff(adjusted) >= 0).all()
