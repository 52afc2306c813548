"""What the Khepera kernel works on: a table of robots, and the constants of their physics."""

from typing import Any

import numpy as np

from simulation.lanes import LaneField, constants, lane_type
from simulation.worlds.khepera.settings import PREDATOR_GENES, SENSORS, KheperaSettings

Robot = Any  # a row of lanes
Physics = Any  # a record of constants

# Inputs are the infrared readings and then, for predators, the light readings.
INPUTS = 2 * SENSORS

# A recording keeps the start of each row, so the order matters.
_POSE = [("x", "f4"), ("y", "f4"), ("cos", "f4"), ("sin", "f4"), ("held", "i4")]
_MIND = [("wheels", "f4", 2), ("inputs", "f4", INPUTS), ("weights", "f4", PREDATOR_GENES)]
_REST: list[LaneField] = [
    ("teacher", "f4", PREDATOR_GENES),
    ("near", "i4"),  # one bit for each other robot that is close enough to sense or touch
    ("anchor_x", "f4"),
    ("anchor_y", "f4"),
    ("confined_cycles", "i4"),
    ("held_cycles", "i4"),
    ("tally", "f4", 4),  # what a prey has earned on a course
    ("episode", "i4"),
    ("identity", "i4"),  # stays with a robot when others are added or removed, and so does its start
    ("key", "i4", 2),
]
POSE = lane_type(_POSE)
DETAIL = lane_type([*_POSE, *_MIND])
ROBOT = lane_type([*_POSE, *_MIND, *_REST])


def physics_of(settings: KheperaSettings) -> Physics:
    radians = np.radians(settings.sensor_angles)
    # Rounded, because the last bits of a cosine differ between CPUs.
    sensor_cos, sensor_sin = np.cos(radians).round(6), np.sin(radians).round(6)
    step_mm = settings.speed_mm_s * settings.cycle_s
    prey_step_mm = step_mm * settings.prey_speed

    def infrared(
        thing: str, reach_mm: tuple[float, ...], falloff_mm: float, ramp_mm: float
    ) -> dict[str, Any]:
        """(reach - gap - falloff·(1 - cos a)) / ramp, as base + slope·cos a - gap·per_mm."""
        return {
            f"{thing}_base": (np.array(reach_mm) - falloff_mm) / ramp_mm,
            f"{thing}_slope": falloff_mm / ramp_mm,
            f"{thing}_per_mm": 1 / ramp_mm,
        }

    sensed_mm = max(settings.robot_reach_mm) + 1.5 * settings.noise_mm
    touched_mm = 2 * max(step_mm, prey_step_mm)
    return constants(
        predators=settings.predators,
        cycles=settings.cycles,
        arena_mm=settings.arena_mm,
        body_mm=settings.body_mm,
        radius_mm=settings.body_mm / 2,
        near_mm=settings.body_mm + max(sensed_mm, touched_mm) + 1,
        axle_mm=settings.axle_mm,
        step_mm=step_mm,
        prey_step_mm=prey_step_mm,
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
        still_mm=settings.still_speed * prey_step_mm,
    )
