"""Teams that need no evolving."""

from simulation.core.streams import Stream
from simulation.evolution.evaluation import Evaluator
from simulation.teams.team import Team
from tests.support.configs import tiny_config


def random_team(changes=None, **settings):
    config = tiny_config(changes, **settings)
    world = Evaluator(config).world
    return Team(config, world.genome.random(Stream(), world.predators, world.genes))


def chasers(changes=None):
    """Khepera predators that head for the light, in an arena small enough for them to hold the prey."""
    config = tiny_config({"world.arena_mm": 400, "world.cycles": 200} | (changes or {}))
    return Team(config, Evaluator(config).world.scripted()[1])
