"""Folders and a bundle in format 1, as release 0.1.0 wrote them (less most of their tables and figures).

folder/, bundle.zip, status.json    study.toml: Khepera robots at 40 and 80 mm/s, when a hold took 20 cycles at both
quickstart/                         that preset, made smaller by QUICKSTART
inert/                              a sweep that changes nothing, in episodes too short for a hold
"""

import io
import json
import shutil
import zipfile
from pathlib import Path

import numpy as np
import pytest
from django.core.management import CommandError, call_command

import simulation
from experiments.models import Experiment
from experiments.selectors.runs import recorded_episodes
from simulation.config.model import parse_config
from simulation.config_files import load_config
from simulation.core.arrays import pack, unpack
from simulation.study import run_study
from tests.support.bundles import files_in
from tests.support.configs import undisturbed

QUICKSTART = [f"--set={each}" for each in ("episodes=1", "method.population=8", "world.cycles=60")]
SLOW, USUAL = "runs/001-speed_mm_s-40-0-r001.npz", "runs/002-speed_mm_s-80-0-r001.npz"


@pytest.fixture
def released(tmp_path, monkeypatch):
    with zipfile.ZipFile(Path(__file__).parent / "folders/0.1.0.zip") as archive:
        archive.extractall(tmp_path)
    monkeypatch.chdir(tmp_path)
    return tmp_path


def reported(path):
    return json.loads(Path(path).read_text())["runs"]


def assert_undisturbed(folder, generations):
    for run in reported(f"{folder}/results.json"):
        config = parse_config(run["config"])
        assert (run["generation"], run["digest"]) == (generations, undisturbed(config)[1].digest)


@pytest.mark.parametrize("source", ["folder", "bundle.zip"])
def test_it_loads_verifies_merges_and_imports_without_changing(released, owner, source, capsys):
    before, digests = files_in(released), [run["digest"] for run in reported("status.json")]
    assert sorted(run["digest"] for run in simulation.load(source).runs()) == sorted(digests)
    call_command("verify", source, "--threads=1")
    assert "match in 4 of 4 runs" in capsys.readouterr().out
    call_command("import", source)
    runs = Experiment.objects.get().runs.all()
    assert [run.digest for run in runs] == digests
    assert all(list(recorded_episodes(run)) == ["typical", "best", "worst"] for run in runs)
    call_command("merge", source, "--out=merged", "--figures")
    assert [run["digest"] for run in reported("merged/results.json")] == digests
    assert files_in(released).items() >= before.items()
    assert {name.partition("/")[0] for name in files_in(released).keys() - before.keys()} == {"merged"}


@pytest.mark.parametrize("folder", ["folder", "inert"])
def test_a_folder_resumes_and_extends_by_its_own_config(released, folder):
    before, tables = reported(f"{folder}/results.json"), sorted(Path(folder).glob("runs/*.csv"))
    evolve = ["evolve", f"{folder}/config.toml", f"--out={folder}", "--threads=1", "--figures"]
    call_command(*evolve)
    assert [run | {"config": 0} for run in reported(f"{folder}/results.json")] == [
        run | {"config": 0} for run in before
    ]
    call_command(*evolve, "--set=generations=4")
    assert_undisturbed(folder, 4)
    assert sorted(Path(folder).glob("runs/*.csv")) == tables
    assert not list(Path(folder).glob("runs/*.npz"))


def test_the_example_in_that_releases_manual_still_runs(released):
    digests = [run["digest"] for run in reported("inert/results.json")]
    runs = run_study(load_config("inert/config.toml"), folder=Path("inert"))
    assert [run.outcome().digest for run in runs] == digests


def test_a_preset_extends_its_folder_although_a_default_has_changed(released):
    call_command("evolve", "quickstart", *QUICKSTART, "--set=generations=3", "--out=quickstart", "--figures")
    assert_undisturbed("quickstart", 3)


def test_a_figure_that_the_release_left_out_of_date_goes(released):
    Path("quickstart/figures/history.csv").write_text("generation\n0\n")
    call_command("evolve", "quickstart/config.toml", "--out=quickstart", "--figures")
    assert [path.name for path in Path("quickstart/figures").iterdir()] == ["history.csv"]


def test_a_changed_default_that_would_change_the_results_is_refused(released):
    before = files_in(released)
    with pytest.raises(CommandError, match=r"world\.hold_cycles is 20 there and 0 here"):
        call_command("evolve", "study.toml", "--out=folder")
    assert files_in(released) == before


def test_a_run_file_from_another_config_is_found_out(released, owner):
    shutil.copy(f"folder/{USUAL}", f"folder/{SLOW}")
    with pytest.raises(simulation.StorageError, match=f"{SLOW}.*from another folder"):
        simulation.load("folder")
    Path("folder/results.json").unlink()
    before = files_in(released)
    for command in (["evolve", "folder/config.toml", "--out=folder"], ["merge", "folder", "--out=merged"]):
        with pytest.raises(CommandError, match=f"{SLOW}.*evolved from another config"):
            call_command(*command)
    assert files_in(released) == before


def test_files_written_on_numpy_2_0_have_a_stray_array_and_verify(released):
    def as_then(arrays):
        file = io.BytesIO(pack(arrays))
        with zipfile.ZipFile(file, "a") as archive, archive.open("allow_pickle.npy", "w") as member:
            np.save(member, False)
        return file.getvalue()

    path = released / "folder" / SLOW
    arrays = unpack(path.read_bytes())
    checkpoint = as_then(unpack(arrays["checkpoint"].tobytes()))
    path.write_bytes(as_then(arrays | {"checkpoint": np.frombuffer(checkpoint, np.uint8)}))
    call_command("verify", "folder", "--run=1")
