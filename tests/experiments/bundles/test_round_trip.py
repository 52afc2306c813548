import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from django.forms.models import model_to_dict

from experiments.models import Experiment
from experiments.selectors import runs as stored
from experiments.services import bundles, controls
from experiments.services.bundles import import_bundle
from experiments.services.experiments import add_replications, set_notes
from simulation.storage.verification import Agreement
from simulation.study.verification import verify
from tests.support.bundles import exported, files_of, opened
from tests.support.configs import tiny_config, undisturbed
from tests.support.factories import evolve_everything, evolved, next_slice, queued
from tests.support.processes import Installation

SHORT = {"world.cycles": 60}


def contents(run):
    of_the_queue = ["id", "experiment", "worker", "lease_until", "fence", "attempts", "watched_until"]
    return model_to_dict(run, exclude=of_the_queue) | {
        "history": stored.history(run).tobytes(),
        "checkpoint": stored.checkpoint(run),
        "team": stored.final_team(run).tobytes(),
        "recordings": stored.recorded_episodes(run),
    }


def agreements(bundle):
    stored = opened(bundle)
    return [finding.agreement for finding in verify(stored, stored.plans, threads=1)]


@pytest.mark.parametrize(
    "settings",
    [
        SHORT | {"world.learning": True, "method.kind": "single_pool"},
        SHORT | {"method.kind": "cma_es"},
        {"world.kind": "hexapod", "method.kind": "pal"},
    ],
    ids=lambda settings: settings["method.kind"],
)
def test_a_run_is_restored_whole_and_extends_as_if_it_had_never_left(owner, settings, monkeypatch):
    monkeypatch.setattr(bundles, "GENERATIONS_PER_SLICE", 2)
    original = evolved(owner, settings)
    set_notes(original, "Première ligne\n\\u0000 and 🐾")
    bundle = exported(original)
    copy = import_bundle(owner, io.BytesIO(bundle))
    assert (copy.name, copy.notes, copy.config) == (original.name, original.notes, original.config)
    assert contents(copy.runs.get()) == contents(original.runs.get())
    assert exported(copy) == bundle

    controls.extend(copy.runs.get(), 2)
    evolve_everything()
    history, result = undisturbed(tiny_config(settings, generations=5))
    assert copy.runs.get().digest == result.digest
    assert np.array_equal(stored.champion(copy.runs.get(), 2), history["champion"][2])
    assert agreements(exported(copy)) == [Agreement.MATCHES]


@pytest.mark.parametrize(
    "settings",
    [
        SHORT | {"world.predators": 0},
        SHORT | {"world.predators": 12, "world.prey": 4},
        SHORT | {"episode_budget": 24, "sweep": {"method.population": [4, 8]}},
        {"world.kind": "hexapod", "world.predators": 1, "method.kind": "team_genome"},
    ],
    ids=["no predators", "the largest teams", "an episode budget", "one hexapod"],
)
def test_unusual_experiments_verify_too(owner, settings):
    assert set(agreements(exported(evolved(owner, settings)))) == {Agreement.MATCHES}


def test_a_study_that_has_grown_comes_back_with_every_run_in_its_place(owner):
    design = {
        "sweep": {"world.predators": [3, 2], "seed": [7]},
        "conditions": {"usual": {}, "few": {"episodes": 2}},
    }
    study = evolved(owner, SHORT | design)
    add_replications(study, 1)
    controls.extend(study.runs.first(), 1)
    study.refresh_from_db()
    copy = import_bundle(owner, io.BytesIO(exported(study)))
    columns = ("condition", "axes", "replication", "generations", "digest")
    assert list(copy.runs.values(*columns)) == list(study.runs.values(*columns))


def test_unfinished_runs_arrive_paused_verify_so_far_and_go_on(owner, settings):
    settings.SLICE_SECONDS = 0
    original = queued(owner, SHORT, replications=2)
    next_slice().evolve()
    bundle = exported(original)
    controls.cancel(original)
    assert agreements(bundle) == [Agreement.MATCHES, Agreement.NOT_BEGUN]
    copy = import_bundle(owner, io.BytesIO(bundle))
    assert list(copy.runs.values_list("state", "generation")) == [("paused", 1), ("paused", 0)]
    controls.resume(copy)
    evolve_everything()
    assert copy.runs.first().digest == undisturbed(tiny_config(SHORT))[1].digest


def test_a_bundle_has_tables_and_a_config_for_people_to_read(study_bundle):
    files = files_of(study_bundle)
    assert len(files["tables/runs.csv"].splitlines()) == 3
    assert b'"world.predators"' in files["config.toml"]
    assert not any(b"author" in data for data in files.values())


def test_a_failure_while_storing_leaves_nothing_behind(owner, study_bundle, monkeypatch):
    restore = bundles._restore

    def fail_at_the_second(experiment, run):
        if experiment.runs.exists():
            raise OSError("No space left on device")
        restore(experiment, run)

    monkeypatch.setattr(bundles, "_restore", fail_at_the_second)
    with pytest.raises(OSError, match="No space"):
        import_bundle(owner, io.BytesIO(study_bundle))
    assert not Experiment.objects.exists()


def test_a_bundle_goes_to_a_fresh_data_folder_and_verifies(study_bundle, tmp_path):
    sent, returned = tmp_path / "sent.zip", tmp_path / "returned.zip"
    sent.write_bytes(study_bundle)
    with Installation(tmp_path / "elsewhere") as elsewhere:
        elsewhere.command("export", int(elsewhere.command("import", sent).stdout), returned)
        report = elsewhere.command("verify", returned, "--threads", 1).stdout
    assert returned.read_bytes() == study_bundle
    assert report.endswith("Verified: the results match in 2 of 2 runs.\n")


def test_the_commands_explain_what_they_cannot_do(owner, tmp_path):
    experiment = queued(owner)
    for arguments, reason in [
        (["export", 999, tmp_path / "a.zip"], "There is no experiment 999"),
        (["export", experiment.pk, tmp_path / "missing" / "a.zip"], "No such file or directory"),
        (["export", experiment.pk, tmp_path / "a.tar"], "must end in .zip or .html"),
        (["import", tmp_path / "missing.zip"], "No such file or directory"),
        (["import", tmp_path], "not a bundle or an output folder"),
        (["verify", __file__], "not a whole zip file"),
    ]:
        with pytest.raises(CommandError, match=reason):
            call_command(*arguments)
    assert not list(tmp_path.iterdir())


def test_the_web_app_imports_a_bundle_and_says_why_it_refuses_one(owner, owner_client, study_bundle):
    refusal = owner_client.post("/import/", {"bundle": io.BytesIO(study_bundle[:-100])})
    assert "cut short" in refusal.text
    assert not Experiment.objects.exists()
    arrival = owner_client.post("/import/", {"bundle": io.BytesIO(study_bundle)})
    assert arrival.url == f"/experiments/{owner.experiments.get().pk}/"


@pytest.mark.parametrize(
    "settings",
    [
        {"sweep": {"world.prey_speed": [1]}},
        {"conditions": {"slow": {"world.prey_speed": 0.5}}},
        {"sweep": {"generations": [2]}},
        {"episode_budget": 24},
    ],
    ids=["one swept value", "one condition", "one swept length", "an episode budget"],
)
def test_a_lone_run_that_was_extended_keeps_its_condition(owner, settings):
    experiment = evolved(owner, SHORT | settings)
    controls.extend(experiment.runs.get(), 2)
    add_replications(experiment, 1)
    first, second = import_bundle(owner, io.BytesIO(exported(experiment))).runs.all()
    assert (second.condition, second.axes) == (first.condition, first.axes)
    assert second.generations == settings.get("sweep", {}).get("generations", [first.generations])[0]


def test_a_study_whose_extension_was_cancelled_verifies_as_it_had_finished(owner, one_generation_per_slice):
    study = evolved(owner, SHORT, replications=2)
    before = exported(study)
    controls.extend(study, 5)
    next_slice().evolve()
    controls.cancel(study)
    study.refresh_from_db()
    assert agreements(exported(study)) == [Agreement.MATCHES] * 2
    assert files_of(exported(study))["results.json"] == files_of(before)["results.json"]
