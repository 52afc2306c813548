"""Comparisons between conditions along one axis, or with the baselines. The unit is always the run."""

import itertools
import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from statistics import fmean
from typing import NamedTuple

import numpy as np

from simulation.analysis.design import BASELINES, Axis, ConditionRuns, Design, describe
from simulation.analysis.known_measures import meaning_of
from simulation.analysis.labels import Labelled, in_sentence, joined, label_of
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
    finished: frozenset[int]  # the replications that have finished, with or without a value
    meaning: Mapping[str, Hashable]  # see `meaning_of`

    @classmethod
    def of(cls, condition: ConditionRuns, measure: str, name: str) -> "Sample":
        finished = frozenset(run.replication for run in condition.runs if run.finished)
        first = condition.runs[0]
        return cls(
            name, condition.values(measure), first.experiment, finished, meaning_of(measure, first.config)
        )

    @property
    def lacks_measure(self) -> bool:
        """Whether runs have finished and none reports the measure, as with one prey and a measure of two."""
        return bool(self.finished) and not self.values


@dataclass(frozen=True)
class Comparison:
    first: str
    second: str
    context: str  # the levels at which the other axes are held
    overall: bool  # whether the other axes are averaged over instead
    paired: bool
    sizes: tuple[int, int]
    finished: tuple[int, int]  # what the sizes would be if every finished run had the measure
    lacking: tuple[str, ...]  # those of `first` and `second` to which the measure does not apply
    difference: Difference
    unlike: str = ""  # what differs, such as "objectives", so that the measure means something else in each
    p_holm: float = math.nan
    quoted: bool = False

    @property
    def verdict(self) -> str:
        if math.isnan(self.p_holm):
            return "no verdict"
        if self.p_holm >= SIGNIFICANCE:
            return "unclear"
        return "higher" if self.difference.mean > 0 else "lower"

    def between_shares(self) -> "Comparison":
        """Two shares cannot differ by more than the whole, so its interval can end there at no loss."""
        low, high = np.clip([self.difference.low, self.difference.high], -1, 1).tolist()
        return replace(self, difference=self.difference._replace(low=low, high=high))

    def sentence(self, measure: Measure) -> str:
        subject = measure.title.lower()
        if self.context:
            subject = f"{'' if self.overall else 'with '}{label_of(self.context)}, {subject}"
        subject = subject[0].upper() + subject[1:]
        first, second = map(self._named, (self.first, self.second))
        both = f"{first} and {second}"
        runs = self._counted(self.sizes)
        mean, low, high, effect, *_ = self.difference
        if self.unlike and not self.lacking:
            why = f"their {self.unlike} differ, so it means something else in each"
            return f"{subject} gets no verdict for {both}: {why}."
        if min(self.sizes) < MIN_REPLICATIONS:
            return f"{subject} gets no verdict for {both}: {self._why_too_few()}."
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

    def _why_too_few(self) -> str:
        if self.lacking:
            where = "either" if len(self.lacking) > 1 else self._named(self.lacking[0])
            return f"the measure does not apply to any finished run of {where}"
        if self.sizes == self.finished:
            return (
                f"that takes {MIN_REPLICATIONS} finished replications of each, "
                f"and there are {self._counted(self.sizes)}"
            )
        return (
            f"that takes {MIN_REPLICATIONS} replications of each, and the measure applies to only "
            f"{self._counted(self.sizes)} of the {self._counted(self.finished)} that have finished"
        )

    def _named(self, name: str) -> str:
        return f'"{label_of(name)}"' if self.quoted else label_of(name)

    def _counted(self, sizes: tuple[int, int]) -> str:
        return f"{sizes[0]} paired" if self.paired else f"{sizes[0]} and {sizes[1]}"


def compare_along(design: Design, measure: str, axis: Axis) -> list[Comparison]:
    """The levels of one axis against each other, at each setting of the other axes and averaged over them."""
    others = [other for other in design.axes if other != axis]
    strata: dict[tuple[object, ...], list[ConditionRuns]] = {}
    for condition in design.conditions:
        strata.setdefault(tuple(condition.levels[other.key] for other in others), []).append(condition)

    def sample(condition: ConditionRuns) -> Sample:
        return Sample.of(condition, measure, axis.labels.phrase(condition.levels[axis.key]))

    samples = [[sample(condition) for condition in stratum] for stratum in strata.values()]
    overall = Labelled(
        f"averaged over {_listed([other.labels.plain_title for other in others])}",
        f"averaged over {_listed([in_sentence(other.title) for other in others])}",
    )
    measured = [row for row in samples if _applies(row) and _agree(row)]
    if len(measured) < len(samples):
        overall = joined(" ", overall, "where it applies")
    found = [_compare(*pair, overall, overall=True) for pair in _pairs(_averaged(measured))]
    for stratum, row in zip(strata.values(), samples, strict=True):
        found += [_compare(*pair, describe(stratum[0].levels, others)) for pair in _pairs(row)]
    quoted = axis.has_long_names
    return _corrected([replace(comparison, quoted=quoted) for comparison in found])


def compare_with_baselines(design: Design, measure: str) -> list[Comparison]:
    """Each condition against random and scripted teams, which played the same fresh episodes as its runs."""
    found = []
    for condition in design.conditions:
        evolved = Sample.of(condition, measure, "the evolved team")
        for baseline, title in BASELINES.items():
            other = Sample.of(condition, f"{baseline}_{measure}", f"the {title.lower()}")
            if other.values:
                found.append(_compare(evolved, other, describe(condition.levels, design.axes)))
    return _corrected(found)


def _applies(samples: Sequence[Sample]) -> bool:
    return any(sample.values for sample in samples) or not any(sample.finished for sample in samples)


def _agree(samples: Sequence[Sample]) -> bool:
    return all(sample.meaning == samples[0].meaning for sample in samples)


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
        finished = frozenset.intersection(*(sample.finished for sample in samples))
        averaged.append(samples[0]._replace(values=means, finished=finished))
    return averaged


def _compare(first: Sample, second: Sample, context: str, *, overall: bool = False) -> Comparison:
    paired = first.experiment == second.experiment
    a, b = (
        [value for number, value in sorted(one.values.items()) if not paired or number in other.values]
        for one, other in ((first, second), (second, first))
    )
    unlike = next((what for what, own in first.meaning.items() if second.meaning.get(what, own) != own), "")
    if unlike:
        difference = Difference(math.nan)
    elif min(len(a), len(b)) >= MIN_REPLICATIONS:
        difference = paired_difference(a, b) if paired else welch_difference(a, b)
    else:
        difference = Difference(fmean(a) - fmean(b) if a and b else math.nan)
    both = len(first.finished & second.finished)
    return Comparison(
        first.name,
        second.name,
        context,
        overall,
        paired,
        sizes=(len(a), len(b)),
        finished=(both, both) if paired else (len(first.finished), len(second.finished)),
        lacking=tuple(sample.name for sample in (first, second) if sample.lacks_measure),
        difference=difference,
        unlike=unlike,
    )


def _corrected(family: list[Comparison]) -> list[Comparison]:
    adjusted = holm([comparison.difference.p for comparison in family]).tolist()
    return [replace(comparison, p_holm=p) for comparison, p in zip(family, adjusted, strict=True)]


def _listed(words: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(words[:-1]), *words[-1:]]))
