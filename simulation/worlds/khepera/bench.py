"""A simulated robot that takes infrared samples as a real one does: turning on the spot beside a wall or a robot."""

import math

import numpy as np

from simulation.core.arrays import Array
from simulation.lanes import LANES, kernel, lane_table
from simulation.worlds.khepera.network import SENSORS
from simulation.worlds.khepera.sensors import sense
from simulation.worlds.khepera.settings import KheperaSettings
from simulation.worlds.khepera.state import Physics, new_obstacles, physics_of, row_types

_BODY_MM = 55.0
_MIDDLE_MM = 50_000.0  # so far from the walls that none is in sight
_CONDITIONS = {"predators": 0, "noise_mm": 0.0, "body_mm": _BODY_MM, "arena_mm": 2 * _MIDDLE_MM}


class Bench:
    """Each lane has the robot at one of the gaps and bearings. The "wall" or "robot" is on its -x side."""

    def __init__(self, thing: str, gaps_mm: Array, bearings: Array) -> None:
        self._shape = (len(gaps_mm), len(bearings), SENSORS)
        batches = math.ceil(len(gaps_mm) * len(bearings) / LANES)
        gap_mm, bearing = (
            np.resize(grid, (batches, LANES))
            for grid in np.meshgrid(gaps_mm, np.radians(bearings), indexing="ij")
        )
        self._pairs = lane_table(row_types(KheperaSettings().controller).whole, 2 * batches).reshape(
            batches, 2
        )
        self._pairs["x"] = self._pairs["y"] = _MIDDLE_MM
        robot = self._pairs[:, 0]
        robot["cos"], robot["sin"] = -np.cos(bearing), np.sin(bearing)
        if thing == "wall":
            robot["x"] = _BODY_MM / 2 + gap_mm
        else:
            robot["x"], robot["near"] = _MIDDLE_MM + _BODY_MM + gap_mm, 1 << 1

    def readings(self, settings: KheperaSettings) -> Array:
        """[gaps, bearings, sensors], without noise."""
        _sense_each(self._pairs, new_obstacles(settings), physics_of(settings.model_copy(update=_CONDITIONS)))
        by_lane = self._pairs["inputs"][:, 0, :SENSORS].swapaxes(1, 2)
        return by_lane.ravel()[: math.prod(self._shape)].reshape(self._shape)


@kernel
def _sense_each(pairs: Array, obstacles: Array, physics: Physics) -> None:
    for robots in pairs:
        sense(robots, obstacles, physics, 0)
