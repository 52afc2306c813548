"""What the example package has evolved, opened by this process, which lacks it."""

import json
import shutil
from pathlib import Path

import pytest
from django.core.management import CommandError, call_command

import simulation
from experiments.errors import Refused
from experiments.jobs.turns import next_run
from experiments.models import Run, State, Worker
from experiments.presenters.payloads import progress
from experiments.selectors.bundles import export_bundle
from experiments.services import controls
from experiments.services.bundles import import_experiment
from experiments.services.experiments import add_replications
from simulation.storage.reading import open_experiment
from tests.support.factories import evolve_everything, evolved, lone_worker, queued

METHOD = "the method climb (from the package predprey-tag)"
WORLD = "the world tag (from the package predprey-tag)"
NEEDS_BOTH = f"This needs {METHOD} and {WORLD}, which are not available here."


def imported(owner, path):
    with open_experiment(path) as stored:
        return import_experiment(owner, stored)


def records(path):
    with open_experiment(path) as stored:
        return [stored.run(number).record for number in stored.plans]


def reason(refused):
    return str(refused.value)


@pytest.fixture(scope="module")
def half_done(equipped):
    """The study's first shard, in which the run of `climb` has not begun."""
    out = equipped.folder / "shard"
    equipped.command("evolve", equipped.folder / "study.toml", "--shard=1/2", "--out", out, "--figures")
    return out


def test_python_loads_it_and_says_what_going_on_needs(study):
    results = simulation.load(study)
    stored = json.loads((study / "results.json").read_text())["runs"]
    assert [(run["score"], run["digest"]) for run in results.runs()] == [
        (run["score"], run["digest"]) for run in stored
    ]
    for source in (results.config, study / "config.toml"):
        with pytest.raises(simulation.ConfigError) as refused:
            simulation.evolve(source, out=study)
        assert reason(refused) == NEEDS_BOTH
    with pytest.raises(simulation.ConfigError, match="needs the world tag"):
        results.team(0)


def test_it_passes_through_the_app_and_every_stored_form_whole(owner, equipped, study, tmp_path):
    with (tmp_path / "exported.zip").open("wb") as file:
        export_bundle(imported(owner, study), file)
    for _ in range(2):  # the second time, the folder holds it already
        call_command("export", str(tmp_path / "exported.zip"), tmp_path / "folder", "--figures")
    assert records(tmp_path / "folder") == records(study)
    verified = equipped.command("verify", tmp_path / "folder", "--threads=1")
    assert verified.stdout.endswith("the results match in 2 of 2 runs.\n")


def test_a_folder_that_does_not_state_its_plug_ins_opens_too(study, tmp_path):
    shutil.copytree(study, tmp_path / "older")
    for path in [*tmp_path.glob("older/*.json"), *tmp_path.glob("older/runs/*/run.json")]:
        described = json.loads(path.read_text())
        described.get("config", {}).pop("plugins", None)
        path.write_text(json.dumps(described))
    results = simulation.load(tmp_path / "older")
    assert results.runs() == simulation.load(study).runs()
    assert results.config.missing.startswith("This needs the method climb and the world tag,")


def test_verify_says_that_it_cannot_check(study, capsys):
    with pytest.raises(CommandError, match="2 of 2 runs could not be checked") as refused:
        call_command("verify", study)
    assert refused.value.returncode == 3
    assert f"cannot be checked: this needs {METHOD} and {WORLD}" in capsys.readouterr().out


def test_its_pages_open_and_what_would_evolve_it_is_refused(owner, owner_client, study):
    experiment = imported(owner, study)
    run, home = experiment.runs.last(), f"/experiments/{experiment.pk}/"
    before = list(experiment.runs.values()), experiment.config
    for path in (home, f"{home}runs/{run.pk}/", f"{home}clone/"):
        assert NEEDS_BOTH in owner_client.get(path, follow=True).text, path
    for page in ("explore", "play"):
        assert f"This needs {WORLD}" in owner_client.get(f"{home}runs/{run.pk}/{page}/").text
    assert "Tag" in owner_client.get("/").text

    for change in (
        lambda: controls.extend(run, 1),
        lambda: controls.extend(experiment, 96),
        lambda: add_replications(experiment, 1),
    ):
        with pytest.raises(Refused) as refused:
            change()
        assert reason(refused) == NEEDS_BOTH
    experiment.refresh_from_db()
    assert (list(experiment.runs.values()), experiment.config) == before


def test_a_worker_that_lacks_it_leaves_its_run_for_another(owner, study, half_done):
    experiment = imported(owner, half_done)
    waiting = experiment.runs.get(state=State.PAUSED)
    assert (waiting.generation, waiting.config) == (0, records(study)[1].config)
    controls.resume(experiment)
    other = queued(owner)
    lone_worker(1)._renew()
    evolve_everything()

    waiting.refresh_from_db()
    assert (other.runs.get().state, waiting.state, waiting.attempts) == (State.FINISHED, State.QUEUED, 0)
    assert next_run() is None
    assert progress(waiting)["waiting"] == f"Waiting for a worker that has {METHOD} and {WORLD}."


def test_a_begun_run_is_running_only_while_a_worker_has_its_plug_ins(owner, owner_client, half_done):
    run = imported(owner, half_done).runs.get(state=State.PAUSED)
    Run.objects.filter(pk=run.pk).update(state=State.RUNNING)
    run.refresh_from_db()
    lone_worker(1)._renew()
    for further_kind, state in [("", "queued"), ("world.tag ", "queued"), ("method.climb ", "running")]:
        Worker.objects.update(kinds=Worker.objects.get().kinds + further_kind)
        assert progress(run)["state"] == state
        assert ("Waiting for a worker" in progress(run)["waiting"]) == (state == "queued")
        assert ("Waiting for a worker" in owner_client.get("/").text) == (state == "queued")


def test_a_result_speaks_only_of_the_teams_that_its_world_has(owner, owner_client, study):
    for experiment, has_script in [(imported(owner, study), False), (evolved(owner), True)]:
        page = owner_client.get(f"/experiments/{experiment.pk}/runs/{experiment.runs.first().pk}/").text
        assert ("Scripted predators" in page) == has_script


def test_a_released_folder_with_a_scripts_method_opens_and_keeps_its_settings(tmp_path):
    """Version 0.1.0 swept single_pool against its manual's hill_climbing, which has fewer settings."""
    results = simulation.load(Path(__file__).with_name("released-with-a-script.zip"))
    assert results.team(0).record(0).frames == 61
    results.save(tmp_path / "again.zip")
    climbed = records(tmp_path / "again.zip")[0]
    assert climbed.config["method"] == {"kind": "hill_climbing", "population": 8}
