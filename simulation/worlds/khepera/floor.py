"""Whether an arena's obstacles make sense, and leave room to place every robot."""

import json
import math
from functools import lru_cache

import numpy as np

from simulation.core.scene import Scene, clearance
from simulation.core.settings import ConfigError

MAX_OBSTACLES = 32  # a robot notes those that are near it in one int32
# Places are drawn at random until one is free, which is sure to end soon while this much of the floor is.
_FREE_SHARE = 0.05
_GRID = 128


def check_obstacles(scene: Scene) -> None:
    size = scene["size"]
    # Beyond this, one thing in a wrapped arena could cross a line of sight twice.
    widest = size / 2 if scene["shape"] == "wrapped" else size
    for number, (x, y, radius) in enumerate(scene["discs"], 1):
        _check_inside(scene, "obstacles", number, [(x, y)])
        if not 1 <= radius <= widest / 2:
            raise _mistake(
                "obstacles", number, f"must have a radius from 1 to {widest / 2:g} mm, not {radius:g}"
            )
    for number, (x, y, to_x, to_y) in enumerate(scene["segments"], 1):
        _check_inside(scene, "walls", number, [(x, y), (to_x, to_y)])
        if math.dist((x, y), (to_x, to_y)) < 1:
            raise _mistake("walls", number, "must be at least 1 mm long")
        if max(abs(to_x - x), abs(to_y - y)) > widest:
            raise _mistake("walls", number, "may span at most half of a wrapped arena. Make it two walls")


def check_room(scene: Scene, robots: int, scattered: int, scattered_radius: float) -> None:
    """Counts on the worst: each scattered disc and each placed robot rules out a patch of its own."""
    radius, size = scene["radius"], scene["size"]
    free = _free_area(json.dumps(scene))
    by_robots = (robots - 1) * math.pi * (2 * radius) ** 2
    by_discs = scattered * math.pi * (scattered_radius + radius) ** 2
    if free - by_robots - by_discs >= _FREE_SHARE * size**2:
        return
    if free - by_robots >= _FREE_SHARE * size**2:
        key, remedy = "scattered_obstacles", "Scatter fewer or smaller discs, or enlarge"
    elif scene["discs"] or scene["segments"]:
        key, remedy = "obstacles" if scene["discs"] else "walls", "Remove or shrink some, or enlarge"
    else:
        key, remedy = "arena_mm", "Enlarge"
    raise ConfigError(
        f"world.{key} leaves too little room to be sure of placing {robots} robots. {remedy} the arena.",
        f"world.{key}",
    )


@lru_cache(64)
def _free_area(scene_json: str) -> float:
    """Of the cells of a grid in which a robot fits anywhere. A study's conditions often share their arena."""
    scene = json.loads(scene_json)
    cell = scene["size"] / _GRID
    centres = (np.arange(_GRID) + 0.5) * cell
    fits = clearance(scene, centres + 1j * centres[:, None]) >= scene["radius"] + cell * math.sqrt(0.5)
    return float(fits.sum() * cell**2)


def _check_inside(scene: Scene, name: str, number: int, points: list[tuple[float, float]]) -> None:
    for x, y in points:
        if max(x, y) > scene["size"]:
            raise _mistake(name, number, f"must lie within 0 to {scene['size']:g} mm, not at ({x:g}, {y:g})")


def _mistake(name: str, number: int, complaint: str) -> ConfigError:
    return ConfigError(f"Row {number} of world.{name} {complaint}.", f"world.{name}")
