"""One turn of one run: resume from its checkpoint, evolve for a few seconds, commit."""

import logging
import time
from typing import Any

import numpy as np
from django.conf import settings
from django.db import connection

from experiments.jobs import commits
from experiments.jobs.leases import Lease
from experiments.jobs.recordings import Label, final_episodes, latest_episode
from experiments.messaging.publishing import publish, run_group, socket_text, socket_texts
from experiments.models import Run
from experiments.presenters import curves
from experiments.selectors.runs import checkpoint, run_config
from simulation.evolution.driver import Evolution, RunResult
from simulation.evolution.history import History

PROGRESS_SECONDS = 0.25
EPISODE_SECONDS = 1.0
EPISODES_SHARE = 0.05  # of the time at most, so very long episodes are shown less often
MAX_ATTEMPTS = 5  # turns in a row that may end without a commit
COUNTERS = ("generation", "episodes", "robot_steps", "seconds")

logger = logging.getLogger(__name__)


class Slice:
    """While this evolves, the heartbeat's thread sets `stopped` and `watched`, and reads `compiling`."""

    def __init__(self, run: Run, lease: Lease, threads: int) -> None:
        self.run, self.lease, self.threads = run, lease, threads
        self.stopped = False
        self.watched = False
        self.has_unsaved_work = False
        self.compiling = False
        self._pieces: list[History] = []
        self._curve = run.curve
        self._next_episode_at = 0.0

    def evolve(self) -> None:
        """Raises only for the database's errors. Those of the run itself make it fail."""
        if self.run.attempts >= MAX_ATTEMPTS:
            cause = self.run.error or "Its worker died or hung each time: it may need more memory."
            commits.fail(self.run, self.lease, f"It was tried {MAX_ATTEMPTS} times without progress. {cause}")
            return
        start = checkpoint(self.run)
        try:
            work = self._work(start)
        except Exception as problem:
            commits.fail(self.run, self.lease, self._reported(problem))
            return
        if not connection.is_usable():
            connection.close()  # the database has restarted meanwhile
        commits.commit(self.lease, work)

    def _work(self, start: bytes | None) -> commits.Work:
        self._evolution = Evolution(run_config(self.run), start, self.threads)
        try:
            self._advance()
            self.compiling = False
            return self._gathered(self._evolution.result() if self._evolution.done else None)
        except Exception as problem:
            if not self._pieces:
                raise
            return self._saved(error=self._reported(problem))  # the generations before it are sound

    def _advance(self) -> None:
        """Only a slice's first generation waits for a compiler, so that no unsaved work does."""
        self.compiling = not self._evolution.is_compiled
        deadline = time.monotonic() + settings.SLICE_SECONDS
        while not (self._evolution.done or self.stopped):
            seconds = min(PROGRESS_SECONDS, deadline - time.monotonic())
            if self._pieces and (seconds <= 0 or not self._evolution.is_compiled):
                return
            if len(piece := self._evolution.advance(max(seconds, 0), self._between_batches)):
                self.has_unsaved_work = True
                self._pieces.append(piece)
                self._curve = curves.extended(self._curve, piece)
                if self.watched:
                    self._publish(counters=self._counters(), curve=socket_texts(curves.for_page(self._curve)))

    def _between_batches(self) -> bool:
        """Show viewers an episode when one is due, and say whether to stop."""
        self.has_unsaved_work = self._evolution.generation > self.run.generation
        is_compiled = self._evolution.is_compiled
        if self.has_unsaved_work and not is_compiled:
            return True
        self.compiling = not is_compiled
        if self.watched and time.monotonic() >= self._next_episode_at and not self.stopped:
            started = time.thread_time()
            self._publish(episode=socket_text("episode", latest_episode(self._evolution)))
            cost = time.thread_time() - started
            self._next_episode_at = time.monotonic() + max(EPISODE_SECONDS, cost / EPISODES_SHARE)
        return self.stopped

    def _publish(self, **parts: Any) -> None:
        publish(run_group(self.run.pk), {"type": "live", **parts})

    def _counters(self) -> dict[str, Any]:
        return {name: getattr(self._evolution, name) for name in COUNTERS}

    def _gathered(self, result: RunResult | None) -> commits.Work:
        if result:
            return self._saved(result=result, episodes=final_episodes(self._evolution.evaluator, result))
        return self._saved(episodes={Label.LATEST: latest_episode(self._evolution)} if self._pieces else {})

    def _saved(self, **extras: Any) -> commits.Work:
        history = np.concatenate(self._pieces) if self._pieces else None
        columns = self._counters() | {"curve": self._curve}
        return commits.Work(
            history=history, checkpoint=self._evolution.checkpoint(), columns=columns, **extras
        )

    def _reported(self, problem: Exception) -> str:
        """Log the traceback, and return one line without file names, since link holders see it too."""
        logger.error("Run %d failed.", self.run.pk, exc_info=problem)
        detail = problem.strerror if isinstance(problem, OSError) else str(problem).strip().partition("\n")[0]
        return f"{type(problem).__name__}: {detail}" if detail else type(problem).__name__
