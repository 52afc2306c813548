"""Shortens every run in the processes of the manual's examples, which have this folder on their PYTHONPATH."""

from simulation.config.model import Config

GENERATIONS = REPLICATIONS = 2

_planned, _validate = Config.planned_generations.fget, Config.model_validate


def _with_few_replications(table):
    config = _validate(table)
    return config.model_copy(update={"replications": min(config.replications, REPLICATIONS)})


Config.planned_generations = property(lambda config: min(_planned(config), GENERATIONS))
Config.model_validate = _with_few_replications
