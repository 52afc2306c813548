"""The geometry of a scene (see `Episode`), for whatever looks at one outside the kernels.

Points are complex numbers, x + iy.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from simulation.core.arrays import Array

Scene = Mapping[str, Any]


def shortest(scene: Scene, offsets: Array) -> Array:
    """Offsets between points by the shortest way, which in a wrapped arena may cross an edge."""
    if scene.get("shape") != "wrapped":
        return offsets
    laps = offsets / scene["size"]
    return offsets - scene["size"] * laps.round()


def clearance(scene: Scene, points: Array) -> Array:
    """From each point to the nearest wall or obstacle: negative inside one, and infinite if there is none."""
    half = scene["size"] / 2
    from_centre = points - complex(half, half)
    if not scene["walls"]:
        nearest = np.full(points.shape, np.inf)
    elif scene.get("shape") == "round":
        nearest = half - abs(from_centre)
    else:
        nearest = half - np.maximum(abs(from_centre.real), abs(from_centre.imag))
    for x, y, radius in scene.get("discs", ()):
        nearest = np.minimum(nearest, abs(shortest(scene, points - complex(x, y))) - radius)
    for from_x, from_y, to_x, to_y in scene.get("segments", ()):
        reach = complex(to_x - from_x, to_y - from_y) / 2
        from_middle = shortest(scene, points - complex(from_x, from_y) - reach)
        nearest = np.minimum(nearest, abs(from_middle - reach * (from_middle / reach).real.clip(-1, 1)))
    return nearest


def has_walls(scene: Scene) -> bool:
    """Whether there is anything to pin a prey against."""
    return bool(scene["walls"] or scene.get("discs") or scene.get("segments"))
