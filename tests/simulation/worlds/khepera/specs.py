"""Worlds and teams that the kernel's tests share. Each spec costs a compilation, so these few cover everything."""

from simulation.config.model import parse_config
from simulation.core.streams import Stream
from simulation.worlds.base import build_world

STREAM = Stream().child("khepera tests")
RICH = {"hidden": 3, "memory": True, "signals": 2, "sees_mates": True}
# With obstacles, in each kind of arena
CONTROLLERS = {"square": RICH, "round": {"hidden": 2, "signals": 1}, "wrapped": {"sees_mates": True}}


def world_of(controller=None, **settings):
    return build_world(parse_config({"world": settings, "controller": controller or {}}).world, STREAM)


def hunters(world, stream=STREAM):
    """Chasers with some random weights added, so that robots both meet and use every input."""
    team = world.genome.random(stream, world.predators, world.genes)
    genes = world.network.genes
    team[:, :genes] = team[:, :genes] * 0.2 + world.chaser_weights()
    return team.clip(-10, 10)
