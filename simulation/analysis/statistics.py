"""Intervals, t-tests, effect sizes and Holm's correction. A figure that a sample cannot give is NaN.

SciPy is imported where it is used, because it takes longer to load than a small run takes to evolve.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

CONFIDENCE = 0.95
SIGNIFICANCE = 0.05
_UPPER_QUANTILE = (1 + CONFIDENCE) / 2
_ROUNDING = 1e-12  # a spread below this share of the values is rounding error, not variation
_LEAST_SHARE_MARGIN = 1e-7  # shares that are closer than this differ only by single-precision rounding


class Estimate(NamedTuple):
    """A mean with its 95% confidence interval."""

    n: int
    mean: float
    sd: float
    low: float
    high: float


class Difference(NamedTuple):
    """How far the first sample's mean lies above the second's, and the two-sided test of that."""

    mean: float
    low: float = math.nan
    high: float = math.nan
    effect_size: float = math.nan  # Hedges' g
    t: float = math.nan
    df: float = math.nan
    p: float = math.nan


def estimate(sample: ArrayLike, *, shares: bool = False) -> Estimate:
    """The mean of a sample with Student's interval, or with Korn and Graubard's if its values are `shares`."""
    return estimate_columns(np.asarray(sample, dtype=float).reshape(-1, 1), shares=shares)[0]


def estimate_columns(samples: NDArray[np.float64], *, shares: bool = False) -> list[Estimate]:
    """`estimate` for each column of a [observations, columns] array, in which NaN means absent."""
    n = np.count_nonzero(~np.isnan(samples), axis=0)
    with np.errstate(invalid="ignore", divide="ignore"):
        mean = np.nansum(samples, axis=0) / n
        sd = np.where(n > 1, np.sqrt(np.nansum((samples - mean) ** 2, axis=0) / (n - 1)), np.nan)
        margin = sd / np.sqrt(n)
    low = high = np.full_like(mean, np.nan)
    if (n > 1).any():
        from scipy.special import stdtrit

        margin *= stdtrit(n - 1, _UPPER_QUANTILE)
        low, high = _share_interval(n, mean, margin) if shares else (mean - margin, mean + margin)
    columns = (n, mean, sd, low, high)
    return [Estimate(*row) for row in zip(*(column.tolist() for column in columns), strict=True)]


def proportion(successes: ArrayLike) -> Estimate:
    """The share of true values with Wilson's interval, which stays inside 0 to 1."""
    from scipy.stats import binomtest

    hits = np.asarray(successes, dtype=bool)
    interval = binomtest(int(hits.sum()), hits.size).proportion_ci(CONFIDENCE, method="wilson")
    return estimate(hits)._replace(low=float(interval.low), high=float(interval.high))


def paired_difference(first: ArrayLike, second: ArrayLike) -> Difference:
    """The paired t-test, for samples whose items belong together one to one."""
    from scipy.stats import ttest_rel

    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if np.ptp(a - b) <= _ROUNDING * np.abs([a, b]).max():
        return Difference(float(np.mean(a - b)))
    return _difference(a, b, ttest_rel(a, b), effect_df=_paired_spread_df(a, b))


def welch_difference(first: ArrayLike, second: ArrayLike) -> Difference:
    """Welch's t-test, for independent samples whose sizes and variances may differ."""
    from scipy.stats import ttest_ind

    a, b = np.asarray(first, dtype=float), np.asarray(second, dtype=float)
    if not (_varies(a) or _varies(b)):
        return Difference(float(a.mean() - b.mean()))
    # SciPy warns of lost precision for a constant sample unless it is zero, and a shift changes nothing.
    shift = b[0] if _varies(a) else a[0]
    test = ttest_ind(a - shift, b - shift, equal_var=False)
    return _difference(a, b, test, effect_df=_unpaired_spread_df(a, b))


def holm(p_values: ArrayLike) -> NDArray[np.float64]:
    """Holm's adjusted p-values. NaN marks a test that was not made, and does not count in the family."""
    p = np.asarray(p_values, dtype=float)
    tests = np.count_nonzero(~np.isnan(p))
    ascending = np.argsort(p)[:tests]
    adjusted = np.full_like(p, np.nan)
    adjusted[ascending] = np.minimum(np.maximum.accumulate(p[ascending] * np.arange(tests, 0, -1)), 1)
    return adjusted


def _share_interval(
    n: NDArray[np.int64], mean: NDArray[np.float64], margin: NDArray[np.float64]
) -> tuple[NDArray[np.float64], NDArray[np.float64]]:
    """Clopper and Pearson's interval, for as many coin tosses as would give Student's `margin`.

    It is never for fewer than `n`, since no share varies more than one toss. Shares that are all equal say
    nothing of how much they can vary, so they get that widest interval.
    """
    from scipy.special import betaincinv, ndtri

    with np.errstate(invalid="ignore", divide="ignore"):
        as_precise = mean * (1 - mean) * (ndtri(_UPPER_QUANTILE) / margin) ** 2
    tosses = np.where(margin > _LEAST_SHARE_MARGIN, np.maximum(as_precise, n), n)
    heads, tails = tosses * mean, tosses * (1 - mean)
    low = np.where(heads > 0, betaincinv(heads, tails + 1, 1 - _UPPER_QUANTILE), 0)
    high = np.where(tails > 0, betaincinv(heads + 1, tails, _UPPER_QUANTILE), 1)
    return np.where(n > 1, low, np.nan), np.where(n > 1, high, np.nan)


def _paired_spread_df(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    """The degrees of freedom of the two variances' mean: n - 1 if the samples move as one, twice that if not.

    This is Huynh and Feldt's estimate. Satterthwaite's is too low in small samples, which seem correlated
    by chance.
    """
    covariance = np.cov(a, b)
    components = np.trace(covariance) ** 2 / np.sum(covariance**2)  # from 1 to 2
    df = a.size - 1
    return df * (a.size * components - 2) / (df - components) if components < df else math.inf


def _unpaired_spread_df(a: NDArray[np.float64], b: NDArray[np.float64]) -> float:
    """The same for independent samples, by Welch's estimate: the pooled number, less if one variance dominates."""
    variances, sizes = np.array([a.var(ddof=1), b.var(ddof=1)]), np.array([a.size, b.size])
    return min(variances.sum() ** 2 / np.sum(variances**2 / (sizes + 1)) - 2, a.size + b.size - 2)


def _varies(sample: NDArray[np.float64]) -> bool:
    return bool(np.ptp(sample) > _ROUNDING * np.abs(sample).max())


def _difference(a: NDArray[np.float64], b: NDArray[np.float64], test: Any, effect_df: float) -> Difference:
    mean = a.mean() - b.mean()
    # Both designs divide by the conditions' own spread, not the differences', so that their sizes compare.
    spread = math.sqrt((a.var(ddof=1) + b.var(ddof=1)) / 2)
    small_sample_correction = 1 - 3 / (4 * effect_df - 1)
    low, high = test.confidence_interval(CONFIDENCE)
    figures = (mean, low, high, small_sample_correction * mean / spread, test.statistic, test.df, test.pvalue)
    return Difference(*map(float, figures))
