"""Comparisons between conditions along one axis, or with the baselines. The unit is always the run."""

import itertools
import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

from simulation.analysis.design import BASELINES, Axis, ConditionRuns, Design, describe
from simulation.analysis.statistics import SIGNIFICANCE, Difference, holm, paired_difference, welch_difference
from simulation.analysis.table import format_number, format_p
from simulation.core.measures import Measure

MIN_REPLICATIONS = 3
# On a longer axis, testing every pair would cost too much power, so each level meets only the first.
MAX_LEVELS_FOR_ALL_PAIRS = 6
# Cohen's conventions, as upper limits.
_EFFECT_WORDS = ((0.2, "negligible"), (0.5, "small"), (0.8, "medium"), (math.inf, "large"))


class Sample(NamedTuple):
    name: str
    values: dict[int, float]  # by replication
    experiment: int


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    context: str  # the levels at which the other axes are held
    overall: bool  # whether the other axes are averaged over instead
    paired: bool
    sizes: tuple[int, int]
    difference: Difference
    p_holm: float = math.nan
    quoted: bool = False

    @property
    def verdict(self) -> str:
        if math.isnan(self.p_holm):
            return "no verdict"
        if self.p_holm >= SIGNIFICANCE:
            return "unclear"
        return "higher" if self.difference.mean > 0 else "lower"

    def sentence(self, measure: Measure) -> str:
        subject = measure.title.lower()
        if self.context:
            subject = f"{'' if self.overall else 'with '}{self.context}, {subject}"
        subject = subject[0].upper() + subject[1:]
        first, second = (f'"{name}"' if self.quoted else name for name in (self.first, self.second))
        both = f"{first} and {second}"
        runs = f"{self.sizes[0]} paired" if self.paired else f"{self.sizes[0]} and {self.sizes[1]}"
        mean, low, high, effect, *_ = self.difference
        if min(self.sizes) < MIN_REPLICATIONS:
            return (
                f"{subject} gets no verdict for {both}: that takes {MIN_REPLICATIONS} finished replications "
                f"of each, and there are {runs}."
            )
        if math.isnan(self.p_holm):
            gap = f"differed by exactly {format_number(abs(mean))}" if mean else "was the same"
            return f"{subject} {gap} for {both} in all {runs} replications, so there is nothing to test."
        p = format_p(self.p_holm)
        evidence = f"Holm-corrected p {p if p.startswith('<') else f'= {p}'}, {runs} replications"
        if self.verdict == "unclear":
            return (
                f"{subject} showed no clear difference between {both} "
                f"(95% interval {format_number(low)} to {format_number(high)}, {evidence})."
            )
        least, most = sorted((low, high) if mean > 0 else (-low, -high))
        size = next(word for limit, word in _EFFECT_WORDS if abs(effect) < limit)
        return (
            f"{subject} was {format_number(abs(mean))} {self.verdict} for {first} "
            f"than for {second}, a {size} effect "
            f"(95% interval {format_number(least)} to {format_number(most)}, {evidence})."
        )


def compare_along(design: Design, measure: str, axis: Axis) -> list[Comparison]:
    """The levels of one axis against each other, at each setting of the other axes and averaged over them."""
    others = [other for other in design.axes if other != axis]
    strata: dict[tuple[object, ...], list[ConditionRuns]] = {}
    for condition in design.conditions:
        strata.setdefault(tuple(condition.levels[other.key] for other in others), []).append(condition)

    def sample(condition: ConditionRuns) -> Sample:
        name = axis.phrase(condition.levels[axis.key])
        return Sample(name, condition.values(measure), condition.runs[0].experiment)

    samples = [[sample(condition) for condition in stratum] for stratum in strata.values()]
    overall = f"averaged over {_listed([other.title.lower() for other in others])}"
    measured = [
        row for row, stratum in zip(samples, strata.values(), strict=True) if _applies(measure, stratum)
    ]
    if len(measured) < len(samples):
        overall += " where it applies"
    found = [_compare(*pair, overall, overall=True) for pair in _pairs(_averaged(measured))]
    for stratum, row in zip(strata.values(), samples, strict=True):
        found += [_compare(*pair, describe(stratum[0].levels, others)) for pair in _pairs(row)]
    quoted = axis.has_long_names
    return _corrected([replace(comparison, quoted=quoted) for comparison in found])


def compare_with_baselines(design: Design, measure: str) -> list[Comparison]:
    """Each condition against random and scripted teams, which played the same fresh episodes as its runs."""
    return _corrected(
        [
            _compare(
                Sample("the evolved team", condition.values(measure), 0),
                Sample(f"the {title.lower()}", values, 0),
                design.name(condition),
            )
            for condition in design.conditions
            for baseline, title in BASELINES.items()
            if (values := condition.values(f"{baseline}_{measure}"))
        ]
    )


def _applies(measure: str, conditions: Sequence[ConditionRuns]) -> bool:
    """False if runs have finished and none reports the measure, as with one prey and a measure of two."""
    finished = [run for condition in conditions for run in condition.runs if run.finished]
    return not finished or any(condition.values(measure) for condition in conditions)


def _pairs(samples: Sequence[Sample]) -> Iterator[tuple[Sample, Sample]]:
    if len(samples) > MAX_LEVELS_FOR_ALL_PAIRS:
        return ((later, samples[0]) for later in samples[1:])
    return ((later, earlier) for earlier, later in itertools.combinations(samples, 2))


def _averaged(strata: list[list[Sample]]) -> list[Sample]:
    """One value per level and replication, because a replication's runs are not independent of each other."""
    layouts = {tuple((sample.name, sample.experiment) for sample in stratum) for stratum in strata}
    if len(strata) < 2 or len(layouts) > 1:
        return []
    averaged = []
    for samples in zip(*strata, strict=True):
        complete = sorted(set.intersection(*(set(sample.values) for sample in samples)))
        means = {number: fmean(sample.values[number] for sample in samples) for number in complete}
        averaged.append(samples[0]._replace(values=means))
    return averaged


def _compare(first: Sample, second: Sample, context: str, *, overall: bool = False) -> Comparison:
    paired = first.experiment == second.experiment
    a, b = (
        [value for number, value in sorted(one.values.items()) if not paired or number in other.values]
        for one, other in ((first, second), (second, first))
    )
    if min(len(a), len(b)) >= MIN_REPLICATIONS:
        difference = paired_difference(a, b) if paired else welch_difference(a, b)
    else:
        difference = Difference(fmean(a) - fmean(b) if a and b else math.nan)
    return Comparison(first.name, second.name, context, overall, paired, (len(a), len(b)), difference)


def _corrected(family: list[Comparison]) -> list[Comparison]:
    adjusted = holm([comparison.difference.p for comparison in family]).tolist()
    return [replace(comparison, p_holm=p) for comparison, p in zip(family, adjusted, strict=True)]


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
