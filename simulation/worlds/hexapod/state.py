"""What the hexapod kernel works on: a table of robots, the prey last, and the constants of their physics."""

from functools import lru_cache
from typing import Any

import numpy as np

from simulation.core.arrays import Array
from simulation.lanes import Constants, LaneField, Lanes, inline, lane_type, lookup
from simulation.worlds.hexapod.objective import HexapodObjective
from simulation.worlds.hexapod.settings import GAITS, MAX_CYCLE_GENES, MAX_PREDATORS, Gaits, HexapodSettings

Robot = Any  # a row of lanes
Physics = Any  # Constants

# A recording keeps the start of each row, so the order matters.
_SEEN = [
    ("x", "f4"),
    ("y", "f4"),
    ("cos", "f4"),
    ("sin", "f4"),
    ("gait", "i4"),
    ("alert", "i4"),  # a predator has seen the prey; the prey sees a predator
    ("out", "i4"),
    ("caught", "i4"),
    ("instruction", "i4"),  # a predator's present gene, as `write_programs` encodes it
    ("steps", "i4"),
    ("score", "f4"),  # 0 until the episode ends
]
_REST: list[LaneField] = [
    ("repeats_done", "i4"),
    ("next_gene", "i4"),
    ("home", "f4", 4),  # the starting pose: x, y, cos, sin
    ("threat_x", "f4"),  # from the prey to its nearest predator
    ("threat_y", "f4"),
    ("moves", "i4"),  # robot-steps so far, not counting robots that are out
    ("job", "i4"),  # where the lane's result belongs
    ("episode", "i4"),
    ("identity", "i4"),  # stays with a robot when others are added or removed, and so does its start
    ("key", "i4", 2),
    ("tallies", "f4", len(HexapodObjective.counted())),  # the prey keeps the episode's
    ("program", "i4", 2 * MAX_CYCLE_GENES),
]
SEEN = lane_type(_SEEN)
ROBOT = lane_type([*_SEEN, *_REST])


def physics_of(settings: HexapodSettings, scripted: bool) -> Physics:
    tables = settings.gait_tables
    by_robot = [_gait_constants(gaits) for gaits in tables + tables[-1:] * (MAX_PREDATORS + 1 - len(tables))]
    return Constants(
        {},
        steps=settings.steps,
        field=settings.field,
        sight=settings.sight,
        capture_distance=settings.capture_distance,
        closest_capture=settings.closest_capture,
        feeding_draws=round(settings.feeding * 2**24),
        fresh_starts=settings.starts == "fresh",
        cycle_genes=settings.cycle_genes,
        scripted=scripted,
        **{name: [robot[name] for robot in by_robot] for name in by_robot[0]},
    )


@inline
def stride_of(robot: Robot, index: int, physics: Physics) -> Lanes:
    return lookup(physics.stride, index, robot.gait)


@lru_cache(64)
def _gait_constants(gaits: Gaits) -> dict[str, Array]:
    turns, strides = np.array([(0, 0), *gaits], float).T
    edges, by_bearing = _gaits_by_bearing(turns, strides)
    return {
        "half_cos": _rounded(np.cos(np.radians(turns / 2))),
        "half_sin": _rounded(np.sin(np.radians(turns / 2))),
        "stride": strides,
        "bearing_edges": edges,
        "bearing_gaits": by_bearing,
    }


def _rounded(values: Array) -> Array:
    """The last bits of a cosine differ between CPUs."""
    return values.round(7)


def _gaits_by_bearing(turns: Array, strides: Array) -> tuple[Array, Array]:
    """Which moving gait turns closest to a bearing: gaits[k] serves the bearings just above edges[k].

    Of gaits with the same turn, the longest stride serves. Bearings are as `closest_gait` measures them.
    """
    moving = [gait for gait in range(1, GAITS) if strides[gait] > 0] or [0]
    by_turn = {turns[gait]: gait for gait in sorted(moving, key=lambda gait: strides[gait])}
    circle = sorted((turn + lap, gait) for turn, gait in by_turn.items() for lap in (-360, 0, 360))
    angles, gaits = np.array(circle).T
    middles = (angles[:-1] + angles[1:]) / 2
    first = int(np.searchsorted(middles, -180, "right"))
    inside = np.radians(middles[first:][middles[first:] < 180])
    cos, sin = np.cos(inside), np.sin(inside)
    edges = _rounded(np.copysign(1 - cos / (abs(cos) + abs(sin)), sin))
    padding = GAITS - 1 - len(edges)
    return (
        np.concatenate([[-np.inf], edges, [np.inf] * padding]),
        np.pad(gaits[first : first + len(edges) + 1], (0, padding)).astype(int),
    )
