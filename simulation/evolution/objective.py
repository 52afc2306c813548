"""Fitness: an episode's tallies, weighed by an objective."""

from collections.abc import Mapping

import numpy as np

from simulation.core.arrays import Array
from simulation.worlds.tallies import Objective


def fitness_of(objective: Objective, tallies: Mapping[str, Array]) -> Array:
    """Of each episode."""
    if objective.is_score:
        return tallies["score"]
    weighed = (weight * tallies[name].astype(float) for name, weight in objective.weights.items())
    return np.asarray(sum(weighed))


def total(values: Array) -> Array:
    """Along the last axis, and the same on every machine."""
    if values.dtype == np.float32 or values.shape[-1] == 1:
        return values.sum(axis=-1, dtype=float)  # exact for scores, so no order of adding changes it
    return values.cumsum(axis=-1)[..., -1]
