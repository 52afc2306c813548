"""What robots sense, each reading from 0 to 1.

    infrared   = (reach − gap − falloff·(1 − cos a)) / ramp
    light      = cos a · (1 − distance / range)
    team-mates = as light, by sensors that point ahead, behind, left and right
    signal     = a team-mate's output · (1 − distance / range)

`a` is the angle between the sensor and the thing, and `gap` runs from surface to surface. No term counts below
0. Readings of several things add up, to at most 1. Nothing is sensed that an obstacle hides from the robot's centre.
"""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, any_lane, inline, kernel, row, sqrt, where
from simulation.lanes.geometry import seen_from, squared
from simulation.lanes.randomness import random_point
from simulation.worlds.khepera.arena import FAR_MM, TINY_MM2, shortest
from simulation.worlds.khepera.neighbours import next_neighbour
from simulation.worlds.khepera.network import SENSORS
from simulation.worlds.khepera.obstacles import EVERY_OBSTACLE, is_hidden, to_obstacle
from simulation.worlds.khepera.state import Physics, Robot

_AHEAD, _BEHIND, _LEFT, _RIGHT = range(2 * SENSORS, 2 * SENSORS + 4)
# A line of sight stops just short of a wall or disc, or two that meet would hide each other there.
_JUST_SHORT = 0.99


@kernel
def sense(robots: Array, obstacles: Array, physics: Physics, cycle: int) -> None:
    """Fill every robot's senses."""
    for index in range(len(robots)):
        robot = row(robots, index)
        noise_x, noise_y = random_point(robot, cycle)
        x, y = robot.x + noise_x * physics.noise_mm, robot.y + noise_y * physics.noise_mm
        if physics.wrapped:
            for sensor in range(SENSORS):
                robot.inputs[sensor] = 0
        elif physics.round:
            _sense_round_wall(robot, obstacles, physics, x, y)
        else:
            _sense_square_walls(robot, obstacles, physics, x, y)
        if physics.obstructed:
            _sense_obstacles(robot, obstacles, physics, x, y)
        _sense_robots(robots, robot, obstacles, physics, x, y)
        if index < physics.predators:
            _sense_light(robots, index, obstacles, physics, x, y)
            if physics.sees_mates or physics.signals:
                _sense_mates(robots, index, obstacles, physics, x, y)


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
def _sense_square_walls(robot: Robot, obstacles: Array, physics: Physics, x: Lanes, y: Lanes) -> None:
    slope_x, lost_x = _nearer_wall(physics, x)
    slope_y, lost_y = _nearer_wall(physics, y)
    if physics.obstructed:
        to_x = (where(slope_x > 0, physics.arena_mm, 0.0) - robot.x) * _JUST_SHORT
        to_y = (where(slope_y > 0, physics.arena_mm, 0.0) - robot.y) * _JUST_SHORT
        among_x = where(abs(to_x) < physics.near_obstacle_mm, robot.near_obstacles, 0)
        among_y = where(abs(to_y) < physics.near_obstacle_mm, robot.near_obstacles, 0)
        lost_x = where(is_hidden(obstacles, among_x, physics, robot, to_x, 0.0), FAR_MM, lost_x)
        lost_y = where(is_hidden(obstacles, among_y, physics, robot, 0.0, to_y), FAR_MM, lost_y)
    ahead_x, left_x = slope_x * robot.cos, -slope_x * robot.sin
    ahead_y, left_y = slope_y * robot.sin, slope_y * robot.cos
    for sensor in range(SENSORS):
        from_x = physics.wall_base[sensor] - lost_x + _facing(physics, sensor, ahead_x, left_x)
        from_y = physics.wall_base[sensor] - lost_y + _facing(physics, sensor, ahead_y, left_y)
        robot.inputs[sensor] = max(from_x, 0) + max(from_y, 0)


@inline
def _sense_round_wall(robot: Robot, obstacles: Array, physics: Physics, x: Lanes, y: Lanes) -> None:
    out_x, out_y = x - physics.middle_mm, y - physics.middle_mm
    out_mm = sqrt(squared(out_x, out_y) + TINY_MM2)
    way_x, way_y, distance_mm = out_x / out_mm, out_y / out_mm, physics.middle_mm - out_mm
    if physics.obstructed:
        to_x = (physics.middle_mm + way_x * physics.middle_mm - robot.x) * _JUST_SHORT
        to_y = (physics.middle_mm + way_y * physics.middle_mm - robot.y) * _JUST_SHORT
        hidden = is_hidden(obstacles, robot.near_obstacles, physics, robot, to_x, to_y)
        distance_mm = where(hidden, FAR_MM, distance_mm)
    for sensor in range(SENSORS):
        robot.inputs[sensor] = 0
    _add_wall(robot, physics, way_x, way_y, distance_mm - physics.radius_mm)


@inline
def _sense_obstacles(robot: Robot, obstacles: Array, physics: Physics, x: Lanes, y: Lanes) -> None:
    """A wall reads as the arena's do, and a disc as a robot of its size."""
    for index in range(len(obstacles)):
        near = robot.near_obstacles & 1 << index != 0
        if any_lane(near):
            to_x, to_y = to_obstacle(obstacles, index, physics, x, y)
            per_mm = 1 / sqrt(squared(to_x, to_y) + TINY_MM2)
            way_x, way_y = to_x * per_mm, to_y * per_mm
            distance_mm = squared(to_x, to_y) * per_mm - row(obstacles, index).radius
            sight_x = (x - robot.x + way_x * distance_mm) * _JUST_SHORT
            sight_y = (y - robot.y + way_y * distance_mm) * _JUST_SHORT
            others = where(near, robot.near_obstacles ^ 1 << index, 0)
            seen = near & ~is_hidden(obstacles, others, physics, robot, sight_x, sight_y)
            gap_mm = where(seen, distance_mm - physics.radius_mm, FAR_MM)
            if index < physics.walls:
                _add_wall(robot, physics, way_x, way_y, gap_mm)
            else:
                ahead, left = seen_from(robot, way_x * physics.robot_slope, way_y * physics.robot_slope)
                _add_infrared(robot, physics, physics.robot_base, gap_mm * physics.robot_per_mm, ahead, left)


@inline
def _add_wall(robot: Robot, physics: Physics, way_x: Lanes, way_y: Lanes, gap_mm: Lanes) -> None:
    ahead, left = seen_from(robot, way_x * physics.wall_slope, way_y * physics.wall_slope)
    _add_infrared(robot, physics, physics.wall_base, gap_mm * physics.wall_per_mm, ahead, left)


@inline
def _add_infrared(
    robot: Robot, physics: Physics, base: Array, lost: Lanes, ahead: Lanes, left: Lanes
) -> None:
    for sensor in range(SENSORS):
        robot.inputs[sensor] += max(base[sensor] - lost + _facing(physics, sensor, ahead, left), 0)


@inline
def _sense_robots(
    robots: Array, robot: Robot, obstacles: Array, physics: Physics, x: Lanes, y: Lanes
) -> None:
    waiting = robot.near
    while any_lane(waiting != 0):
        other_x, other_y, waiting = next_neighbour(robots, waiting)
        to_x, to_y = shortest(physics, other_x - x, other_y - y)
        ahead, left = seen_from(robot, to_x, to_y)
        distance_mm = sqrt(squared(to_x, to_y) + TINY_MM2)
        slope, lost = (
            physics.robot_slope / distance_mm,
            (distance_mm - physics.body_mm) * physics.robot_per_mm,
        )
        if physics.obstructed:
            hidden = _is_out_of_sight(robot, obstacles, robot.near_obstacles, physics, other_x, other_y)
            lost = where(hidden, FAR_MM, lost)
        _add_infrared(robot, physics, physics.robot_base, lost, ahead * slope, left * slope)
    for sensor in range(SENSORS):
        robot.inputs[sensor] = min(robot.inputs[sensor], 1)


@inline
def _is_out_of_sight(
    robot: Robot, obstacles: Array, among: Lanes, physics: Physics, x: Lanes, y: Lanes
) -> Lanes:
    to_x, to_y = shortest(physics, x - robot.x, y - robot.y)
    return is_hidden(obstacles, among, physics, robot, to_x, to_y)


@inline
def _strength(physics: Physics, to_x: Lanes, to_y: Lanes) -> Lanes:
    """(1 − distance / range) / distance, to scale a vector that is `distance` long."""
    return max(1 / sqrt(squared(to_x, to_y) + TINY_MM2) - physics.light_per_mm, 0)


@inline
def _sense_light(robots: Array, index: int, obstacles: Array, physics: Physics, x: Lanes, y: Lanes) -> None:
    robot = row(robots, index)
    for sensor in range(SENSORS):
        robot.inputs[SENSORS + sensor] = 0
    for lit in range(physics.predators, len(robots)):
        prey = row(robots, lit)
        to_x, to_y = shortest(physics, prey.x - x, prey.y - y)
        strength = _strength(physics, to_x, to_y)
        if physics.shadows:
            strength = where(_is_shaded(robots, index, physics, x, y, to_x, to_y), 0, strength)
        if physics.obstructed:
            strength = where(
                _is_out_of_sight(robot, obstacles, EVERY_OBSTACLE, physics, prey.x, prey.y), 0, strength
            )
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
            mate_x, mate_y = shortest(physics, row(robots, mate).x - x, row(robots, mate).y - y)
            along, aside = mate_x * to_x + mate_y * to_y, mate_x * to_y - mate_y * to_x
            on_line = aside * aside < physics.radius_mm * physics.radius_mm * length2
            shaded |= on_line & (along > 0) & (along < length2)
    return shaded


@inline
def _sense_mates(robots: Array, index: int, obstacles: Array, physics: Physics, x: Lanes, y: Lanes) -> None:
    """Where the other predators are, and what they signalled in the last cycle."""
    robot = row(robots, index)
    for place in range(2 * SENSORS, physics.senses):
        robot.inputs[place] = 0
    for other in range(physics.predators):
        if other != index:
            mate = row(robots, other)
            to_x, to_y = shortest(physics, mate.x - x, mate.y - y)
            strength = _strength(physics, to_x, to_y)
            if physics.obstructed:
                strength = where(
                    _is_out_of_sight(robot, obstacles, EVERY_OBSTACLE, physics, mate.x, mate.y), 0, strength
                )
            if physics.sees_mates:
                ahead, left = seen_from(robot, to_x * strength, to_y * strength)
                robot.inputs[_AHEAD] += max(ahead, 0)
                robot.inputs[_BEHIND] += max(-ahead, 0)
                robot.inputs[_LEFT] += max(left, 0)
                robot.inputs[_RIGHT] += max(-left, 0)
            if physics.signals:
                fading = strength * sqrt(squared(to_x, to_y) + TINY_MM2)
                for signal in range(physics.signals):
                    robot.inputs[physics.first_heard + signal] += mate.signals[signal] * fading
    for place in range(2 * SENSORS, physics.senses):
        robot.inputs[place] = min(robot.inputs[place], 1)
