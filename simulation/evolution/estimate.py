"""How long an experiment will take on this machine."""

import time
from functools import cache

from simulation.config.model import Config, parse_config
from simulation.config.sweep import conditions
from simulation.evolution.checkpoint import FINALISTS
from simulation.evolution.evaluation import BRIEF_TEST, TRYOUT, Evaluator
from simulation.evolution.history import is_tested
from simulation.worlds.base import WorldSettings

# In the unit of `episode_work`: breeding and book-keeping in one generation, and measuring one episode.
_GENERATION_WORK = 40_000
_MEASURING_FACTOR = 40


def warm_up() -> None:
    """Compile every world's kernel, or load it from the cache, the default world's first."""
    default = parse_config({}).world.kind
    for kind in sorted(WorldSettings.built_in_kinds(), key=lambda kind: kind != default):
        _evaluator(kind).world.warm_up()


def estimate_seconds(config: Config, threads: int = 1) -> float:
    """A rough figure for all of the experiment's runs, from the kernel's speed here and now."""
    work = sum(_work(condition.config) for condition in conditions(config))
    return config.replications * work / (_work_per_second() * threads)


def _work(run: Config) -> float:
    tests = sum(map(is_tested, range(min(run.generations, 1024))))
    testing = BRIEF_TEST * (tests + _MEASURING_FACTOR) + FINALISTS * TRYOUT + 3 * run.test_episodes
    return (run.total_episodes + testing) * run.world.episode_work + run.generations * _GENERATION_WORK


def _evaluator(kind: str) -> Evaluator:
    return Evaluator(parse_config({"world": {"kind": kind}}))


@cache
def _work_per_second() -> float:
    evaluator = _evaluator(parse_config({}).world.kind)
    evaluator.world.warm_up()
    started = time.thread_time()  # not the clock, which would also count whatever else is running
    episodes = len(evaluator.baseline("scripted").scores)
    return episodes * evaluator.world.episode_work / max(time.thread_time() - started, 1e-3)
