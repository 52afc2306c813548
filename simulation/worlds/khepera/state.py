"""What the Khepera kernel works on: tables of robots and of obstacles, and the constants of their physics."""

from functools import cache
from typing import Any, NamedTuple

import numpy as np

from simulation.core.arrays import Array
from simulation.lanes import Constants, LaneField, lane_table, lane_type
from simulation.worlds.khepera.network import KheperaController
from simulation.worlds.khepera.objective import OPEN_BODIES, KheperaObjective
from simulation.worlds.khepera.settings import MAX_ROBOTS, KheperaSettings

Robot = Any  # a row of lanes
Obstacle = Any  # likewise
Physics = Any  # Constants

# What `randomness.seed` needs. An identity stays with a thing when others are added or removed, and so does its start.
_SEEDED: list[LaneField] = [("episode", "i4"), ("identity", "i4"), ("key", "i4", 2)]
_FIRST_DISC_IDENTITY = 1000
# A wall runs from its middle (x, y) by `reach` in both directions, and has no radius.
_OBSTACLE = lane_type(
    [*((name, "f4") for name in ("x", "y", "radius", "reach_x", "reach_y", "per_reach2")), *_SEEDED]
)


class RowTypes(NamedTuple):
    """A recording keeps the start of each robot's row: its pose, or also what goes on in it."""

    pose: np.dtype
    detail: np.dtype
    whole: np.dtype


@cache
def row_types(network: KheperaController) -> RowTypes:
    pose: list[LaneField] = [
        *((name, "f4") for name in ("x", "y", "cos", "sin")),
        ("held", "i4"),
        ("signals", "f4", network.signals),
    ]
    mind: list[LaneField] = [
        ("wheels", "f4", 2),
        ("inputs", "f4", network.inputs),
        ("weights", "f4", network.wheel_genes),
    ]
    rest: list[LaneField] = [
        ("unit_weights", "f4", network.genes - network.wheel_genes),  # of the signals and the hidden units
        ("next_hidden", "f4", network.hidden),
        ("near", "i4"),  # one bit for each other robot that is close enough to sense or touch
        ("near_obstacles", "i4"),
        ("anchor_x", "f4"),
        ("anchor_y", "f4"),
        ("confined_cycles", "i4"),
        ("held_cycles", "i4"),
        *_SEEDED,
        ("teacher", "f4", network.wheel_genes),
        ("last_x", "f4"),
        ("last_y", "f4"),
        ("tallies", "f4", len(KheperaObjective.counted())),  # the last robot keeps the episode's
    ]
    return RowTypes(lane_type(pose), lane_type([*pose, *mind]), lane_type([*pose, *mind, *rest]))


def new_obstacles(settings: KheperaSettings) -> Array:
    obstacles = lane_table(_OBSTACLE, settings.obstacle_count)
    if len(obstacles):
        walls = [
            (
                (x + to_x) / 2,
                (y + to_y) / 2,
                0,
                (to_x - x) / 2,
                (to_y - y) / 2,
                4 / ((to_x - x) ** 2 + (to_y - y) ** 2),
            )
            for x, y, to_x, to_y in settings.walls
        ]
        scattered = [(0, 0, radius) for radius in settings.scattered_radii]
        shapes = np.array([*walls, *((*disc, 0, 0, 0) for disc in (*settings.obstacles, *scattered))])
        for name, column in zip(_OBSTACLE.names or (), shapes.T, strict=False):
            obstacles[name] = column[:, None]
        obstacles["identity"][len(obstacles) - len(scattered) :].T[:] = _FIRST_DISC_IDENTITY + np.arange(
            len(scattered)
        )
    return obstacles


def physics_of(settings: KheperaSettings) -> Physics:
    radians = np.radians(settings.sensor_angles)
    # Rounded, because the last bits of a cosine differ between CPUs.
    sensor_cos, sensor_sin = np.cos(radians).round(6), np.sin(radians).round(6)
    steps_mm, network = settings.steps_mm, settings.controller

    def infrared(
        thing: str, reach_mm: tuple[float, ...], falloff_mm: float, ramp_mm: float
    ) -> dict[str, Any]:
        """(reach - gap - falloff·(1 - cos a)) / ramp, as base + slope·cos a - gap·per_mm."""
        return {
            f"{thing}_base": (np.array(reach_mm) - falloff_mm) / ramp_mm,
            f"{thing}_slope": falloff_mm / ramp_mm,
            f"{thing}_per_mm": 1 / ramp_mm,
        }

    spec = {
        "round": settings.arena == "round",
        "wrapped": settings.arena == "wrapped",
        "obstructed": settings.obstacle_count > 0,
        **{
            name: getattr(network, name)
            for name in ("sees_mates", "signals", "hidden", "first_heard", "senses", "inputs", "hidden_reads")
        },
        "wheel_genes": network.wheel_genes,
        "signal_genes": network.signal_genes,
        "genes": network.genes,
    }
    middle_mm = settings.arena_mm / 2
    return Constants(
        spec,
        predators=settings.predators,
        cycles=settings.cycles,
        arena_mm=settings.arena_mm,
        middle_mm=middle_mm,
        body_mm=settings.body_mm,
        radius_mm=settings.body_mm / 2,
        near_mm=settings.body_mm + settings.notice_mm(settings.robot_reach_mm),
        near_obstacle_mm=settings.body_mm / 2
        + settings.notice_mm(settings.robot_reach_mm + settings.wall_reach_mm),
        open_mm=OPEN_BODIES * settings.body_mm,
        walls=len(settings.walls),
        scattered=settings.scattered_obstacles,
        scatter_mm=middle_mm - (0 if spec["wrapped"] else settings.scattered_radius_mm),
        axle_mm=settings.axle_mm,
        steps_mm=np.pad(steps_mm, (0, MAX_ROBOTS - len(steps_mm))),
        noise_mm=settings.noise_mm,
        sensor_cos=sensor_cos,
        sensor_sin=sensor_sin,
        **infrared("wall", settings.wall_reach_mm, settings.wall_falloff_mm, settings.wall_ramp_mm),
        **infrared("robot", settings.robot_reach_mm, settings.robot_falloff_mm, settings.robot_ramp_mm),
        light_per_mm=1 / (settings.light_range * settings.arena_mm),
        shadows=settings.shadows,
        learning=settings.learning,
        learning_rate=settings.learning_rate,
        zero_speed_rule=settings.hold_rule == "zero_speed",
        hold_cycles=settings.cycles_to_hold,
        still_mm=settings.still_speed * steps_mm[-1],
    )
