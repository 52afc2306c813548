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
    assert paired_difference([3, 4, 5], [1, 3, 2]).effect_size == pytest.approx(2 * (1 - 3 / 7))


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
