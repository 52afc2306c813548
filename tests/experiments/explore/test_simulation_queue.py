import threading

import pytest

from experiments.explore import simulation_queue
from experiments.explore.simulation_queue import Overloaded, SimulationQueue, Unfinished


@pytest.fixture
def gate():
    """Work that waits for it goes on until the test ends, or sets it."""
    event = threading.Event()
    yield event
    event.set()


def ask(queue, key, work, experiment=1, patience=30, admit=lambda: None):
    return queue.result(key, work, experiment=experiment, patience=patience, admit=admit)


def start(queue, key, work, **options):
    with pytest.raises(Unfinished):
        ask(queue, key, work, patience=0, **options)


def test_work_is_done_and_admitted_once_however_often_it_is_asked_for(gate):
    queue, calls = SimulationQueue(1), []

    def work():
        calls.append("worked")
        return gate.wait()

    for _ in range(3):
        start(queue, "key", work, admit=lambda: calls.append("admitted"))
    gate.set()
    assert ask(queue, "key", work) is ask(queue, "key", work) is True
    assert calls == ["admitted", "worked"]


def test_one_experiments_backlog_does_not_hold_up_another(gate):
    queue = SimulationQueue(2)
    for key in range(simulation_queue.MOST_JOBS_OF_AN_EXPERIMENT):
        start(queue, key, gate.wait)
    with pytest.raises(Overloaded):
        ask(queue, "one more", gate.wait)
    assert ask(queue, "another's", lambda: "done", experiment=2) == "done"


def test_a_failure_reaches_the_caller_and_is_not_remembered():
    queue = SimulationQueue(1)
    with pytest.raises(ZeroDivisionError):
        ask(queue, "key", lambda: 1 / 0)
    assert ask(queue, "key", lambda: "mended") == "mended"


def test_work_that_nobody_waits_for_any_more_is_dropped(gate, monkeypatch):
    queue, begun, calls = SimulationQueue(1), threading.Event(), []
    others = set(threading.enumerate())
    start(queue, "slow", lambda: begun.set() or gate.wait())
    begun.wait()
    monkeypatch.setattr(simulation_queue, "ABANDONED_SECONDS", -1)
    start(queue, "abandoned", lambda: calls.append("worked"))
    gate.set()
    for thread in set(threading.enumerate()) - others:
        if thread.name == "simulation_queue":
            thread.join()
    assert calls == []


def test_the_cache_forgets_the_oldest_results_when_it_is_full():
    queue, third = SimulationQueue(1), bytes(simulation_queue.CACHE_BYTES // 3)
    for key in range(4):
        ask(queue, key, lambda: third)
    assert ask(queue, 3, lambda: b"again") is third
    assert ask(queue, 0, lambda: b"again") == b"again"
