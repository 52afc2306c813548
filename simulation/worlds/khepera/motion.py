"""Placing the robots, moving them, and deciding when a prey is held."""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, any_lane, inline, kernel, row, where
from simulation.lanes.geometry import clip, squared, turn
from simulation.lanes.randomness import PLACE_DRAWS, random_heading, random_point, seed
from simulation.worlds.khepera.neighbours import find_neighbours, next_neighbour
from simulation.worlds.khepera.state import Physics, Robot


@kernel
def reset(robots: Array, physics: Physics, stream_key: int) -> None:
    """Start the episode that each lane names. Prey are placed first, so no team size changes their start."""
    for index in range(len(robots) - 1, -1, -1):
        robot = row(robots, index)
        seed(robot, stream_key)
        _place(robots, index, physics)
        robot.cos, robot.sin = random_heading(robot)
        robot.anchor_x, robot.anchor_y = robot.x, robot.y
        robot.held = robot.held_cycles = robot.confined_cycles = 0
    find_neighbours(robots, physics)


@kernel
def step(robots: Array, physics: Physics) -> None:
    """One cycle: each robot in turn moves as its wheels say."""
    for index in range(physics.predators):
        _drive(robots, index, physics, physics.step_mm)
    for index in range(physics.predators, len(robots)):
        prey = row(robots, index)
        from_x, from_y = prey.x, prey.y
        _drive(robots, index, physics, physics.prey_step_mm)
        _judge(prey, physics, squared(prey.x - from_x, prey.y - from_y))
    find_neighbours(robots, physics)


@inline
def _place(robots: Array, index: int, physics: Physics) -> None:
    """Draw places until one is clear of the robots after this one, which are placed already."""
    robot, middle_mm = row(robots, index), physics.arena_mm / 2
    draw, unplaced = PLACE_DRAWS, True
    while any_lane(unplaced):
        x, y = random_point(robot, draw)
        robot.x = where(unplaced, _inside(physics, middle_mm + x * (middle_mm - physics.radius_mm)), robot.x)
        robot.y = where(unplaced, _inside(physics, middle_mm + y * (middle_mm - physics.radius_mm)), robot.y)
        draw, unplaced = draw - 1, _is_blocked(robots, index, physics, robot.x, robot.y, index + 1)


@inline
def _inside(physics: Physics, place: Lanes) -> Lanes:
    return clip(place, physics.radius_mm, physics.arena_mm - physics.radius_mm)


@inline
def _overlap(physics: Physics, x: Lanes, y: Lanes, other_x: Lanes, other_y: Lanes) -> Lanes:
    return squared(other_x - x, other_y - y) < physics.body_mm * physics.body_mm


@inline
def _drive(robots: Array, index: int, physics: Physics, top_step_mm: float) -> None:
    """A robot always turns. It slides along whatever it runs into, and stays put if it still cannot fit."""
    robot = row(robots, index)
    left, right = robot.wheels[0], robot.wheels[1]
    half = (right - left) * (top_step_mm / physics.axle_mm / 2)  # of the turn, in radians: at most 0.5
    half2 = half * half
    half_cos, half_sin = (
        1 + half2 * (half2 * (1 / 24) - 1 / 2),
        half + half * half2 * (half2 * (1 / 120) - 1 / 6),
    )
    way_x, way_y = turn(robot, half_cos, half_sin)
    advance_mm = (left + right) * (top_step_mm / 2)
    move_x, move_y = _slide(robots, robot, physics, way_x * advance_mm, way_y * advance_mm)
    x, y = _inside(physics, robot.x + move_x), _inside(physics, robot.y + move_y)
    blocked = _is_blocked(robots, index, physics, x, y, 0)
    robot.x, robot.y = where(blocked, robot.x, x), where(blocked, robot.y, y)


@inline
def _slide(
    robots: Array, robot: Robot, physics: Physics, move_x: Lanes, move_y: Lanes
) -> tuple[Lanes, Lanes]:
    """A move without the parts of it that point into the robots that it would hit."""
    waiting = robot.near
    while any_lane(waiting != 0):
        other_x, other_y, waiting = next_neighbour(robots, waiting)
        hits = _overlap(physics, robot.x + move_x, robot.y + move_y, other_x, other_y)
        to_x, to_y = other_x - robot.x, other_y - robot.y
        into = (move_x * to_x + move_y * to_y) / squared(to_x, to_y)
        move_x, move_y = where(hits, move_x - into * to_x, move_x), where(hits, move_y - into * to_y, move_y)
    return move_x, move_y


@inline
def _is_blocked(robots: Array, index: int, physics: Physics, x: Lanes, y: Lanes, first: int) -> Lanes:
    """Whether this robot, at (x, y), would overlap any other from the `first` on."""
    blocked = False
    for other in range(first, len(robots)):
        if other != index:
            blocked |= _overlap(physics, x, y, row(robots, other).x, row(robots, other).y)
    return blocked


@inline
def _judge(prey: Robot, physics: Physics, moved_mm2: Lanes) -> None:
    """A prey is held once it has stayed within a body radius of its anchor, which follows it when it leaves."""
    left = squared(prey.x - prey.anchor_x, prey.y - prey.anchor_y) > physics.radius_mm * physics.radius_mm
    prey.anchor_x, prey.anchor_y = where(left, prey.x, prey.anchor_x), where(left, prey.y, prey.anchor_y)
    prey.confined_cycles = where(left, 0, prey.confined_cycles + 1)
    if physics.zero_speed_rule:
        prey.held = where(moved_mm2 <= physics.still_mm * physics.still_mm, 1, 0)
    else:
        prey.held = where(prey.confined_cycles >= physics.hold_cycles, 1, 0)
    prey.held_cycles += prey.held
