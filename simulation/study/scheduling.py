"""Keeps every core busy: one run on many threads, or many runs in processes.

Runs side by side need processes, because breeding holds Python's lock, and in a world of short episodes
that is a good part of the time. A process only turns one checkpoint into the next, and so can be killed at
any moment.
"""

import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Generator, Iterator, Mapping
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import contextmanager

from loky import ProcessPoolExecutor

from simulation.config.model import Config
from simulation.evolution.driver import Evolution
from simulation.study.runs import StudyRun, Turn, take_turn


class WillCompile:
    """A run's next turn begins by compiling a kernel, or by loading it from the cache."""


Event = tuple[int, Turn | WillCompile | Exception]  # a run's index, and what became of its turn

_TURN_SECONDS_HERE = 0.25  # short, for a lively progress bar
_TURN_SECONDS_ELSEWHERE = 1.0  # long, beside the time to unpack a checkpoint


def evolve_all(runs: Mapping[int, StudyRun], threads: int) -> Generator[Event]:
    """Every turn of these runs as it ends, until each has a result or has raised."""
    return _here(runs, threads) if min(len(runs), threads) <= 1 else _in_processes(runs, threads)


def _here(runs: Mapping[int, StudyRun], threads: int) -> Generator[Event]:
    for index, run in runs.items():
        try:
            evolution = Evolution(run.plan.config, run.checkpoint, threads)
            while True:
                if not evolution.is_compiled:
                    yield index, WillCompile()
                yield index, (turn := take_turn(evolution, _TURN_SECONDS_HERE))
                if turn.result:
                    break
        except Exception as error:
            yield index, error


def _in_processes(runs: Mapping[int, StudyRun], threads: int) -> Generator[Event]:
    workers = min(threads, len(runs))
    pool = ProcessPoolExecutor(workers, initializer=_follow_parent, initargs=(os.getpid(),))
    waiting = deque(runs)
    checkpoints = {index: run.checkpoint for index, run in runs.items()}
    may_compile: set[int] = set()
    under_way: dict[Future[Turn | WillCompile], int] = {}
    try:
        while waiting or under_way:
            share = max(1, threads // (len(waiting) + len(under_way)))
            # Twice as many runs as workers take turns: no worker waits for this process, and the last
            # runs end together.
            while waiting and len(under_way) < 2 * workers:
                index = waiting.popleft()
                start = (runs[index].plan.config, checkpoints[index])
                try:
                    with _interrupts_held():
                        future = pool.submit(_turn_elsewhere, *start, share, index in may_compile)
                    under_way[future] = index
                except BrokenExecutor as error:  # a process was killed, perhaps for want of memory
                    yield index, error
            for future in wait(under_way, return_when=FIRST_COMPLETED).done:
                index = under_way.pop(future)
                try:
                    turn = future.result()
                except Exception as error:
                    yield index, error
                    continue
                if isinstance(turn, WillCompile):
                    may_compile.add(index)
                else:
                    may_compile.discard(index)
                    checkpoints[index] = turn.checkpoint
                if isinstance(turn, WillCompile) or turn.result is None:
                    waiting.appendleft(index)
                yield index, turn
    finally:
        pool.shutdown(kill_workers=True)


def _turn_elsewhere(
    config: Config, checkpoint: bytes | None, threads: int, may_compile: bool
) -> Turn | WillCompile:
    """A process can only tell of a compilation by coming back before it."""
    evolution = Evolution(config, checkpoint, threads)
    return (
        take_turn(evolution, _TURN_SECONDS_ELSEWHERE)
        if may_compile or evolution.is_compiled
        else WillCompile()
    )


@contextmanager
def _interrupts_held() -> Iterator[None]:
    """A process that is started meanwhile inherits this, so an early Ctrl-C prints no traceback from it."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _follow_parent(parent: int) -> None:
    """Leave Ctrl-C to the parent, and end when it does, even by `kill -9`."""
    import psutil

    def watch() -> None:
        while os.getppid() == parent and psutil.pid_exists(parent):
            time.sleep(0.2)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=watch, daemon=True).start()
