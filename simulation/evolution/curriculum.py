"""A run's way through its curriculum."""

from typing import NamedTuple

from simulation.config.curriculum import Curriculum
from simulation.evolution.objective import total
from simulation.worlds.base import BatchScores


class Standing(NamedTuple):
    stage: int = 0
    since: int = 0  # the stage's first generation


def standing_after(
    curriculum: Curriculum, before: Standing, generation: int, played: BatchScores
) -> Standing:
    """It ignores the run's length, so an extended run goes the way of one that was longer from the start."""
    if before.stage >= curriculum.last_stage or generation + 1 - before.since < curriculum.period:
        return before
    if curriculum.advance == "earned":
        values = played.tallies[curriculum.tally].ravel()
        if total(values.astype(float)) < curriculum.threshold * len(values):
            return before
    return Standing(before.stage + 1, generation + 1)
