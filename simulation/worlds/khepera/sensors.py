"""Infrared and light readings, each from 0 to 1.

    infrared = (reach − gap − falloff·(1 − cos a)) / ramp
    light    = cos a · (1 − distance / range)

`a` is the angle between the sensor and the thing, and `gap` runs from surface to surface. No term counts below
0. Readings of several things add up, to at most 1.
"""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, any_lane, inline, kernel, row, sqrt, where
from simulation.lanes.geometry import seen_from, squared
from simulation.lanes.randomness import random_point
from simulation.worlds.khepera.neighbours import next_neighbour
from simulation.worlds.khepera.settings import SENSORS
from simulation.worlds.khepera.state import Physics, Robot

# Keeps a direction finite when noise puts a sensing position on another robot's centre.
_TINY_MM2 = 1e-6


@kernel
def sense(robots: Array, physics: Physics, cycle: int) -> None:
    """Fill every robot's inputs."""
    for index in range(len(robots)):
        robot = row(robots, index)
        noise_x, noise_y = random_point(robot, cycle)
        x, y = robot.x + noise_x * physics.noise_mm, robot.y + noise_y * physics.noise_mm
        _sense_walls(robot, physics, x, y)
        _sense_robots(robots, robot, physics, x, y)
        if index < physics.predators:
            _sense_light(robots, index, physics, x, y)


@inline
def _facing(physics: Physics, sensor: int, ahead: Lanes, left: Lanes) -> Lanes:
    """cos a, times the length of a vector in the robot's frame."""
    return ahead * physics.sensor_cos[sensor] + left * physics.sensor_sin[sensor]


@inline
def _nearer_wall(physics: Physics, place: Lanes) -> tuple[Lanes, Lanes]:
    """Along one axis: the infrared slope, signed by the wall's side, and the reading lost to the gap."""
    beyond = physics.arena_mm - place
    gap_mm = min(place, beyond) - physics.radius_mm
    return where(beyond < place, physics.wall_slope, -physics.wall_slope), gap_mm * physics.wall_per_mm


@inline
def _sense_walls(robot: Robot, physics: Physics, x: Lanes, y: Lanes) -> None:
    slope_x, lost_x = _nearer_wall(physics, x)
    slope_y, lost_y = _nearer_wall(physics, y)
    ahead_x, left_x = slope_x * robot.cos, -slope_x * robot.sin
    ahead_y, left_y = slope_y * robot.sin, slope_y * robot.cos
    for sensor in range(SENSORS):
        from_x = physics.wall_base[sensor] - lost_x + _facing(physics, sensor, ahead_x, left_x)
        from_y = physics.wall_base[sensor] - lost_y + _facing(physics, sensor, ahead_y, left_y)
        robot.inputs[sensor] = max(from_x, 0) + max(from_y, 0)


@inline
def _sense_robots(robots: Array, robot: Robot, physics: Physics, x: Lanes, y: Lanes) -> None:
    waiting = robot.near
    while any_lane(waiting != 0):
        other_x, other_y, waiting = next_neighbour(robots, waiting)
        ahead, left = seen_from(robot, other_x - x, other_y - y)
        distance_mm = sqrt(squared(other_x - x, other_y - y) + _TINY_MM2)
        slope, lost = (
            physics.robot_slope / distance_mm,
            (distance_mm - physics.body_mm) * physics.robot_per_mm,
        )
        for sensor in range(SENSORS):
            reading = (
                physics.robot_base[sensor] - lost + _facing(physics, sensor, ahead * slope, left * slope)
            )
            robot.inputs[sensor] += max(reading, 0)
    for sensor in range(SENSORS):
        robot.inputs[sensor] = min(robot.inputs[sensor], 1)


@inline
def _sense_light(robots: Array, index: int, physics: Physics, x: Lanes, y: Lanes) -> None:
    robot = row(robots, index)
    for sensor in range(SENSORS):
        robot.inputs[SENSORS + sensor] = 0
    for lit in range(physics.predators, len(robots)):
        to_x, to_y = row(robots, lit).x - x, row(robots, lit).y - y
        # (1 - distance / range) / distance, as the vector below is `distance` long
        strength = max(1 / sqrt(squared(to_x, to_y) + _TINY_MM2) - physics.light_per_mm, 0)
        if physics.shadows:
            strength = where(_is_shaded(robots, index, physics, x, y, to_x, to_y), 0, strength)
        ahead, left = seen_from(robot, to_x, to_y)
        for sensor in range(SENSORS):
            reading = max(_facing(physics, sensor, ahead * strength, left * strength), 0)
            robot.inputs[SENSORS + sensor] = min(robot.inputs[SENSORS + sensor] + reading, 1)


@inline
def _is_shaded(
    robots: Array, index: int, physics: Physics, x: Lanes, y: Lanes, to_x: Lanes, to_y: Lanes
) -> Lanes:
    """Whether another predator's body crosses the line of sight from (x, y) along `to`."""
    length2 = squared(to_x, to_y)
    shaded = False
    for mate in range(physics.predators):
        if mate != index:
            mate_x, mate_y = row(robots, mate).x - x, row(robots, mate).y - y
            along, aside = mate_x * to_x + mate_y * to_y, mate_x * to_y - mate_y * to_x
            on_line = aside * aside < physics.radius_mm * physics.radius_mm * length2
            shaded |= on_line & (along > 0) & (along < length2)
    return shaded
