"""Evolves Khepera prey in the paper's two stages, and then hardens them against evolved lone predators.

The task should need a team. But a lone predator often learns to ambush the paper's kind of prey at a wall.
"""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import tomli_w

from simulation.config.model import parse_config
from simulation.core.arrays import Array
from simulation.core.settings import Settings, setting
from simulation.core.streams import Stream
from simulation.evolution.driver import Evolution, RunResult
from simulation.methods.single_pool import SinglePool, SinglePoolSettings
from simulation.worlds.base import build_world
from simulation.worlds.khepera.course import against_hunter, among_chasers, among_discs
from simulation.worlds.khepera.network import PREY_GENES
from simulation.worlds.khepera.settings import KheperaSettings

_DISCS = range(2, 11)
# Of the lone predators evolved so far, only this many of the best are worth training against.
_HUNTERS_KEPT = 32
# (prey, the episode's stream) -> each prey's fitness
Course = Callable[..., Array]


class PreySettings(Settings):
    seed: int = setting(1, "Seed", "One seed always gives the same prey.", between=(0, 2**53 - 1))
    candidates: int = setting(10, "Candidates", "Prey to evolve independently.", between=(1, 100))
    generations: int = setting(100, "Generations", "In each stage, round and trial.", between=(1, 100_000))
    episodes: int = setting(10, "Episodes", "For each genome in each generation.", between=(1, 1000))
    most_chasers: int = setting(4, "Most chasers", "Stage two has from 2 to this many.", between=(2, 10))
    chase_cycles: int = setting(
        400, "Chase length", "Cycles in an episode of stage two.", between=(1, 10_000)
    )
    forfeit: bool = setting(False, "Forfeit", "An episode with a contact earns nothing, as in the paper.")
    trials: int = setting(8, "Trials", "Lone predators to evolve against each prey.", between=(1, 100))
    rounds: int = setting(
        12, "Rounds", "Rounds of hardening; 0 keeps to the paper's stages.", between=(0, 1000)
    )


class Prey(NamedTuple):
    name: str
    weights: list[float]
    trials: list[RunResult]  # of lone predators evolved against it

    @property
    def held(self) -> float:
        return fmean(trial.score for trial in self.trials)


def evolve_prey(settings: PreySettings, threads: Executor) -> Iterator[Prey]:
    """The candidates, and then the fittest of each round of hardening."""
    stream, found = Stream().child("prey", settings.seed), []

    def tried(name: str, genome: Array) -> Prey:
        weights = [round(weight, 3) for weight in genome.tolist()]
        streams = [stream.child(name, trial) for trial in range(settings.trials)]
        found.append(Prey(name, weights, list(threads.map(partial(_trial, weights, settings), streams))))
        return found[-1]

    numbers = range(1, settings.candidates + 1)
    for number, genome in zip(numbers, threads.map(partial(_candidate, settings), numbers), strict=True):
        yield tried(f"candidate {number}", genome)
    pool = np.resize(
        np.array([prey.weights for prey in found], np.float32), (SinglePoolSettings().population, PREY_GENES)
    )
    for number in range(1, settings.rounds + 1):
        trials = sorted((trial for prey in found for trial in prey.trials), key=lambda trial: -trial.score)
        courses = [partial(against_hunter, hunter=trial.team[0]) for trial in trials[:_HUNTERS_KEPT]]
        pool, fittest = _stage(pool, courses, settings, stream.child("round", number))
        yield tried(f"round {number}", fittest)


def hardest(found: list[Prey]) -> Prey:
    """The paper takes the fittest. We take the least held, and the later of equals."""
    return min(reversed(found), key=lambda prey: prey.held)


def as_config(prey: Prey) -> str:
    return tomli_w.dumps({"world": {"prey_weights": prey.weights}})


def as_conditions(found: list[Prey]) -> str:
    """A config with one condition for each prey."""
    return tomli_w.dumps({"conditions": {prey.name: {"world.prey_weights": prey.weights} for prey in found}})


def _breeder() -> SinglePool:
    return SinglePool(SinglePoolSettings(), build_world(KheperaSettings(), Stream()))


def _candidate(settings: PreySettings, number: int) -> Array:
    stream = Stream().child("prey", settings.seed, number)
    discs = [partial(among_discs, settings=KheperaSettings(predators=count)) for count in _DISCS]
    chases = [
        KheperaSettings(predators=n, cycles=settings.chase_cycles)
        for n in range(2, settings.most_chasers + 1)
    ]
    chasers = [partial(among_chasers, settings=chase, forfeit=settings.forfeit) for chase in chases]
    pool = _breeder().random_pools(stream.child("start"), 1, PREY_GENES)[0]
    pool, _ = _stage(pool, discs, settings, stream.child("discs"))
    return _stage(pool, chasers, settings, stream.child("chasers"))[1]


def _stage(
    pool: Array, courses: Sequence[Course], settings: PreySettings, stream: Stream
) -> tuple[Array, Array]:
    """Evolve on one of the courses at random in each episode. Returns the pool, and its last fittest prey."""
    breeder = _breeder()
    for generation in range(settings.generations):
        now = stream.child(generation)
        picks = enumerate(now.integers(len(courses), settings.episodes))
        fitness = np.sum([courses[pick](pool, stream=now.child(episode)) for episode, pick in picks], axis=0)
        fittest = pool[fitness.argmax()]
        pool = breeder.breed(pool[None], fitness[None], now.child("breed"))[0]
    return pool, fittest


def _trial(weights: list[float], settings: PreySettings, stream: Stream) -> RunResult:
    table: dict[str, Any] = {
        "seed": stream.key % 2**53,  # far from any seed of a user's own control
        "generations": settings.generations,
        "episodes": settings.episodes,
        "world": {"predators": 1, "prey_weights": weights},
    }
    evolution = Evolution(parse_config(table))
    evolution.advance()
    return evolution.result()
