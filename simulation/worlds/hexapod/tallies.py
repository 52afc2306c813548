"""Counts the tallies that `objective.py` declares, as sums over steps and predators."""

from simulation.core.arrays import Array
from simulation.lanes import kernel, row, sqrt, to_float, where
from simulation.lanes.geometry import squared
from simulation.worlds.hexapod.objective import HexapodObjective
from simulation.worlds.hexapod.state import Physics, stride_of

NAMES = [measure.name for measure in HexapodObjective.counted()]
_TIME, _CLOSENESS, _CLOSEST, _SPREAD, _ENERGY, _IN_SIGHT, _LOST = range(len(NAMES))
TALLIES = len(NAMES)


def divisors(predators: int) -> list[int]:
    """What turns each sum over predators into a mean."""
    return [predators if tally in (_CLOSENESS, _ENERGY) else 1 for tally in range(TALLIES)]


@kernel
def count_tallies(robots: Array, physics: Physics) -> None:
    """Add the step that has just ended. A lane's first step starts them afresh."""
    prey = row(robots, len(robots) - 1)
    totals, first_step = prey.tallies, prey.steps == 1
    for tally in range(TALLIES):
        totals[tally] = where(first_step, 0, totals[tally])
    closest = where(first_step, 2 * physics.field, totals[_CLOSEST])
    sum_x = sum_y = lost = 0.0
    for index in range(len(robots) - 1):
        predator = row(robots, index)
        to_x, to_y = predator.x - prey.x, predator.y - prey.y
        distance = max(sqrt(squared(to_x, to_y)), 1e-6)
        in_play = where(predator.out == 0, 1.0, 0.0)
        totals[_CLOSENESS] += in_play * min(physics.capture_distance / distance, 1)
        totals[_ENERGY] += abs(stride_of(predator, index, physics))
        closest = where(predator.out == 0, min(closest, distance), closest)
        sum_x, sum_y, lost = (
            sum_x + in_play * to_x / distance,
            sum_y + in_play * to_y / distance,
            lost + 1 - in_play,
        )
    totals[_SPREAD] += max((len(robots) - 1 - lost - sqrt(squared(sum_x, sum_y))) / (len(robots) - 1), 0)
    totals[_IN_SIGHT] += where(prey.alert != 0, 1.0, 0.0)
    totals[_TIME] = where(prey.caught != 0, to_float(prey.steps), physics.steps)
    totals[_CLOSEST], totals[_LOST] = closest, lost
