"""The commands, on output folders."""

import json

import pytest
from django.core.management import CommandError, call_command

import simulation
from experiments.models import Experiment
from experiments.selectors.runs import recorded_episodes
from experiments.services import controls
from simulation.config_files import to_toml
from tests.support.configs import tiny_config
from tests.support.factories import evolve_everything, evolved
from tests.support.processes import Installation

HEXAPODS = {"world.kind": "hexapod", "method.kind": "team_genome", "replications": 2}


@pytest.fixture(autouse=True)
def config(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "study.toml").write_text(to_toml(tiny_config(HEXAPODS, name="σ 研究")), "utf-8")


def evolve(*arguments):
    call_command("evolve", "study.toml", "--threads=1", *arguments, "--figures")


def test_a_shard_imports_with_what_the_app_would_have_stored_and_goes_on(owner):
    evolve("--shard=1/2", "--out=shard")
    call_command("import", "shard")
    imported = Experiment.objects.get()
    assert [run.state for run in imported.runs.all()] == ["finished", "paused"]
    controls.resume(imported)
    for ours, theirs in zip(imported.runs.all(), evolved(owner, HEXAPODS).runs.all(), strict=True):
        ours.refresh_from_db()
        assert (ours.digest, ours.curve, ours.thumbnail) == (theirs.digest, theirs.curve, theirs.thumbnail)
        assert recorded_episodes(ours) == recorded_episodes(theirs)


def test_merge_names_the_missing_runs_and_its_advice_works(capsys):
    evolve("--shard=2/2", "--out=shard", "--json")
    status = json.loads(capsys.readouterr().out)
    assert (status["state"], [run["replication"] for run in status["runs"]]) == ("finished", [2])
    call_command("merge", "shard", "--out=all", "--figures")
    printed = capsys.readouterr().out
    assert printed.startswith("Run 1 (replication 1) is missing.\nall holds 1 of 2 runs")
    call_command(*printed.rpartition("predprey ")[2].split(), "--figures")
    assert all(run["digest"] for run in simulation.load("all").runs())


@pytest.mark.parametrize("shard", ["0/3", "4/3", "1", "1/0", "a/b"])
def test_a_shard_is_one_of_its_count(shard):
    with pytest.raises(CommandError, match="I from 1 to N"):
        evolve(f"--shard={shard}", "--out=shard")


def test_a_shard_needs_a_folder():
    with pytest.raises(CommandError, match="--shard needs --out"):
        evolve("--shard=1/2")


def test_an_experiment_leaves_the_app_as_a_folder_that_goes_on(owner):
    experiment = evolved(owner, HEXAPODS)
    controls.extend(experiment.runs.first(), 3)
    evolve_everything()
    call_command("export", experiment.pk, "out", "--figures")
    results = simulation.evolve(simulation.configure("out/config.toml", generations=4), out="out", threads=1)
    assert [row["generation"] for row in results.history()] == [*range(6), *range(4)]


def test_folders_need_no_data_folder_and_any_encoding_will_do(tmp_path):
    elsewhere = Installation(tmp_path, PYTHONIOENCODING="cp1252")
    printed = elsewhere.command("evolve", "study.toml", "--out=out", "--threads=1", "--figures").stdout
    assert printed.startswith("\\u03c3")
    assert "\\u7814" in elsewhere.command("export", "out", "研.zip").stdout
    assert len(simulation.load("研.zip")) == 2
    assert not (tmp_path / "data").exists()
