"""What an experiment would cost on the workers that are here, and a small pilot of it."""

from collections.abc import Sequence
from typing import NamedTuple

from loky import cpu_count

from experiments.selectors.workers import current_workers
from simulation.config.model import Config
from simulation.config.sweep import conditions
from simulation.evolution.estimate import estimate_seconds

PILOT_SECONDS = 60
PILOT_REPLICATIONS = 3
PILOT_SHARE_OF_LENGTH = 0.1


class Forecast(NamedTuple):
    conditions: int
    runs: int
    episodes: int
    seconds: float
    threads: int


def worker_threads() -> list[int]:
    """Each worker's threads, most first. With none present, this machine stands in."""
    threads = current_workers().order_by("-threads").values_list("threads", flat=True)
    return list(threads) or [cpu_count()]


def forecast(config: Config, workers: Sequence[int]) -> Forecast:
    planned = conditions(config)
    runs = len(planned) * config.replications
    episodes = config.replications * sum(condition.config.total_episodes for condition in planned)
    threads = sum(workers[:runs])  # a run is on one worker at a time
    return Forecast(len(planned), runs, episodes, estimate_seconds(config, threads), threads)


def pilot(config: Config, workers: Sequence[int]) -> Config:
    """Every condition, but fewer times and for a tenth as long or less, so that it takes about a minute."""
    suffix = " (pilot)"
    name = config.name.removesuffix(suffix)[:150] + suffix
    fewer = config.changed({"name": name, "replications": min(config.replications, PILOT_REPLICATIONS)})
    if config.compares_lengths:
        return fewer
    share = min(PILOT_SHARE_OF_LENGTH, PILOT_SECONDS / forecast(fewer, workers).seconds)
    if config.episode_budget:
        one_generation = max(condition.config.episodes_until(1) for condition in conditions(config))
        least = max(one_generation, config.episodes_until(1))
        return fewer.changed({"episode_budget": max(round(config.episode_budget * share), least)})
    return fewer.changed({"generations": max(round(config.generations * share), min(config.generations, 2))})
