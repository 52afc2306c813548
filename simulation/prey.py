"""Evolves Khepera prey in the paper's two stages, and picks the one that a lone predator holds least."""

import math
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
import tomli_w

from simulation.arrays import Array
from simulation.config import parse_config
from simulation.driver import Evolution
from simulation.methods.single_pool import SinglePool, SinglePoolSettings
from simulation.settings import Settings, setting
from simulation.streams import Stream
from simulation.worlds.khepera.course import among_chasers, among_discs
from simulation.worlds.khepera.settings import PREY_GENES, KheperaSettings

_DISCS = range(2, 11)
# (prey, the episode's world, its stream) -> each prey's fitness
Course = Callable[[Array, KheperaSettings, Stream], Array]


class PreySettings(Settings):
    seed: int = setting(1, "Seed", "One seed always gives the same prey.", between=(0, 2**53 - 1))
    candidates: int = setting(40, "Candidates", "Prey to evolve independently.", between=(1, 1000))
    generations: int = setting(100, "Generations", "In each stage and each trial.", between=(1, 100_000))
    episodes: int = setting(10, "Episodes", "For each genome in each generation.", between=(1, 1000))
    most_chasers: int = setting(4, "Most chasers", "Stage two has from 2 to this many.", between=(2, 10))
    chase_cycles: int = setting(
        400, "Chase length", "Cycles in an episode of stage two.", between=(1, 10_000)
    )
    forfeit: bool = setting(False, "Forfeit", "An episode with a contact earns nothing, as in the paper.")
    trials: int = setting(3, "Trials", "Lone predators to evolve against each candidate.", between=(1, 100))


class Candidate(NamedTuple):
    number: int
    weights: list[float]
    fitness: float  # per episode, in the last generation of stage two
    held: float  # cycles per fresh episode, by a lone evolved predator


def evolve_candidates(settings: PreySettings, threads: int = 1) -> Iterator[Candidate]:
    return _in_parallel(partial(_candidate, settings), range(1, settings.candidates + 1), threads)


def retry_finalists(
    candidates: list[Candidate], settings: PreySettings, threads: int = 1
) -> Iterator[Candidate]:
    """The least held fifth, each with the figure from five times as many new trials.

    A few trials are enough to rule a prey out, but the lowest of many such figures is mostly luck.
    """

    def retried(candidate: Candidate) -> Candidate:
        stream = Stream().child("prey", settings.seed, "final")
        return candidate._replace(held=_held_by_one(candidate.weights, settings, stream, 5 * settings.trials))

    return _in_parallel(retried, sorted(candidates, key=_hardness)[: math.ceil(len(candidates) / 5)], threads)


def hardest(candidates: list[Candidate]) -> Candidate:
    """The paper takes the fittest. But one predator can hold some fit prey, and then nothing needs a team."""
    return min(candidates, key=_hardness)


def as_config(candidate: Candidate) -> str:
    return tomli_w.dumps({"world": {"prey_weights": candidate.weights}})


def as_conditions(candidates: list[Candidate]) -> str:
    """A config with one condition for each candidate."""
    conditions = {f"prey {each.number}": {"world.prey_weights": each.weights} for each in candidates}
    return tomli_w.dumps({"conditions": conditions})


def _candidate(settings: PreySettings, number: int) -> Candidate:
    stream = Stream().child("prey", settings.seed, number)
    method = SinglePool(SinglePoolSettings(), KheperaSettings().build(stream))
    pool = method.random_pools(stream.child("start"), 1, PREY_GENES)[0]
    chases = [
        KheperaSettings(predators=chasers, cycles=settings.chase_cycles)
        for chasers in range(2, settings.most_chasers + 1)
    ]
    stages: dict[str, tuple[Course, list[KheperaSettings]]] = {
        "discs": (among_discs, [KheperaSettings(predators=discs) for discs in _DISCS]),
        "chasers": (partial(among_chasers, forfeit=settings.forfeit), chases),
    }
    for stage, (course, worlds) in stages.items():
        for generation in range(settings.generations):
            now = stream.child(stage, generation)
            picks = enumerate(now.integers(len(worlds), settings.episodes))
            fitness = sum(course(pool, worlds[pick], now.child(episode)) for episode, pick in picks)
            fittest, best = pool[np.argmax(fitness)], np.max(fitness)
            pool = method.breed(pool[None], np.asarray(fitness)[None], now.child("breed"))[0]
    weights = [round(weight, 3) for weight in fittest.tolist()]
    held = _held_by_one(weights, settings, stream, settings.trials)
    return Candidate(number, weights, float(best) / settings.episodes, held)


def _held_by_one(weights: list[float], settings: PreySettings, stream: Stream, trials: int) -> float:
    def score(trial: int) -> float:
        table: dict[str, Any] = {
            "seed": stream.child("trial", trial).key % 2**53,  # far from any seed of a user's own control
            "generations": settings.generations,
            "episodes": settings.episodes,
            "world": {"predators": 1, "prey_weights": weights},
        }
        evolution = Evolution(parse_config(table))
        evolution.advance()
        return evolution.result().score

    return fmean(map(score, range(trials)))


def _hardness(candidate: Candidate) -> tuple[float, float]:
    return candidate.held, -candidate.fitness


def _in_parallel(work: Callable[[Any], Candidate], items: Iterable[Any], threads: int) -> Iterator[Candidate]:
    pool = ThreadPoolExecutor(threads)
    try:
        yield from pool.map(work, items)
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
