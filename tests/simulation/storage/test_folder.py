import json
import shutil
from pathlib import Path

import numpy as np
import pytest
from numpy.lib import recfunctions

import simulation
from simulation import StorageError
from simulation.core.arrays import pack
from simulation.evolution import history
from simulation.storage.reading import open_experiment
from simulation.storage.verification import Agreement
from simulation.study import Study, run_study
from simulation.study.verification import verify
from tests.support.bundles import files_in, forged, opened, with_arrays, with_json


def digests(path):
    return [run["digest"] for run in simulation.load(path).runs()]


def test_a_folder_has_one_writer_at_a_time_and_any_number_of_readers(study, folder):
    with Study.open(study, folder):
        with pytest.raises(StorageError, match="being written by another process"):
            run_study(study, threads=1, folder=folder)
        assert all(digests(folder))
    run_study(study, threads=1, folder=folder)


@pytest.mark.parametrize(
    ("copied", "reason"),
    [
        ("*.*", "seed is 2 there and 1 here"),
        ("history.npz", "history.npz is damaged, or belongs to another run"),
        ("checkpoint.npz", "checkpoint.npz is damaged, or belongs to another run"),
        ("team.npz", "team.npz is damaged, or belongs to another run"),
    ],
)
def test_files_from_another_configs_folder_are_refused_by_name(study, folder, tmp_path, copied, reason):
    run_study(study.changed({"seed": 2, "replications": 1}), threads=1, folder=tmp_path / "other")
    for path in (tmp_path / "other/runs/1").glob(copied):
        shutil.copy(path, folder / "runs/1")
    for use in (simulation.load, lambda path: run_study(study, threads=1, folder=path)):
        with pytest.raises(StorageError, match=rf"runs/1 \(.*{reason}"):
            use(folder)


def test_a_run_under_another_number_is_refused(folder):
    shutil.copytree(folder / "runs/1", folder / "runs/3", dirs_exist_ok=True)
    with pytest.raises(StorageError, match=r"runs/3 .*first_replication is 1 there and 2 here"):
        simulation.load(folder)
    (folder / "runs/3").rename(folder / "runs/5")
    with pytest.raises(StorageError, match="runs/5, which is no run of its config"):
        simulation.load(folder)


def test_a_crash_while_a_run_is_replaced_loses_nothing(study, folder):
    before = digests(folder)
    shutil.copytree(folder / "runs/2", folder / "runs/.unfinished-2")
    (folder / "runs/2").rename(folder / "runs/2.replaced")
    assert digests(folder) == before
    with Study.open(study, folder) as resumed:
        assert all(run.result for run in resumed.runs)
    assert sorted(path.name for path in folder.glob("runs/*") if path.is_dir()) == list("1234")


def test_comments_in_the_config_stay_even_when_it_is_extended(folder):
    path = folder / "config.toml"
    text = "# Why: σ.\n" + path.read_text().replace("generations = 3", "generations = 3  # a pilot")
    path.write_text(text, "utf-8")
    simulation.evolve(path, out=folder, threads=1, progress=False)
    assert path.read_text("utf-8") == text
    simulation.evolve(simulation.configure(path, generations=4), out=folder, threads=1, progress=False)
    assert path.read_text("utf-8") == text.replace("generations = 3", "generations = 4")


def test_a_config_that_was_edited_into_another_is_set_aside(study, folder):
    (folder / "config.toml").write_text("seed = 9  # next time")
    run_study(study, threads=1, folder=folder)
    assert (folder / "config-1.toml").read_text() == "seed = 9  # next time"
    assert simulation.configure(folder / "config.toml") == study


def test_no_table_or_figure_outlives_its_runs_and_a_users_own_files_stay(study, tmp_path):
    single = study.changed({"sweep": {}, "replications": 1})
    with Study.open(single, tmp_path) as first:
        first.evolve(threads=1)
        first.folder.write_report(["svg"])
    mine = {"figures/final-for-paper.pdf": b"mine", "figures/final-for-paper.csv": b"mine"}
    for name, data in mine.items():
        (tmp_path / name).write_bytes(data)
    drawn = (tmp_path / "figures/history.svg").read_bytes()

    run_study(single.changed({"generations": 5}), threads=1, folder=tmp_path)
    assert len((tmp_path / "figures/history.csv").read_text().splitlines()) == 1 + 5
    assert (tmp_path / "figures/history.svg").read_bytes() != drawn

    with Study.open(single.changed({"generations": 6, "replications": 2}), tmp_path):
        pass  # as if it were killed here
    derived = (".csv", ".tex", ".svg", ".pdf", "results.json")
    assert {name: data for name, data in files_in(tmp_path).items() if name.endswith(derived)} == mine
    assert {run["state"] for run in simulation.load(tmp_path).runs()} == {"paused"}


def test_settings_measures_and_columns_of_another_release_are_no_difference(folder, tmp_path):
    def older(config):
        return {name: value for name, value in config.items() if name != "episode_budget"}

    def other_measures(measures):
        return {"invented_later": 1.0} | {name: measures[name] for name in list(measures)[1:]}

    def wider(rows):
        wide = np.zeros(len(rows), [*history.FIGURES, ("fitness", "<f8"), rows.dtype.descr[-1]])
        recfunctions.assign_fields_by_name(wide, rows)
        return wide

    simulation.load(folder).save(tmp_path / "a.zip")
    bundle = forged(
        (tmp_path / "a.zip").read_bytes(),
        {
            "study.json": with_json(config=older),
            "runs/1/run.json": with_json(config=older, measures=other_measures),
            "runs/1/history.npz": with_arrays({"history": wider}),
        },
    )
    [finding] = verify(opened(bundle), [1], threads=1)
    assert finding.agreement == Agreement.MATCHES
    assert "no measure invented_later" in finding.detail
    assert history.figure_rows(opened(bundle).run(1).history)[0]["fitness"] == 0


def test_a_run_names_its_files_as_the_manual_does(folder):
    record = json.loads((folder / "runs/1/run.json").read_text())
    with open_experiment(folder) as stored:
        assert np.array_equal(np.load(folder / "runs/1/team.npz")["team"], stored.run(1).team)
    assert {*record["sha256"], "run.json"} == files_in(folder / "runs/1").keys()
    assert Path(folder / "runs/002-predators-3-r002.csv").is_file()


def test_objects_are_never_pickled():
    with pytest.raises(ValueError, match="only plain arrays"):
        pack({"state": np.array([object()])})
