"""Extending and cancelling lose nothing, in whatever order they and the workers come."""

from contextlib import suppress
from io import BytesIO, StringIO

import pytest
from django.core.management import call_command
from django.db import transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from experiments.errors import Refused
from experiments.jobs import commits
from experiments.models import Experiment, Run, SavePoint
from experiments.presenters import payloads
from experiments.selectors import runs
from experiments.selectors.bundles import export_bundle
from experiments.services import controls
from experiments.services.bundles import import_bundle
from experiments.services.experiments import add_replications
from simulation.config.new_input import accept
from simulation.core.settings import ConfigError
from simulation.evolution.driver import Evolution
from tests.support.configs import tiny_config, undisturbed
from tests.support.factories import evolve_everything, evolved, next_slice, queued

pytestmark = pytest.mark.usefixtures("one_generation_per_slice")

SWEEP = {"sweep": {"method.population": [4, 8]}}


def stored(experiment):
    """All that a user can see or export."""
    everything = [Experiment.objects.get(pk=experiment.pk).config]
    for run in experiment.runs.all():
        parts = (
            run.config,
            run.thumbnail,
            bytes(run.team),
            runs.checkpoint(run),
            runs.history(run).tobytes(),
        )
        everything.append((payloads.run_snapshot(run), runs.recorded_episodes(run), parts))
    return everything


def assert_sound(experiment):
    """Each run is what the driver alone makes of its config, as far as it has come."""
    for run in experiment.runs.all():
        config = runs.run_config(run)
        assert run.generation <= run.generations == config.generations
        history, result = undisturbed(config)
        if run.generation:
            assert runs.history(run).tobytes() == history[: run.generation].tobytes()
            assert Evolution(config, runs.checkpoint(run)).generation == run.generation
        assert run.digest == (result.digest if run.state == "finished" else "")


def take_turns(count):
    for _ in range(count):
        next_slice().evolve()


def standing(experiment):
    return list(experiment.runs.values_list("state", "generation", "generations"))


def fail_next_turn():
    current = next_slice()
    commits.fail(current.run, current.lease, "MemoryError")


MEANWHILE = {
    "nothing": lambda subject: None,
    "commits": lambda subject: take_turns(2),
    "a pause": lambda subject: (take_turns(1), controls.pause(subject)),
    "a failure": lambda subject: (take_turns(1), fail_next_turn()),
    "another extension": lambda subject: (take_turns(1), controls.extend(subject, 2), take_turns(3)),
}


@pytest.mark.parametrize("meanwhile", MEANWHILE)
@pytest.mark.parametrize("by_run", [True, False])
def test_cancelling_an_extension_brings_back_the_finished_run(owner, meanwhile, by_run):
    experiment = evolved(owner)
    before, subject = stored(experiment), experiment.runs.get() if by_run else experiment
    controls.extend(subject, 3)
    MEANWHILE[meanwhile](subject)
    assert "cancel" in payloads.progress(experiment.runs.get())["actions"]
    assert "cancel" in payloads.experiment_snapshot(experiment)["actions"]
    assert controls.cancel(subject) == 1
    assert controls.cancel(subject) == 0
    assert stored(experiment) == before

    controls.extend(subject, 2)
    evolve_everything()
    assert standing(experiment) == [("finished", 5, 5)]
    assert_sound(experiment)
    assert not SavePoint.objects.exists()


@pytest.mark.parametrize(("length", "more"), [({}, 2), ({"episode_budget": 24}, 16)])
def test_a_study_goes_back_as_a_whole_and_verifies(owner, tmp_path, length, more):
    experiment = evolved(owner, SWEEP, replications=2, **length)
    before = stored(experiment)
    controls.extend(experiment, more)
    take_turns(5)
    assert {"finished", "running", "queued"} == {state for state, *_ in standing(experiment)}
    assert controls.cancel(experiment) == 4
    assert stored(experiment) == before

    experiment.refresh_from_db()
    export_bundle(experiment, file := BytesIO())
    copy = import_bundle(owner, file)
    assert standing(copy) == standing(experiment)
    assert_sound(copy)
    (path := tmp_path / "study.zip").write_bytes(file.getvalue())
    call_command("verify", path, stdout=(printed := StringIO()))
    assert "the results match in 4 of 4 runs" in printed.getvalue()


def test_the_next_extension_goes_on_from_the_cancelled_one(owner):
    experiment = evolved(owner, replications=2)
    controls.extend(experiment, 3)
    take_turns(5)
    controls.cancel(experiment)
    controls.extend(experiment, 3)
    assert standing(experiment) == [("queued", 6, 6), ("queued", 5, 6)]
    take_turns(2)
    assert standing(experiment) == [("finished", 6, 6)] * 2
    assert_sound(experiment)


@pytest.mark.parametrize("more", [1, 2], ids=["its last commit", "an earlier commit"])
@pytest.mark.parametrize("extended_again", [False, True])
def test_a_commit_that_comes_after_cancel_changes_nothing(owner, more, extended_again):
    experiment = evolved(owner)
    controls.extend(experiment, more)
    late = next_slice()
    controls.cancel(experiment)
    if extended_again:
        controls.extend(experiment, 1)
    before = standing(experiment)
    late.evolve()
    assert standing(experiment) == before
    assert_sound(experiment)


def test_a_cancel_that_comes_after_the_last_commit_keeps_the_longer_result(owner, monkeypatch):
    experiment = evolved(owner, replications=2)
    controls.extend(experiment, 1)
    monkeypatch.setattr(commits.extensions, "settle", lambda _: None)  # as if the worker died just before
    evolve_everything()
    assert controls.cancel(experiment) == 0
    assert standing(experiment) == [("finished", 4, 4)] * 2
    assert stored(experiment)[0]["generations"] == 4


def test_a_study_keeps_its_new_length_until_its_last_run_is_taken_back(owner):
    experiment = evolved(owner, replications=2)
    before = stored(experiment)
    controls.extend(experiment, 2)
    controls.cancel(experiment.runs.first())
    assert standing(experiment) == [("finished", 3, 3), ("queued", 3, 5)]
    assert Experiment.objects.get().config["generations"] == 5
    controls.cancel(experiment.runs.last())
    assert stored(experiment) == before


def test_a_run_whose_own_extension_has_finished_is_not_taken_back_with_another(owner):
    experiment = evolved(owner, replications=2)
    for run in experiment.runs.all():
        controls.extend(run, 1)
    take_turns(1)
    controls.cancel(experiment)
    assert standing(experiment) == [("finished", 4, 4), ("finished", 3, 3)]


def test_runs_without_a_result_go_back_to_the_length_of_those_with_one(owner):
    experiment = evolved(owner)
    controls.extend(experiment, 2)
    add_replications(experiment, 1)
    controls.cancel(experiment)
    assert standing(experiment) == [("finished", 3, 3), ("cancelled", 0, 3)]
    controls.retry(experiment)
    evolve_everything()
    assert standing(experiment) == [("finished", 3, 3)] * 2
    assert_sound(experiment)


def test_a_run_that_never_finished_keeps_its_extension_for_a_retry(owner):
    experiment = queued(owner)
    controls.extend(experiment, 2)
    controls.cancel(experiment)
    assert standing(experiment) == [("cancelled", 0, 5)]


def test_cancelling_added_replications_leaves_the_finished_ones(owner):
    experiment = evolved(owner, replications=2)
    before = list(experiment.runs.values())
    add_replications(experiment, 2)
    take_turns(1)
    controls.cancel(experiment)
    assert list(experiment.runs.values())[:2] == before
    assert standing(experiment)[2:] == [("cancelled", 1, 3), ("cancelled", 0, 3)]


def test_a_stored_study_grows_although_a_new_one_like_it_would_be_refused(owner):
    idle = {"sweep": {"world.learning_rate": [0.1, 0.2]}}  # while learning is off
    with pytest.raises(ConfigError, match="learning"):
        accept(tiny_config(idle).table())
    experiment = queued(owner, idle)
    controls.extend(experiment, 1)
    add_replications(experiment, 1)
    assert standing(experiment) == [("queued", 0, 4)] * 4


def test_a_result_of_another_engine_comes_back_as_that_engine_left_it(owner):
    experiment = evolved(owner)
    Run.objects.update(engine_version=0)
    before = stored(experiment)
    controls.extend(experiment, 2)
    controls.change_engine(experiment)
    take_turns(1)
    controls.cancel(experiment)
    assert stored(experiment) == before


ACTIONS = [
    "extend",
    "extend",
    "cancel",
    "cancel",
    "pause",
    "resume",
    "retry",
    "claim",
    "commit",
    "turns",
    "fail",
]


@settings(max_examples=25, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))
@given(steps=st.lists(st.tuples(st.sampled_from(ACTIONS), st.integers(0, 2)), min_size=6, max_size=14))
def test_no_order_of_actions_leaves_a_finished_study_without_its_results(owner, steps):
    with transaction.atomic():
        experiment, held = evolved(owner, replications=2, generations=1), []
        for action, number in steps:
            subject = [experiment, *experiment.runs.all()][number]
            if action == "extend":
                with suppress(Refused):  # each run may have been extended alone already
                    controls.extend(subject, 2)
            elif action in controls.ACTIONS:
                controls.ACTIONS[action](subject)
            elif action == "commit" and held:
                held.pop().evolve()
            elif action == "turns":
                for _ in range(number + 1):
                    (current := next_slice()) and current.evolve()
            elif action == "claim" and (current := next_slice()):
                held.append(current)
            elif action == "fail" and (current := next_slice()):
                commits.fail(current.run, current.lease, "MemoryError")
        controls.cancel(experiment)
        for late in held:
            late.evolve()
        assert {state for state, *_ in standing(experiment)} == {"finished"}
        assert_sound(experiment)
        transaction.set_rollback(True)
