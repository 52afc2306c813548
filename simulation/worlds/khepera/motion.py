"""Placing the robots, moving them, and deciding when a prey is held."""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, any_lane, inline, kernel, row, where
from simulation.lanes.geometry import squared, turn
from simulation.lanes.randomness import PLACE_DRAWS, random_heading, random_point, seed
from simulation.worlds.khepera.arena import confined, shortest, wall_distance
from simulation.worlds.khepera.neighbours import find_neighbours, next_neighbour
from simulation.worlds.khepera.obstacles import obstacles_within, scatter, to_obstacle
from simulation.worlds.khepera.state import Physics, Robot


@kernel
def reset(robots: Array, obstacles: Array, physics: Physics, stream_key: int) -> None:
    """Start the episode that each lane names. Prey are placed first, so no team size changes their start."""
    if physics.obstructed:
        scatter(obstacles, physics, stream_key, row(robots, 0).episode)
    for index in range(len(robots) - 1, -1, -1):
        robot = row(robots, index)
        seed(robot, stream_key)
        _place(robots, index, obstacles, physics)
        robot.cos, robot.sin = random_heading(robot)
        robot.anchor_x, robot.anchor_y = robot.x, robot.y
        robot.held = robot.held_cycles = robot.confined_cycles = 0
        if physics.hidden:
            for unit in range(physics.hidden):
                robot.inputs[physics.senses + unit] = 0
        if physics.signals:
            for signal in range(physics.signals):
                robot.signals[signal] = 0
    find_neighbours(robots, obstacles, physics)


@kernel
def step(robots: Array, obstacles: Array, physics: Physics) -> None:
    """One cycle: each robot in turn moves as its wheels say."""
    for index in range(len(robots)):
        robot = row(robots, index)
        from_x, from_y = robot.x, robot.y
        _drive(robots, index, obstacles, physics)
        if index >= physics.predators:
            _judge(robot, physics, from_x, from_y)
    find_neighbours(robots, obstacles, physics)


@inline
def _place(robots: Array, index: int, obstacles: Array, physics: Physics) -> None:
    """Draw places until one is clear of obstacles and of the robots after this one, which are placed already.

    The settings are refused unless some of the floor is sure to be free, so this ends.
    """
    robot, middle_mm = row(robots, index), physics.arena_mm / 2
    spread_mm = middle_mm if physics.wrapped else middle_mm - physics.radius_mm
    draw, unplaced = PLACE_DRAWS, True
    while any_lane(unplaced):
        x, y = random_point(robot, draw)
        x, y = middle_mm + x * spread_mm, middle_mm + y * spread_mm
        if not physics.round:  # where this would crowd the wall with all that fall beyond it
            x, y = confined(physics, x, y)
        robot.x, robot.y = where(unplaced, x, robot.x), where(unplaced, y, robot.y)
        draw, unplaced = draw - 1, _is_blocked(robots, index, obstacles, physics, robot.x, robot.y, index + 1)
        if physics.round:
            unplaced |= wall_distance(physics, robot.x, robot.y) < physics.radius_mm


@inline
def _overlap(physics: Physics, x: Lanes, y: Lanes, other_x: Lanes, other_y: Lanes) -> Lanes:
    to_x, to_y = shortest(physics, other_x - x, other_y - y)
    return squared(to_x, to_y) < physics.body_mm * physics.body_mm


@inline
def _drive(robots: Array, index: int, obstacles: Array, physics: Physics) -> None:
    """A robot always turns. It slides along whatever it runs into, and stays put if it still cannot fit."""
    robot, top_step_mm = row(robots, index), physics.steps_mm[index]
    left, right = robot.wheels[0], robot.wheels[1]
    half = (right - left) * (top_step_mm / physics.axle_mm / 2)  # of the turn, in radians: at most 0.5
    half2 = half * half
    half_cos, half_sin = (
        1 + half2 * (half2 * (1 / 24) - 1 / 2),
        half + half * half2 * (half2 * (1 / 120) - 1 / 6),
    )
    way_x, way_y = turn(robot, half_cos, half_sin)
    advance_mm = (left + right) * (top_step_mm / 2)
    move_x, move_y = _slide_past_robots(robots, robot, physics, way_x * advance_mm, way_y * advance_mm)
    if physics.obstructed:
        move_x, move_y = _slide_past_obstacles(obstacles, robot, physics, move_x, move_y)
    x, y = confined(physics, robot.x + move_x, robot.y + move_y)
    blocked = _is_blocked(robots, index, obstacles, physics, x, y, 0)
    robot.x, robot.y = where(blocked, robot.x, x), where(blocked, robot.y, y)


@inline
def _slide_past_robots(
    robots: Array, robot: Robot, physics: Physics, move_x: Lanes, move_y: Lanes
) -> tuple[Lanes, Lanes]:
    waiting = robot.near
    while any_lane(waiting != 0):
        other_x, other_y, waiting = next_neighbour(robots, waiting)
        hits = _overlap(physics, robot.x + move_x, robot.y + move_y, other_x, other_y)
        to_x, to_y = shortest(physics, other_x - robot.x, other_y - robot.y)
        move_x, move_y = _slid(hits, move_x, move_y, to_x, to_y)
    return move_x, move_y


@inline
def _slide_past_obstacles(
    obstacles: Array, robot: Robot, physics: Physics, move_x: Lanes, move_y: Lanes
) -> tuple[Lanes, Lanes]:
    for index in range(len(obstacles)):
        if any_lane(robot.near_obstacles & 1 << index != 0):
            after_x, after_y = to_obstacle(obstacles, index, physics, robot.x + move_x, robot.y + move_y)
            touch_mm = row(obstacles, index).radius + physics.radius_mm
            hits = squared(after_x, after_y) < touch_mm * touch_mm
            to_x, to_y = to_obstacle(obstacles, index, physics, robot.x, robot.y)
            move_x, move_y = _slid(hits, move_x, move_y, to_x, to_y)
    return move_x, move_y


@inline
def _slid(hits: Lanes, move_x: Lanes, move_y: Lanes, to_x: Lanes, to_y: Lanes) -> tuple[Lanes, Lanes]:
    """A move, without its part toward the thing at `to` where it hits that."""
    into = (move_x * to_x + move_y * to_y) / squared(to_x, to_y)
    return where(hits, move_x - into * to_x, move_x), where(hits, move_y - into * to_y, move_y)


@inline
def _is_blocked(
    robots: Array, index: int, obstacles: Array, physics: Physics, x: Lanes, y: Lanes, first: int
) -> Lanes:
    """Whether this robot, at (x, y), would overlap an obstacle or any other robot from the `first` on."""
    blocked = False
    for other in range(first, len(robots)):
        if other != index:
            blocked |= _overlap(physics, x, y, row(robots, other).x, row(robots, other).y)
    if physics.obstructed:
        blocked |= obstacles_within(obstacles, physics, x, y, physics.radius_mm) != 0
    return blocked


@inline
def _judge(prey: Robot, physics: Physics, from_x: Lanes, from_y: Lanes) -> None:
    """A prey is held once it has stayed within a body radius of its anchor, which follows it when it leaves."""
    away_x, away_y = shortest(physics, prey.x - prey.anchor_x, prey.y - prey.anchor_y)
    left = squared(away_x, away_y) > physics.radius_mm * physics.radius_mm
    prey.anchor_x, prey.anchor_y = where(left, prey.x, prey.anchor_x), where(left, prey.y, prey.anchor_y)
    prey.confined_cycles = where(left, 0, prey.confined_cycles + 1)
    if physics.zero_speed_rule:
        moved_x, moved_y = shortest(physics, prey.x - from_x, prey.y - from_y)
        prey.held = where(squared(moved_x, moved_y) <= physics.still_mm * physics.still_mm, 1, 0)
    else:
        held = prey.confined_cycles >= physics.hold_cycles
        if physics.obstructed:  # obstacles alone can trap a prey, which is no predator's doing
            held &= prey.near & (1 << physics.predators) - 1 != 0
        prey.held = where(held, 1, 0)
    prey.held_cycles += prey.held
