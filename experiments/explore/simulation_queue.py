"""Runs what pages ask to have simulated: a few things at a time, each only once, and never on a worker."""

import threading
import time
from collections.abc import Callable, Hashable
from concurrent.futures import Future
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakValueDictionary

from cachetools import LRUCache

T = TypeVar("T")

CACHE_BYTES = 24 * 2**20
MOST_JOBS = 64
MOST_JOBS_OF_AN_EXPERIMENT = 16
ABANDONED_SECONDS = 5.0
_TABLE_BYTES = 2**16  # what a result is taken to weigh unless it is bytes


class Unfinished(Exception):
    """The work goes on. Ask again."""


class Overloaded(Exception):
    """Too much work is waiting already."""


@dataclass
class _Job:
    experiment: int
    wanted_until: float = 0.0
    outcome: Future[Any] = field(default_factory=Future)


class SimulationQueue:
    """The work of one experiment takes at most one of the `threads`, so it cannot hold up another's."""

    def __init__(self, threads: int) -> None:
        self._threads = threading.Semaphore(threads)
        self._turns: WeakValueDictionary[int, threading.Semaphore] = WeakValueDictionary()
        self._lock = threading.Lock()
        self._jobs: dict[Hashable, _Job] = {}
        self._results: LRUCache[Hashable, Any] = LRUCache(CACHE_BYTES, _weight)

    def result(
        self,
        key: Hashable,
        work: Callable[[], T],
        *,
        experiment: int,
        patience: float,
        admit: Callable[[], None],
    ) -> T:
        """What `work` returns, which `key` must determine. Raises Unfinished after `patience` seconds.

        `admit` is called before any new work is taken on, and refuses it by raising.
        """
        with self._lock:
            is_new = key not in self._results and key not in self._jobs
        if is_new:
            admit()
        with self._lock:
            if key in self._results:
                return self._results[key]
            job = self._jobs.get(key) or self._start(key, work, experiment)
            job.wanted_until = max(job.wanted_until, time.monotonic() + patience + ABANDONED_SECONDS)
        try:
            return job.outcome.result(patience)
        except TimeoutError:
            raise Unfinished from None

    def _start(self, key: Hashable, work: Callable[[], Any], experiment: int) -> _Job:
        own = sum(job.experiment == experiment for job in self._jobs.values())
        if len(self._jobs) >= MOST_JOBS or own >= MOST_JOBS_OF_AN_EXPERIMENT:
            raise Overloaded
        job = self._jobs[key] = _Job(experiment)
        turn = self._turns.setdefault(experiment, threading.Semaphore())
        # Not an executor's thread, which Ctrl-C would have to wait for.
        threading.Thread(
            target=self._run, args=(key, job, work, turn), name="simulation_queue", daemon=True
        ).start()
        return job

    def _run(self, key: Hashable, job: _Job, work: Callable[[], Any], turn: threading.Semaphore) -> None:
        with turn, self._threads:
            with self._lock:
                if time.monotonic() > job.wanted_until:
                    del self._jobs[key]
                    return
            try:
                result = work()
            except Exception as error:
                with self._lock:
                    del self._jobs[key]
                job.outcome.set_exception(error)
            else:
                with self._lock:
                    del self._jobs[key]
                    self._results[key] = result
                job.outcome.set_result(result)


def _weight(result: Any) -> int:
    return min(len(result), CACHE_BYTES) if isinstance(result, bytes) else _TABLE_BYTES
