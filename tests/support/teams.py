"""Teams that need no evolving."""

from simulation.core.streams import Stream
from simulation.evolution.evaluation import Evaluator
from simulation.teams.team import Team
from tests.simulation.worlds.khepera.specs import RICH, hunters
from tests.support.configs import tiny_config

RICH_TASK = {f"controller.{name}": value for name, value in RICH.items()} | {
    "world.arena_mm": 500,
    "world.cycles": 60,
    "world.obstacles": [[250, 250, 30]],
    "world.predator_speeds": [1, 1, 0.7],
    "objective.energy": -0.1,
}


def random_team(changes=None, **settings):
    config = tiny_config(changes, **settings)
    world = Evaluator(config).world
    return Team(config, world.genome.random(Stream(), world.predators, world.genes))


def chasers(changes=None):
    """Khepera predators that head for the light, in an arena small enough for them to hold the prey."""
    config = tiny_config({"world.arena_mm": 400, "world.cycles": 200} | (changes or {}))
    return Team(config, Evaluator(config).world.scripted()[1])


def rich_team():
    """Unequal predators with every faculty, an obstacle, and an objective other than the score."""
    config = tiny_config(RICH_TASK)
    return Team(config, hunters(Evaluator(config).world))
