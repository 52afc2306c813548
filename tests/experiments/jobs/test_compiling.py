"""A worker that waits for a kernel: the real heartbeat, beside a compilation that lasts until it is let go."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.db.models.functions import Now

from experiments.models import Run
from experiments.presenters import payloads
from experiments.services import controls
from simulation.worlds.base import World
from simulation.worlds.khepera.world import KheperaWorld
from tests.support.configs import CURRICULUM, SHORT, tiny_config, undisturbed
from tests.support.factories import lone_worker, queued
from tests.support.waiting import wait_for

pytestmark = pytest.mark.django_db(transaction=True)
STAGE_ONES_PREY_SPEED = 0.6


@pytest.fixture
def compiled(monkeypatch):
    """Stage 1 has no kernel until this event is set."""
    event, warm_up = threading.Event(), World.warm_up

    def is_compiled(world):
        return event.is_set() or world.settings.prey_speed != STAGE_ONES_PREY_SPEED

    monkeypatch.setattr(KheperaWorld, "is_compiled", property(is_compiled))
    monkeypatch.setattr(
        World, "warm_up", lambda world: (is_compiled(world) or event.wait()) and warm_up(world)
    )
    return event


@pytest.fixture
def generations():
    return 3


@pytest.fixture
def experiment(owner, compiled, settings, generations):
    """Of one run, whose worker is compiling."""
    settings.LEASE_SECONDS = 1
    experiment, worker = queued(owner, SHORT | CURRICULUM, generations=generations), lone_worker(1)
    worker.start()
    with ThreadPoolExecutor(1) as pool:
        pool.submit(worker.take_turns)
        try:
            wait_for(lambda: payloads.experiment_snapshot(experiment)["compiling"])
            yield experiment
        finally:
            compiled.set()
    worker.stop()


def progress():
    return payloads.progress(Run.objects.get())


def test_a_compilation_is_told_of_and_costs_neither_work_nor_the_lease_nor_evolving_time(
    experiment, compiled
):
    started, before = time.monotonic(), Run.objects.get()
    assert (progress()["compiling"], before.generation) == (payloads.COMPILING, 1)
    wait_for(lambda: Run.objects.annotate(now=Now()).filter(now__gt=before.lease_until).exists())
    assert Run.objects.leased().get().fence == before.fence
    waited = time.monotonic() - started
    compiled.set()
    wait_for(lambda: progress()["state"] == "finished")
    assert progress()["digest"] == undisturbed(tiny_config(SHORT | CURRICULUM))[1].digest
    assert progress()["seconds"] < waited
    assert progress()["compiling"] == ""


@pytest.mark.parametrize("generations", [100_000])
@pytest.mark.parametrize(("action", "state"), [(controls.pause, "paused"), (controls.cancel, "cancelled")])
def test_pause_and_cancel_act_at_once_and_hold(experiment, compiled, action, state):
    action(experiment)
    assert (progress()["state"], progress()["compiling"]) == (state, "")
    compiled.set()
    wait_for(lambda: not Run.objects.leased().exists())
    assert progress()["state"] == state
