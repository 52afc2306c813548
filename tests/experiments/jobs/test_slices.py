"""Slices, leases and commits, with the real driver and database."""

import numpy as np
import pytest
from django.db import OperationalError
from django.db.models.functions import Now

from experiments.jobs import commits
from experiments.jobs.leases import claim
from experiments.jobs.slices import MAX_ATTEMPTS
from experiments.models import Run
from experiments.presenters import curves, payloads
from experiments.selectors import runs
from experiments.services import controls
from experiments.services.experiments import delete
from simulation.evolution.driver import Evolution
from simulation.evolution.evaluation import Evaluator
from tests.support.configs import undisturbed
from tests.support.factories import evolve_everything, evolved, lone_worker, next_slice, queued

pytestmark = pytest.mark.usefixtures("one_generation_per_slice")


def lapse():
    Run.objects.leased().update(lease_until=Now())


def assert_as_the_driver_alone(run):
    run.refresh_from_db()
    history, result = undisturbed(runs.run_config(run))
    assert (run.state, run.digest, run.score) == ("finished", result.digest, result.score)
    assert (run.episodes, run.robot_steps) == (result.episodes, result.robot_steps)
    assert runs.history(run).tobytes() == history.tobytes()
    assert run.curve == curves.extended({}, history)
    np.testing.assert_array_equal(runs.final_team(run), result.team, strict=True)


@pytest.fixture
def spoil_generation_two(monkeypatch):
    def spoil(how):
        play = Evolution._play

        def spoilt(self, trial, stage, generation, should_stop):
            outcome = play(self, trial, stage, generation, should_stop)
            return how(outcome) if generation == 2 else outcome

        monkeypatch.setattr(Evolution, "_play", spoilt)

    return spoil


@pytest.mark.parametrize("kind", ["khepera", "hexapod"])
def test_a_run_evolved_in_slices_is_the_one_that_the_driver_gives(owner, kind):
    run = evolved(owner, {"world.kind": kind}).runs.get()
    assert run.slices.count() == 3
    assert_as_the_driver_alone(run)


def test_each_generations_champion_can_be_read_back(owner):
    run = evolved(owner).runs.get()
    history, _ = undisturbed(runs.run_config(run))
    for generation in range(3):
        np.testing.assert_array_equal(runs.champion(run, generation), history["champion"][generation])
    assert runs.champion(run, 3) is None
    assert runs.champion(run, -1) is None


def test_the_stored_episodes_earn_the_scores_that_the_test_gave_them(owner):
    run = evolved(owner, {"world.kind": "hexapod"}).runs.get()
    scores = Evaluator(runs.run_config(run)).test(runs.final_team(run)).scores
    episodes = runs.recorded_episodes(run)
    assert episodes.keys() == {"typical", "best", "worst"}
    assert all(episode["score"] == scores[episode["number"]] for episode in episodes.values())
    assert (episodes["worst"]["score"], episodes["best"]["score"]) == (scores.min(), scores.max())
    assert run.thumbnail["frames"] == len(run.thumbnail["x"][0]) <= payloads.THUMBNAIL_FRAMES
    assert run.thumbnail["x"][0][-1] == episodes["typical"]["x"][0][-1]


def test_only_one_of_two_workers_gets_a_run(owner):
    run = queued(owner).runs.get()
    assert claim(run, "first")
    assert claim(run, "second") is None
    assert next_slice() is None


def test_a_run_that_was_read_before_anothers_commit_cannot_be_claimed(owner):
    stale = queued(owner).runs.get()
    next_slice().evolve()
    assert claim(stale, "late") is None


@pytest.mark.parametrize("sleeper_wakes_first", [True, False])
def test_a_worker_that_lost_its_lease_commits_nothing(owner, sleeper_wakes_first):
    run = queued(owner).runs.get()
    sleeper = next_slice("sleeper")
    lapse()
    successor = next_slice("successor")
    for current in (sleeper, successor) if sleeper_wakes_first else (successor, sleeper):
        current.evolve()
    run.refresh_from_db()
    assert (run.state, run.generation, run.slices.count()) == ("running", 1, 1)
    evolve_everything()
    assert_as_the_driver_alone(run)


def test_a_pause_keeps_the_slice_under_way_and_a_resume_ends_with_the_same_digest(owner):
    run = queued(owner).runs.get()
    current = next_slice()
    controls.pause(run)
    current.evolve()
    run.refresh_from_db()
    assert (run.state, run.generation) == ("paused", 1)
    assert next_slice() is None
    controls.resume(run)
    evolve_everything()
    assert_as_the_driver_alone(run)


def test_a_run_that_is_extended_during_its_last_slice_goes_on(owner):
    run = queued(owner, generations=1).runs.get()
    current = next_slice()
    controls.extend(run, 2)
    current.evolve()
    evolve_everything()
    assert_as_the_driver_alone(run)
    assert run.generation == 3


def test_a_run_that_is_cancelled_during_its_last_slice_finishes_only_when_retried(owner):
    run = queued(owner, generations=1).runs.get()
    current = next_slice()
    controls.cancel(run)
    current.evolve()
    assert Run.objects.get().state == "cancelled"
    controls.retry(run)
    evolve_everything()
    assert_as_the_driver_alone(run)


def test_an_experiment_can_be_deleted_under_a_worker(owner):
    experiment = queued(owner)
    current = next_slice()
    delete(experiment)
    current.evolve()
    assert not Run.objects.exists()


def raise_with_a_path(outcome):
    raise FileNotFoundError(2, "No such file or directory", "/home/someone/secret")


def score_nan(outcome):
    return outcome._replace(scores=outcome.scores * np.nan)


@pytest.mark.parametrize("slice_seconds", [0, 60])
@pytest.mark.parametrize(
    ("how", "reason"),
    [
        (raise_with_a_path, "FileNotFoundError: No such file or directory"),
        (score_nan, "FloatingPointError: A team scored nan in generation 2."),
    ],
)
def test_a_run_that_goes_wrong_fails_once_with_its_reason_and_history_and_can_be_retried(
    owner, settings, monkeypatch, spoil_generation_two, how, reason, slice_seconds
):
    settings.SLICE_SECONDS = slice_seconds
    spoil_generation_two(how)
    run = evolved(owner).runs.get()
    progress = payloads.progress(run)
    assert (progress["state"], progress["error"], progress["actions"]) == ("failed", reason, ["retry"])
    assert runs.history(run)["generation"].tolist() == [0, 1]

    monkeypatch.undo()
    controls.retry(run)
    evolve_everything()
    assert_as_the_driver_alone(run)


def test_a_damaged_checkpoint_fails_the_run_instead_of_starting_it_again(owner):
    run = queued(owner).runs.get()
    next_slice().evolve()
    run.checkpoint.data = bytes(run.checkpoint.data)[:100]
    run.checkpoint.save()
    evolve_everything()
    run.refresh_from_db()
    assert (run.state, run.generation) == ("failed", 1)
    assert run.error.startswith("CheckpointError")


def test_a_run_that_kills_every_worker_is_given_up(owner):
    run = queued(owner).runs.get()
    for _ in range(MAX_ATTEMPTS):
        assert next_slice()
        lapse()
    evolve_everything()
    run.refresh_from_db()
    assert run.state == "failed"
    assert "worker died" in run.error


@pytest.mark.django_db(transaction=True)
def test_a_commit_that_keeps_failing_changes_nothing_and_fails_the_run(owner, monkeypatch):
    run = queued(owner).runs.get()
    next_slice().evolve()
    whole = runs.checkpoint(run)

    def full(*arguments):
        raise OperationalError("disk full on db.example.org")

    monkeypatch.setattr(commits.RecordedEpisode.objects, "bulk_create", full)  # after the checkpoint's write
    lone_worker(1).take_turns()
    run.refresh_from_db()
    assert (run.state, run.generation, run.slices.count()) == ("failed", 1, 1)
    assert "could not save" in run.error
    assert "example.org" not in run.error
    assert runs.checkpoint(run) == whole
    assert runs.shown_episode(run)
