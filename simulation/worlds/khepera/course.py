"""The courses on which prey evolve: the paper's two (section 3.3), and one against evolved predators."""

from typing import NamedTuple

import numpy as np

from simulation.core.arrays import Array
from simulation.core.streams import Stream
from simulation.lanes import LANES, Lanes, inline, kernel, row, where
from simulation.lanes.geometry import squared
from simulation.worlds.khepera.controllers import decide
from simulation.worlds.khepera.motion import reset, step
from simulation.worlds.khepera.network import PREY_GENES, SENSORS
from simulation.worlds.khepera.sensors import sense
from simulation.worlds.khepera.settings import KheperaSettings
from simulation.worlds.khepera.state import Physics, Robot
from simulation.worlds.khepera.world import KheperaWorld

# Against a hunter, a held cycle costs as much as this many cycles of fast, straight motion earn.
_HELD_COST = 10


class _Credits(NamedTuple):
    """For each prey: its credit for fast, straight motion under three rules, and what befell it."""

    keeping_clear: Array
    until_reached: Array
    while_free: Array
    never_reached: Array
    held_cycles: Array


def among_discs(prey: Array, settings: KheperaSettings, stream: Stream) -> Array:
    """Each prey's fitness in one episode under the paper's equation 1. A disc is a predator with no weights."""
    return _run(prey, KheperaWorld(settings, stream), np.zeros(settings.genes), stream).keeping_clear


def among_chasers(prey: Array, settings: KheperaSettings, stream: Stream, forfeit: bool) -> Array:
    """Each prey's credit for fast, straight motion until a chaser first reaches it.

    With `forfeit`, which is the paper's rule, a prey that is reached gets nothing.
    """
    world = KheperaWorld(settings, stream)
    credits = _run(prey, world, world.chaser_weights(), stream)
    return credits.until_reached * credits.never_reached if forfeit else credits.until_reached


def against_hunter(prey: Array, hunter: Array, stream: Stream) -> Array:
    """Each prey's fitness in one episode with a lone predator: keep moving, and above all don't be held."""
    credits = _run(prey, KheperaWorld(KheperaSettings(predators=1), stream), hunter, stream)
    return credits.while_free - _HELD_COST * credits.held_cycles


def _run(prey: Array, world: KheperaWorld, predator_weights: Array, stream: Stream) -> _Credits:
    robots, obstacles = world.new_tables()
    robots["weights"][:-1] = predator_weights[:, None]
    credits = np.empty((len(_Credits._fields), len(prey)))
    for first in range(0, len(prey), LANES):
        batch = prey[first : first + LANES]
        robots["weights"][-1, :PREY_GENES, : len(batch)] = batch.T
        _run_course(robots, obstacles, world.physics, stream.key)
        credits[:-1, first : first + LANES] = robots["tallies"][-1, :4, : len(batch)]
        credits[-1, first : first + LANES] = robots["held_cycles"][-1, : len(batch)]
    return _Credits(*credits)


@kernel
def _run_course(robots: Array, obstacles: Array, physics: Physics, stream_key: int) -> None:
    reset(robots, obstacles, physics, stream_key)
    prey = row(robots, len(robots) - 1)
    keeping_clear, until_reached, while_free, never_reached = 0.0, 0.0, 0.0, 1.0
    for cycle in range(physics.cycles):
        sense(robots, obstacles, physics, cycle)
        decide(robots, physics)
        step(robots, obstacles, physics)
        speed, veer = (prey.wheels[0] + prey.wheels[1]) / 2, (prey.wheels[0] - prey.wheels[1]) / 2
        credit = speed * (1 - veer * veer)
        never_reached = where(_is_reached(robots, prey, physics), 0, never_reached)
        keeping_clear += credit * (1 - _strongest_reading(prey))
        until_reached += credit * never_reached
        while_free += where(prey.held != 0, 0, credit)
    prey.tallies[0], prey.tallies[1], prey.tallies[2] = keeping_clear, until_reached, while_free
    prey.tallies[3] = never_reached


@inline
def _strongest_reading(prey: Robot) -> Lanes:
    strongest = prey.inputs[0]
    for sensor in range(1, SENSORS):
        strongest = max(strongest, prey.inputs[sensor])
    return strongest


@inline
def _is_reached(robots: Array, prey: Robot, physics: Physics) -> Lanes:
    """Bodies stop up to a step short of each other, so a chaser within one step has made contact."""
    contact_mm, reached = physics.body_mm + physics.steps_mm[0], False
    for index in range(physics.predators):
        chaser = row(robots, index)
        reached |= squared(chaser.x - prey.x, chaser.y - prey.y) < contact_mm * contact_mm
    return reached
