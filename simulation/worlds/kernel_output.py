"""From a kernel's arrays to what a world returns."""

from collections.abc import Sequence

import numpy as np

from simulation.core.arrays import Array


def poses_of(rows: Array, lane: int) -> Array:
    """One lane of a kernel's [frames, robots] rows, as an episode's poses."""
    return np.stack([rows[name][..., lane] for name in ("x", "y", "cos", "sin")], axis=-1)


def named_means(names: Sequence[str], sums: Array, divisors: Sequence[int]) -> dict[str, Array]:
    """A kernel's [tallies, teams, episodes] sums over robots as `BatchScores.counted`. It may have counted none."""
    return {
        name: each / np.float32(divisor) for name, each, divisor in zip(names, sums, divisors, strict=False)
    }
