"""Splits a study's runs into shares of about equal work, for the tasks of a job array."""

import heapq
from typing import NamedTuple

from simulation.config.model import Config
from simulation.config.sweep import expand

# Runs of one length are weighed as if it were this, so that extending a study moves no run to another shard.
_NOMINAL_GENERATIONS = 4096


class Shard(NamedTuple):
    number: int  # from 1
    of: int

    def runs(self, config: Config) -> list[int]:
        """The numbers of its runs. Each run, the longest first, goes to the shard that has least so far."""
        work = {number: _work(plan.config, config) for number, plan in enumerate(expand(config), 1)}
        loads = [(0, shard) for shard in range(1, min(self.of, len(work)) + 1)]
        own = []
        for number in sorted(work, key=lambda number: -work[number]):
            load, shard = loads[0]
            heapq.heapreplace(loads, (load + work[number], shard))
            if shard == self.number:
                own.append(number)
        return sorted(own)


def _work(run: Config, study: Config) -> int:
    """From the config alone, and whole, so that every machine makes the same split."""
    if study.compares_lengths:
        episodes = run.total_episodes
    else:
        episodes = 1 if study.episode_budget else run.episodes_until(_NOMINAL_GENERATIONS)
    return episodes * max(round(run.world.episode_work), 1)
