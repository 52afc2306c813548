"""Who gets a worker next, and what a run that must wait says."""

from datetime import timedelta

import pytest
from django.db.models.functions import Now
from django.utils import timezone

from experiments.jobs.turns import next_run, take_turn, thread_share
from experiments.models import Experiment, Run, Worker
from experiments.models.clock import from_now
from experiments.models.experiments import SHOWN_STATE
from experiments.presenters import payloads
from experiments.selectors.workers import waiting_for
from experiments.services import controls
from simulation.core.version import ENGINE_VERSION
from tests.support.factories import evolve_everything, lone_worker, next_slice, queued

OTHER_ENGINE = ENGINE_VERSION + 1


@pytest.fixture
def colleague(django_user_model):
    return django_user_model.objects.create_user("colleague")


def present(name="tests", threads=1, engine_version=ENGINE_VERSION):
    Worker.objects.create(
        name=name, threads=threads, engine_version=engine_version, present_until=from_now(60)
    )


def turns(count):
    """The names of the experiments that get the next turns of one worker."""
    names, start = [], timezone.now()
    for number in range(count):
        run, lease = take_turn("tests")
        lease.release()
        # These turns are quicker than SQLite's clock ticks.
        Experiment.objects.filter(pk=run.experiment_id).update(served_at=start + timedelta(seconds=number))
        names.append(run.experiment.name)
    return "".join(names)


def test_users_alternate_however_many_experiments_each_has(owner, colleague):
    for name in "abc":
        queued(owner, name=name, replications=5)
    queued(colleague, name="X")
    assert turns(8) == "aXbXcXaX"


def test_a_new_run_goes_before_400_queued_ones_in_a_fixed_number_of_queries(owner, django_assert_num_queries):
    queued(owner, name="s", replications=400)
    assert turns(2) == "ss"
    small = queued(owner)
    with django_assert_num_queries(4):
        assert next_run().experiment_id == small.pk


def test_a_user_whose_turns_are_long_does_not_gather_all_the_workers(owner, colleague):
    queued(owner, name="l", replications=5)
    queued(colleague, name="s", replications=5)
    assert take_turn("held for minutes")[0].experiment.name == "l"
    assert turns(3) == "sss"


def test_a_studys_runs_are_finished_one_after_another(owner, one_generation_per_slice):
    experiment = queued(owner, replications=3)
    for _ in range(4):
        next_slice().evolve()
    assert [run.generation for run in experiment.runs.all()] == [3, 1, 0]


@pytest.mark.parametrize(("runs", "threads_each"), [(1, [8]), (3, [3, 3, 2]), (20, [1] * 8)])
def test_a_workers_threads_are_all_used_and_never_exceeded(owner, runs, threads_each):
    here = lone_worker(8)
    present(threads=8)
    queued(owner, replications=runs)
    assert [current.threads for current in iter(here._begin, None)] == threads_each


def test_a_worker_leaves_runs_for_the_other_workers_threads(owner):
    present("one", threads=8)
    present("two", threads=8)
    queued(owner, replications=4)
    assert thread_share() == 4


@pytest.mark.parametrize("urgent", ["new", "watched"])
def test_one_urgent_run_starts_while_every_thread_is_busy(owner, urgent):
    here, study = lone_worker(1), queued(owner, replications=3)
    assert here._begin()
    assert here._begin() is None
    if urgent == "new":
        wanted = queued(owner).runs.get()
    else:
        wanted = study.runs.last()
        Run.objects.filter(pk=wanted.pk).update(watched_until=from_now(60))
    assert here._begin().run == wanted
    queued(owner)
    assert here._begin() is None


def test_a_run_of_another_engine_waits_until_its_owner_agrees(owner, one_generation_per_slice):
    present()
    experiment = queued(owner, replications=2)
    next_slice().evolve()
    Run.objects.update(engine_version=OTHER_ENGINE)
    assert next_slice() is None
    for shown in (payloads.progress(experiment.runs.first()), payloads.experiment_snapshot(experiment)):
        assert f"engine version {OTHER_ENGINE}" in shown["waiting"]
        assert "change_engine" in shown["actions"]

    assert controls.change_engine(experiment) == 2
    evolve_everything()
    ended = list(experiment.runs.values_list("state", "engine_version", "verifiable"))
    assert ended == [("finished", ENGINE_VERSION, False), ("finished", ENGINE_VERSION, True)]


def test_a_waiting_run_says_what_for(owner):
    first, second = queued(owner, replications=2).runs.all()
    assert waiting_for(second).startswith("Waiting for a worker. Start one")
    present("old", engine_version=OTHER_ENGINE)
    assert "Upgrade" in waiting_for(second)
    present("tests")
    next_slice("tests")
    first.refresh_from_db()
    assert waiting_for(first) == ""
    assert waiting_for(second) == "Waiting for its turn, behind 1 run under way."
    present("successor")
    Worker.objects.filter(name="tests").update(present_until=Now())
    assert "fell silent" in waiting_for(first)


@pytest.mark.parametrize(("others", "state"), [([], "queued"), (["another"], "running")])
def test_the_last_worker_to_leave_puts_begun_runs_back_in_the_queue(
    owner, one_generation_per_slice, others, state
):
    here, experiment = lone_worker(1), queued(owner)
    for name in (here.name, *others):
        present(name)
    next_slice(here.name).evolve()
    here._leave([])
    assert experiment.runs.values_list(SHOWN_STATE, "generation").get() == (state, 1)
