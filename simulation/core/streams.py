"""Random numbers that depend on a name alone, such as (seed, replication, "breed", generation).

They are built from integer arithmetic, so they are the same on every CPU and under every NumPy.
"""

import hashlib
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from simulation.core.arrays import Array

Shape = int | tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Stream:
    """Drawing does not advance a stream: asked twice, it answers the same. Take a `child` for each use."""

    key: int = 0  # 63 bits

    def child(self, *name: int | str) -> "Stream":
        text = " ".join(map(str, (self.key, *name)))
        return Stream(int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1)

    def uniform(self, shape: Shape) -> Array:
        """Numbers from 0 up to, but not including, 1."""
        numbers = np.empty(shape if isinstance(shape, int) else math.prod(shape))
        _generator()(self.key, numbers)
        return numbers.reshape(shape)

    def integers(self, limit: int, shape: Shape) -> Array:
        """Whole numbers from 0 up to, but not including, `limit`."""
        return (self.uniform(shape) * limit).astype(np.intp)

    def shuffles(self, shape: Shape) -> Array:
        """Random orders of the places along the last axis."""
        return self.uniform(shape).argsort(kind="stable")


@cache
def _generator() -> Callable[[int, Array], None]:
    """Imported at the first draw, as reading a config needs no numba."""
    from simulation.lanes.splitmix import fill_uniform

    return fill_uniform
