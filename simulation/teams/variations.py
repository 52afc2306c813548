"""What a team scores when it or its world is changed.

Each variation plays the same fresh episodes as the team itself, so differences are paired. The intervals say
how well this one team's mean is known. They say nothing of other teams that the method might have evolved.
"""

from collections.abc import Iterable
from typing import Any

import numpy as np

from simulation.analysis.statistics import Difference, Estimate, estimate, paired_difference, proportion
from simulation.analysis.table import Column, Table
from simulation.core.arrays import Array
from simulation.core.measures import FITNESS
from simulation.evolution.evaluation import EpisodeScores
from simulation.worlds.tallies import Objective

# What was changed, by the keys of a table's first columns, and how the team then did.
Variation = tuple[dict[str, Any], EpisodeScores]

_SCORE_FIGURES = {"score": "Score", "change": "Change", "capture_rate": "Capture rate"}
_FITNESS_FIGURES = {"fitness": "Fitness", "fitness_change": "Change in fitness"}
_BOUNDS = {"": "", "_low": ", low", "_high": ", high"}


def ablation_table(objective: Objective, whole: EpisodeScores, variations: Iterable[Variation]) -> Table:
    """The first row is the whole team."""
    labels = [
        Column.text("treatment", "Treatment"),
        Column("predator", "Predator"),
        Column("clone_of", "By a clone of"),
    ]
    caption = "The team with one predator removed or replaced, or with a faculty taken away"
    return _table(objective, labels, ({"treatment": "none"}, whole), variations, caption)


def probe_table(objective: Objective, at_home: EpisodeScores, variations: Iterable[Variation]) -> Table:
    """The first row is the team in its own world."""
    labels = [Column.text("setting", "Setting"), Column.text("value", "Value")]
    return _table(objective, labels, ({}, at_home), variations, "The team under other conditions")


def arena_table(objective: Objective, at_home: EpisodeScores, variations: Iterable[Variation]) -> Table:
    """The first row is the team in its own arena."""
    return _table(
        objective, [Column.text("arena", "Arena")], ({}, at_home), variations, "The team in other arenas"
    )


def _table(
    objective: Objective,
    labels: list[Column],
    first: Variation,
    variations: Iterable[Variation],
    caption: str,
) -> Table:
    """Fitness has columns where it is not the score. The tallies' means come last, and print if they are weighed."""
    titles = _SCORE_FIGURES | ({} if objective.is_score else _FITNESS_FIGURES)
    figures = [
        Column(key + end, title + bound) for key, title in titles.items() for end, bound in _BOUNDS.items()
    ]
    tallies = [
        Column(tally.name, tally.title, brief=tally.name in objective.weights)
        for tally in objective.measures()
        if tally != FITNESS
    ]
    label, original = first
    rows = [
        label | _figures(original),
        *(change | _figures(tested, original) for change, tested in variations),
    ]
    return Table(labels + figures + tallies, rows, f"{caption}; 95% intervals.")


def _figures(tested: EpisodeScores, original: EpisodeScores | None = None) -> dict[str, Any]:
    figures: dict[str, Estimate | Difference] = {"capture_rate": _capture_rate(tested)}
    for tally, change in (("score", "change"), ("fitness", "fitness_change")):
        values = _by_lifetime(tested.tallies[tally], tested.lifetime)
        figures[tally] = _score(values, signed=tally == "fitness" or values.min() < 0)
        if original:
            figures[change] = paired_difference(
                values, _by_lifetime(original.tallies[tally], original.lifetime)
            )
    return tested.means | {
        f"{key}{end}": value
        for key, figure in figures.items()
        for end, value in zip(_BOUNDS, (figure.mean, figure.low, figure.high), strict=True)
    }


def _score(scores: Array, *, signed: bool) -> Estimate:
    """Scores that all agree have no interval: one of no width would claim certainty."""
    score = estimate(scores)
    if not np.ptp(scores):
        return score._replace(low=np.nan, high=np.nan)
    return score if signed else score._replace(low=max(score.low, 0.0))


def _capture_rate(tested: EpisodeScores) -> Estimate:
    if tested.lifetime == 1:
        return proportion(tested.captured)
    return estimate(_by_lifetime(tested.captured, tested.lifetime), shares=True)


def _by_lifetime(values: Array, lifetime: int) -> Array:
    return np.asarray(values, float).reshape(-1, lifetime).mean(axis=1)
