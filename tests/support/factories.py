"""Tiny experiments, really evolved by the worker's own code."""

from experiments.jobs.slices import Slice
from experiments.jobs.threads import WorkerThreads
from experiments.jobs.turns import take_turn
from experiments.services.experiments import create_experiment
from tests.support.configs import tiny_config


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


def lone_worker(threads):
    """A worker's pool that starts no threads, so a test takes each of its turns itself."""
    return WorkerThreads(threads, start_thread=lambda work: None)
