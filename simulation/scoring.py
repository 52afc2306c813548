"""Plays many teams in batches, on several threads, and can be stopped between batches."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from itertools import pairwise

import numpy as np

from simulation.worlds.base import Lives, Outcome, World

# In the unit of `episode_work`. A batch takes about 50 ms, and less than `_SHARED_WORK` isn't worth a thread.
_BATCH_WORK = 12_000_000
_SHARED_WORK = 400_000
# A learning team's episodes follow each other, so it takes this many teams to fill the widest lanes.
_BATCH_TEAMS = 16
_POLL_SECONDS = 0.05


class Stopped(Exception):
    """`should_stop` said so before the teams were all played."""


class Scorer:
    def __init__(self, threads: int = 1) -> None:
        self.threads = threads

    def play(
        self,
        world: World,
        lives: Lives,
        should_stop: Callable[[], bool] = lambda: False,
        learned: bool = False,
    ) -> Outcome:
        """The outcome of all the lives, with what the teams have learned only if that is asked for."""
        teams = len(lives.teams)
        work = teams * lives.episodes * world.episode_work
        threads = self.threads if work >= _SHARED_WORK else 1
        if threads == 1 and work <= _BATCH_WORK:
            outcome = world.play(lives)
            return outcome if learned else outcome._replace(learned=None)

        def play_batch(span: tuple[int, int]) -> Outcome:
            part = slice(*span)
            outcome = world.play(
                lives._replace(teams=lives.teams[part], first_episodes=lives.first_episodes[part])
            )
            return outcome if learned else outcome._replace(learned=None)

        rounds = min(math.ceil(work / (threads * _BATCH_WORK)), max(teams // (threads * _BATCH_TEAMS), 1))
        batches = min(rounds * threads, teams)
        edges = [teams * batch // batches for batch in range(batches + 1)]
        futures = [self._pool.submit(play_batch, span) for span in pairwise(edges)]
        try:
            while wait(futures, _POLL_SECONDS).not_done:
                if should_stop():
                    raise Stopped
        finally:
            for future in futures:
                future.cancel()
        return _joined([future.result() for future in futures])

    @cached_property
    def _pool(self) -> ThreadPoolExecutor:
        """Its threads end when the scorer is dropped."""
        return ThreadPoolExecutor(self.threads, thread_name_prefix="kernel")


def _joined(outcomes: list[Outcome]) -> Outcome:
    learned = [outcome.learned for outcome in outcomes if outcome.learned is not None]
    return Outcome(
        scores=np.concatenate([outcome.scores for outcome in outcomes]),
        captured=np.concatenate([outcome.captured for outcome in outcomes]),
        robot_steps=sum(outcome.robot_steps for outcome in outcomes),
        learned=np.concatenate(learned) if learned else None,
    )
