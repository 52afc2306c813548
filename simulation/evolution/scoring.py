"""Plays many teams in pieces, on several threads, and can be stopped between pieces."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import cached_property
from itertools import pairwise

import numpy as np

from simulation.worlds.base import Batch, BatchScores, World

# In the unit of `episode_work`. A piece takes about 50 ms, and less than `_SHARED_WORK` isn't worth a thread.
_PIECE_WORK = 12_000_000
_SHARED_WORK = 400_000
# A learning team's episodes follow each other, so it takes this many teams to fill the widest lanes.
_PIECE_TEAMS = 32
_POLL_SECONDS = 0.05


class Stopped(Exception):
    """`should_stop` said so before the teams were all played."""


class Scorer:
    def __init__(self, threads: int = 1) -> None:
        self.threads = threads

    def play(
        self,
        world: World,
        batch: Batch,
        should_stop: Callable[[], bool] = lambda: False,
        learned: bool = False,
    ) -> BatchScores:
        """The scores of the whole batch, with what the teams have learned only if that is asked for."""
        teams = len(batch.teams)
        work = teams * batch.episodes * world.episode_work
        threads = self.threads if work >= _SHARED_WORK else 1
        if threads == 1 and work <= _PIECE_WORK:
            played = world.play(batch)
            return played if learned else played._replace(learned=None)

        def play_piece(span: tuple[int, int]) -> BatchScores:
            part = slice(*span)
            played = world.play(
                batch._replace(teams=batch.teams[part], first_episodes=batch.first_episodes[part])
            )
            return played if learned else played._replace(learned=None)

        rounds = min(math.ceil(work / (threads * _PIECE_WORK)), max(teams // (threads * _PIECE_TEAMS), 1))
        pieces = min(rounds * threads, teams)
        edges = [teams * piece // pieces for piece in range(pieces + 1)]
        futures = [self._pool.submit(play_piece, span) for span in pairwise(edges)]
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


def _joined(pieces: list[BatchScores]) -> BatchScores:
    learned = [played.learned for played in pieces if played.learned is not None]
    return BatchScores(
        scores=np.concatenate([played.scores for played in pieces]),
        captured=np.concatenate([played.captured for played in pieces]),
        robot_steps=sum(played.robot_steps for played in pieces),
        learned=np.concatenate(learned) if learned else None,
        counted={
            name: np.concatenate([played.counted[name] for played in pieces]) for name in pieces[0].counted
        },
    )
