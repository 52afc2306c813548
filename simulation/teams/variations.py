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
from simulation.evolution.evaluation import EpisodeScores

# What was changed, by the keys of a table's first columns, and how the team then did.
Variation = tuple[dict[str, Any], EpisodeScores]

_FIGURES = [
    Column(f"{key}{end}", f"{title}{bound}")
    for key, title in {"score": "Score", "change": "Change", "capture_rate": "Capture rate"}.items()
    for end, bound in {"": "", "_low": ", low", "_high": ", high"}.items()
]


def ablation_table(whole: EpisodeScores, variations: Iterable[Variation]) -> Table:
    """The first row is the whole team."""
    labels = [
        Column.text("treatment", "Treatment"),
        Column("predator", "Predator"),
        Column("clone_of", "By a clone of"),
    ]
    rows = [{"treatment": "none", **_figures(whole)}, *_rows(whole, variations)]
    return Table(labels + _FIGURES, rows, "The team with one predator removed or replaced; 95% intervals.")


def probe_table(at_home: EpisodeScores, variations: Iterable[Variation]) -> Table:
    """The first row is the team in its own world."""
    labels = [Column.text("setting", "Setting"), Column.text("value", "Value")]
    rows = [_figures(at_home), *_rows(at_home, variations)]
    return Table(labels + _FIGURES, rows, "The team under other conditions; 95% intervals.")


def _rows(original: EpisodeScores, variations: Iterable[Variation]) -> list[dict[str, Any]]:
    return [change | _figures(tested, original) for change, tested in variations]


def _figures(tested: EpisodeScores, original: EpisodeScores | None = None) -> dict[str, Any]:
    scores = _by_lifetime(tested.scores, tested.lifetime)
    figures: dict[str, Estimate | Difference] = {
        "score": _score(scores),
        "capture_rate": _capture_rate(tested),
    }
    if original:
        figures["change"] = paired_difference(scores, _by_lifetime(original.scores, original.lifetime))
    return {
        f"{key}{end}": value
        for key, figure in figures.items()
        for end, value in (("", figure.mean), ("_low", figure.low), ("_high", figure.high))
    }


def _score(scores: Array) -> Estimate:
    """Scores that all agree have no interval: one of no width would claim certainty."""
    score = estimate(scores)
    return score if np.ptp(scores) else score._replace(low=np.nan, high=np.nan)


def _capture_rate(tested: EpisodeScores) -> Estimate:
    if tested.lifetime == 1:
        return proportion(tested.captured)
    return estimate(_by_lifetime(tested.captured, tested.lifetime), shares=True)


def _by_lifetime(values: Array, lifetime: int) -> Array:
    return np.asarray(values, float).reshape(-1, lifetime).mean(axis=1)
