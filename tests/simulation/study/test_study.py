import json
import os
import shutil

import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.config.sweep import expand
from simulation.evolution.driver import Evolution
from simulation.evolution.history import to_bytes
from simulation.storage.errors import StorageError
from simulation.storage.writing import results_json
from simulation.study import Study, run_study, scheduling

SWEEP = parse_config(
    {
        "generations": 6,
        "episodes": 1,
        "test_episodes": 100,
        "replications": 2,
        "world": {"kind": "hexapod"},
        "method": {"kind": "team_genome", "population": 16},
        "sweep": {"world.predators": [2, 3]},
    }
)


def digests(runs):
    return [run.result.digest for run in runs]


def open_and_close(config, folder=None):
    with Study.open(config, folder) as study:
        return study


def files_in(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture(scope="module")
def undisturbed():
    return run_study(SWEEP, threads=1)


@pytest.fixture
def short_turns(monkeypatch):
    monkeypatch.setattr(scheduling, "_TURN_SECONDS_HERE", 0)


def test_each_run_is_what_the_driver_gives_for_its_config_alone(undisturbed):
    alone = Evolution(expand(SWEEP)[3].config)
    history = alone.advance()
    assert undisturbed[3].result.digest == alone.result().digest
    assert to_bytes(undisturbed[3].history) == to_bytes(history)
    assert len(set(digests(undisturbed))) == 4


def test_runs_in_processes_give_the_same_digests(undisturbed):
    assert digests(run_study(SWEEP, threads=2)) == digests(undisturbed)


def test_progress_rises_from_nothing_to_every_episode(short_turns):
    seen = []
    run_study(SWEEP, threads=1, on_progress=seen.append)
    assert [progress.episodes for progress in seen] == list(range(0, 4 * 6 * 16 + 1, 16))
    assert seen[-1][:4] == (4, 4, 384, 384)


def test_an_interrupted_study_resumes_where_it_was(tmp_path, undisturbed, short_turns):
    def interrupt(progress):
        if progress.episodes == 9 * 16:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run_study(SWEEP, threads=1, folder=tmp_path, on_progress=interrupt)
    results = json.loads((tmp_path / "results.json").read_text())
    assert (results["state"], [run["generation"] for run in results["runs"]]) == ("paused", [6, 3, 0, 0])

    seen = []
    resumed = run_study(SWEEP, threads=1, folder=tmp_path, on_progress=seen.append)
    assert seen[0].episodes == 9 * 16
    assert digests(resumed) == digests(undisturbed)
    assert resumed[1].history["generation"].tolist() == list(range(6))


def test_a_folder_can_be_extended_and_given_more_replications(tmp_path, undisturbed):
    run_study(
        SWEEP.changed({"generations": 4, "replications": 1, "name": "Pilot"}), threads=1, folder=tmp_path
    )
    assert [run.generation for run in open_and_close(SWEEP, tmp_path).runs] == [4, 4, 0, 0]
    assert digests(run_study(SWEEP, threads=1, folder=tmp_path)) == digests(undisturbed)


def test_a_finished_folder_gives_its_results_without_evolving(tmp_path):
    first = run_study(SWEEP, threads=1, folder=tmp_path)
    again = open_and_close(SWEEP, tmp_path)
    assert again.outcomes() == [run.outcome() for run in first]
    assert np.array_equal(again.runs[0].result.team, first[0].result.team)


def test_caveats_stay_for_as_long_as_the_tables_that_they_are_about(tmp_path):
    study = open_and_close(SWEEP, tmp_path)
    study.folder.write_report(figure_formats=())
    assert "No run has finished yet" in (tmp_path / "caveats.txt").read_text()
    run_study(SWEEP, threads=1, folder=tmp_path)
    assert not (tmp_path / "caveats.txt").exists()


@pytest.fixture
def folder(tmp_path):
    run_study(SWEEP, threads=1, folder=tmp_path)
    return tmp_path


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"seed": 2}, "different config: seed is 1 there and 2 here"),
        ({"method.population": 32}, "method.population is 16 there and 32 here"),
        ({"sweep": {"world.predators": [3, 2]}}, "different config: sweep"),
        ({"generations": 5}, "a run of 6 generations, more than 5"),
        ({"replications": 1}, "2 replications, more than 1"),
    ],
)
def test_a_folder_refuses_another_config_and_stays_as_it_was(folder, changes, reason):
    before = files_in(folder)
    with pytest.raises(StorageError, match=reason):
        open_and_close(SWEEP.changed(changes), folder)
    assert files_in(folder) == before


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"engine_version": 0}, "engine version 0"),
        ({"format": 99}, "newer release"),
        ({"config": 1}, "cannot be read"),
    ],
)
def test_a_folder_from_another_release_is_refused(tmp_path, changes, reason):
    open_and_close(SWEEP, tmp_path)
    manifest = tmp_path / "study.json"
    manifest.write_text(json.dumps(json.loads(manifest.read_text()) | changes))
    with pytest.raises(StorageError, match=reason):
        open_and_close(SWEEP, tmp_path)


def test_a_users_own_files_are_never_overwritten(tmp_path):
    (tmp_path / "config.toml").write_text("mine")
    with pytest.raises(StorageError, match=r"config\.toml that would be overwritten"):
        open_and_close(SWEEP, tmp_path)
    with pytest.raises(StorageError, match=r"config\.toml is a file"):
        open_and_close(SWEEP, tmp_path / "config.toml")


def test_a_damaged_run_is_named_and_can_be_evolved_again(folder, undisturbed):
    damaged = folder / "runs/1/history.npz"
    damaged.write_bytes(damaged.read_bytes()[:500])
    with pytest.raises(StorageError, match=r"runs/1 .*history.npz is damaged.*Delete it"):
        open_and_close(SWEEP, folder)
    shutil.rmtree(damaged.parent)
    assert digests(run_study(SWEEP, threads=1, folder=folder)) == digests(undisturbed)


def test_a_full_disk_leaves_the_last_checkpoint_whole(folder, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    study = open_and_close(SWEEP.changed({"generations": 8}), folder)
    before = files_in(folder)
    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(StorageError, match="No space left on device"):
        study.evolve(threads=1)
    assert files_in(folder) == before


def test_a_run_that_raises_can_fail_alone(monkeypatch):
    advance = Evolution.advance

    def fail_with_two_predators(evolution, *limits):
        if evolution.config.world.predators == 2:
            raise FloatingPointError("A team scored nan.")
        return advance(evolution, *limits)

    monkeypatch.setattr(Evolution, "advance", fail_with_two_predators)
    with pytest.raises(FloatingPointError):
        run_study(SWEEP, threads=1)
    study = open_and_close(SWEEP)
    study.evolve(threads=1, keep_going=True)
    assert results_json(study.outcomes())["state"] == "failed"
    assert [(run.state, run.error) for run in study.runs[:2]] == [
        ("failed", "A team scored nan."),
        ("finished", None),
    ]
