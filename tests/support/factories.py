"""Tiny experiments, really evolved by the worker's own code."""

from experiments.jobs.slices import Slice
from experiments.jobs.turns import take_turn
from experiments.services.experiments import create_experiment
from simulation.config import parse_config, with_changes
from simulation.driver import Evolution

TINY = {"name": "Tiny", "generations": 3, "episodes": 1, "test_episodes": 100, "method": {"population": 8}}


def tiny_config(changes=None, **settings):
    """As in `tiny_config({"world.kind": "hexapod"}, generations=5)`."""
    return parse_config(with_changes(TINY, (changes or {}) | settings))


def queued(owner, changes=None, **settings):
    return create_experiment(owner, tiny_config(changes, **settings))


def evolved(owner, changes=None, **settings):
    """A finished experiment. Whatever else was queued is finished too."""
    experiment = queued(owner, changes, **settings)
    evolve_everything()
    return experiment


def next_slice(worker="tests"):
    """The next turn, claimed and not yet evolved, or None."""
    turn = take_turn(worker)
    return turn and Slice(*turn, threads=1)


def evolve_everything():
    while current := next_slice():
        current.evolve()


def undisturbed(config):
    """A run's history and result straight from the driver, to compare the app's with."""
    evolution = Evolution(config)
    return evolution.advance(), evolution.result()
