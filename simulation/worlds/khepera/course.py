"""The two courses on which prey evolve (section 3.3): among standing discs, and then among chasers."""

import numpy as np

from simulation.arrays import Array
from simulation.lanes import LANES, Lanes, inline, kernel, row, where
from simulation.lanes.plane import squared
from simulation.streams import Stream
from simulation.worlds.khepera.controllers import decide
from simulation.worlds.khepera.motion import reset, step
from simulation.worlds.khepera.sensors import sense
from simulation.worlds.khepera.settings import PREY_GENES, SENSORS, KheperaSettings
from simulation.worlds.khepera.state import Physics, Robot
from simulation.worlds.khepera.world import KheperaWorld


def among_discs(prey: Array, settings: KheperaSettings, stream: Stream) -> Array:
    """Each prey's fitness in one episode under the paper's equation 1. A disc is a predator with no weights."""
    return _run(prey, KheperaWorld(settings), stream, chased=False)[0]


def among_chasers(prey: Array, settings: KheperaSettings, stream: Stream, forfeit: bool) -> Array:
    """Each prey's credit for fast, straight motion until a chaser first reaches it.

    With `forfeit`, which is the paper's rule, a prey that is reached gets nothing.
    """
    credit, free = _run(prey, KheperaWorld(settings), stream, chased=True)
    return credit * free if forfeit else credit


def _run(prey: Array, world: KheperaWorld, stream: Stream, chased: bool) -> tuple[Array, Array]:
    robots = world.new_robots()
    robots["weights"][:-1] = chased * world.chaser_weights()[:, None]
    credit, free = np.empty((2, len(prey)))
    for first in range(0, len(prey), LANES):
        batch = prey[first : first + LANES]
        robots["weights"][-1, :PREY_GENES, : len(batch)] = batch.T
        _run_course(robots, world.physics, stream.key, chased)
        credit[first : first + LANES], free[first : first + LANES] = robots["tally"][-1, :, : len(batch)]
    return credit, free


@kernel
def _run_course(robots: Array, physics: Physics, stream_key: int, chased: bool) -> None:
    reset(robots, physics, stream_key)
    prey = row(robots, len(robots) - 1)
    credit, free = 0.0, 1.0
    for cycle in range(physics.cycles):
        sense(robots, physics, cycle)
        decide(robots, physics)
        step(robots, physics)
        speed, veer = (prey.wheels[0] + prey.wheels[1]) / 2, (prey.wheels[0] - prey.wheels[1]) / 2
        if chased:
            free = where(_is_reached(robots, prey, physics), 0, free)
            credit += speed * (1 - veer * veer) * free
        else:
            credit += speed * (1 - veer * veer) * (1 - _strongest_reading(prey))
    prey.tally[0], prey.tally[1] = credit, free


@inline
def _strongest_reading(prey: Robot) -> Lanes:
    strongest = prey.inputs[0]
    for sensor in range(1, SENSORS):
        strongest = max(strongest, prey.inputs[sensor])
    return strongest


@inline
def _is_reached(robots: Array, prey: Robot, physics: Physics) -> Lanes:
    """Bodies stop up to a step short of each other, so a chaser within one step has made contact."""
    contact_mm, reached = physics.body_mm + physics.step_mm, False
    for index in range(physics.predators):
        chaser = row(robots, index)
        reached |= squared(chaser.x - prey.x, chaser.y - prey.y) < contact_mm * contact_mm
    return reached
