"""Counts the tallies that `objective.py` declares, as sums over cycles and robots."""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, inline, kernel, row, sqrt, where
from simulation.lanes.geometry import squared
from simulation.worlds.khepera.arena import shortest
from simulation.worlds.khepera.objective import KheperaObjective
from simulation.worlds.khepera.obstacles import clearance
from simulation.worlds.khepera.state import Physics, Robot

NAMES = [measure.name for measure in KheperaObjective.counted()]
_HELD_IN_OPEN, _TIME, _CLOSENESS, _CLOSENESS_IN_OPEN, _SPREAD, _ENERGY, _BUMPS, _PREY_TRAVEL = range(
    len(NAMES)
)
TALLIES = len(NAMES)
# A move that falls short by less than this has met nothing but rounding.
_BUMP_MM = 0.05


def divisors(predators: int, prey: int) -> list[int]:
    """What turns each sum over robots into a mean."""
    per_prey = (_HELD_IN_OPEN, _SPREAD, _PREY_TRAVEL)
    return [
        1 if tally == _TIME else prey if tally in per_prey else max(predators, 1) for tally in range(TALLIES)
    ]


@inline
def clear_tallies(robots: Array) -> None:
    for index in range(len(robots)):
        robot = row(robots, index)
        robot.last_x, robot.last_y = robot.x, robot.y
    for tally in range(TALLIES):
        row(robots, len(robots) - 1).tallies[tally] = 0


@kernel
def count_tallies(robots: Array, obstacles: Array, physics: Physics) -> None:
    """Add the cycle that has just ended."""
    totals = row(robots, len(robots) - 1).tallies
    in_open = held_cycles = 0  # the first has a bit for each prey
    for index in range(physics.predators, len(robots)):
        prey = row(robots, index)
        is_clear = clearance(obstacles, physics, prey.x, prey.y) > physics.open_mm
        in_open, held_cycles = where(is_clear, in_open | 1 << index, in_open), held_cycles + prey.held_cycles
        totals[_HELD_IN_OPEN] += where(is_clear & (prey.held != 0), 1.0, 0.0)
        totals[_PREY_TRAVEL] += _moved_mm(prey, physics)
        if physics.predators:
            totals[_SPREAD] += _spread(robots, prey, physics)
    totals[_TIME] += where(held_cycles == 0, 1.0, 0.0)

    for index in range(physics.predators):
        predator = row(robots, index)
        closeness = closeness_in_open = 0.0
        for other in range(physics.predators, len(robots)):
            to_x, to_y = shortest(
                physics, row(robots, other).x - predator.x, row(robots, other).y - predator.y
            )
            to_this = physics.body_mm / sqrt(squared(to_x, to_y))
            closeness = max(closeness, to_this)
            closeness_in_open = max(closeness_in_open, where(in_open & 1 << other != 0, to_this, 0))
        totals[_CLOSENESS] += closeness
        totals[_CLOSENESS_IN_OPEN] += closeness_in_open
        left, right = predator.wheels[0], predator.wheels[1]
        totals[_ENERGY] += squared(left, right) * 0.5
        wanted_mm = abs(left + right) * (physics.steps_mm[index] / 2)
        totals[_BUMPS] += where(_moved_mm(predator, physics) < wanted_mm - _BUMP_MM, 1.0, 0.0)


@inline
def _moved_mm(robot: Robot, physics: Physics) -> Lanes:
    """Since the last call."""
    x, y = shortest(physics, robot.x - robot.last_x, robot.y - robot.last_y)
    robot.last_x, robot.last_y = robot.x, robot.y
    return sqrt(squared(x, y))


@inline
def _spread(robots: Array, prey: Robot, physics: Physics) -> Lanes:
    """1 minus the length of the mean direction from a prey to the predators."""
    sum_x = sum_y = 0.0
    for index in range(physics.predators):
        to_x, to_y = shortest(physics, row(robots, index).x - prey.x, row(robots, index).y - prey.y)
        per_mm = 1 / sqrt(squared(to_x, to_y))
        sum_x, sum_y = sum_x + to_x * per_mm, sum_y + to_y * per_mm
    return max(1 - sqrt(squared(sum_x, sum_y)) / physics.predators, 0)
