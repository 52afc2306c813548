"""Recording from inside a kernel, so that a recorded episode is the very one that was scored."""

import numpy as np

from simulation.arrays import Array
from simulation.lanes import inline


def blank_film(kept: np.dtype, frames: int, robots: int) -> Array:
    """Room for the fields at the start of each robot's row. `film.view(kept)[..., 0]` reads them."""
    return np.empty((frames, robots, kept.itemsize // 4), np.int32)


NO_FILM = np.empty((0, 0, 0), np.int32)


@inline
def shoot(robots: Array, film: Array, frame: int) -> None:
    if frame < len(film):
        words = robots.view(np.int32)
        row_words = len(words) // len(robots)
        for index in range(len(robots)):
            source, target = words[index * row_words :], film[frame, index]
            for word in range(len(target)):
                target[word] = source[word]
