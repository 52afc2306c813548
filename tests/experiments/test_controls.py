"""What users can do to runs and experiments."""

import pytest

from experiments import limits
from experiments.errors import Refused
from experiments.models import Experiment, Run, State
from experiments.presenters import payloads
from experiments.services import controls
from experiments.services.experiments import add_replications, set_notes
from simulation.config.model import parse_config
from simulation.config.sweep import expand
from simulation.core.settings import ConfigError
from tests.support.configs import tiny_config, undisturbed
from tests.support.factories import evolve_everything, evolved, queued

SWEEP = {"sweep": {"method.population": [4, 8]}}


def stored_plan(experiment):
    """Its runs' settings, having checked that its own config would plan the very same."""
    experiment.refresh_from_db()
    stored = [(run.condition, run.replication, run.config) for run in experiment.runs.all()]
    planned = expand(parse_config(experiment.config))
    assert stored == [(run.condition, run.replication, run.config.table()) for run in planned]
    return stored


@pytest.mark.parametrize(
    ("action", "after"),
    [
        ("pause", "paused paused paused finished cancelled failed"),
        ("resume", "queued running queued finished cancelled failed"),
        ("cancel", "cancelled cancelled cancelled finished cancelled failed"),
        ("retry", "queued running paused finished queued queued"),
    ],
)
def test_an_action_on_an_experiment_changes_only_the_runs_that_it_fits(owner, action, after):
    experiment, bystander = queued(owner, replications=6), queued(owner)
    for run, state in zip(experiment.runs.all(), State.values, strict=True):
        Run.objects.filter(pk=run.pk).update(state=state)
    assert controls.ACTIONS[action](experiment) > 0
    assert controls.ACTIONS[action](experiment) == 0
    assert [run.state for run in experiment.runs.all()] == after.split()
    assert bystander.runs.get().state == "queued"


def test_an_action_on_a_run_leaves_the_rest_of_its_study(owner):
    experiment = queued(owner, replications=2)
    controls.pause(experiment.runs.first())
    snapshot = payloads.experiment_snapshot(experiment)
    assert [run["state"] for run in snapshot["runs"]] == ["paused", "queued"]
    assert (snapshot["state"], snapshot["actions"]) == ("queued", ["pause", "resume", "cancel", "extend"])


def test_an_extended_run_ends_as_one_that_was_longer_from_the_start(owner):
    experiment = evolved(owner)
    controls.extend(experiment.runs.get(), 2)
    run = experiment.runs.get()
    assert (run.state, run.score, run.digest) == ("queued", None, "")
    evolve_everything()
    assert experiment.runs.get().digest == undisturbed(tiny_config(generations=5))[1].digest
    stored_plan(experiment)


def test_a_study_that_grew_is_the_one_that_was_asked_for_whole(owner):
    sweep = {"method.population": [4, 8], "seed": [1, 2]}  # not in the order that jsonb would give them
    grown = queued(owner, sweep=sweep)
    grown.refresh_from_db()
    controls.extend(grown, 4)
    add_replications(grown, 2)
    assert stored_plan(grown) == stored_plan(queued(owner, sweep=sweep, generations=7, replications=3))


def test_a_study_on_a_budget_is_extended_by_episodes(owner):
    experiment = queued(owner, SWEEP, episode_budget=80)
    before = [run.generations for run in experiment.runs.all()]
    assert controls.extension_unit(experiment) == "episodes"
    controls.extend(experiment, 80)
    assert [run.generations for run in experiment.runs.all()] == [2 * length for length in before]
    stored_plan(experiment)


@pytest.mark.parametrize(
    ("request_", "reason"),
    [
        (lambda experiment: controls.extend(experiment, 0), "at least 1"),
        (lambda experiment: controls.extend(experiment, 10**30), "generations must be"),
        (lambda experiment: controls.extend(experiment.runs.first(), 10**30), "generations must be"),
        (lambda experiment: add_replications(experiment, 0), "at least one"),
        (lambda experiment: add_replications(experiment, 10**6), "replications must be"),
        (lambda experiment: set_notes(experiment, "x" * (limits.MAX_NOTES_CHARACTERS + 1)), "20,000"),
        (lambda experiment: set_notes(experiment, "\0"), "null character"),
    ],
)
def test_a_request_past_a_limit_is_refused_and_changes_nothing(owner, request_, reason):
    experiment = queued(owner, SWEEP)
    before = stored_plan(experiment)
    with pytest.raises(Refused, match=reason):
        request_(experiment)
    assert stored_plan(experiment) == before
    assert experiment.notes == ""


def test_an_extension_that_would_change_nothing_is_refused(owner):
    with pytest.raises(Refused, match="another generation"):
        controls.extend(queued(owner, SWEEP, episode_budget=80), 1)


def test_a_study_of_different_lengths_is_extended_run_by_run(owner):
    experiment = queued(owner, sweep={"generations": [2, 4]})
    with pytest.raises(Refused, match="one at a time"):
        controls.extend(experiment, 1)
    controls.extend(experiment.runs.first(), 1)
    assert [run.generations for run in experiment.runs.all()] == [3, 4]


def test_a_bad_sweep_stores_nothing(owner):
    with pytest.raises(ConfigError, match=r"world\.prey"):
        queued(owner, sweep={"world.prey": [1, 99]})
    assert not Experiment.objects.exists()
