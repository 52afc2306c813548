import shutil
import subprocess
import sys
import tracemalloc
import zipfile

import numpy as np
import pytest

import simulation
from simulation import StorageError
from simulation.evolution.driver import Evolution
from simulation.study import Study
from tests.support.bundles import files_in, files_of, zipped
from tests.support.processes import ROOT


def test_a_bundle_is_a_zipped_folder_and_each_becomes_the_other(study, folder, tmp_path):
    results = simulation.load(folder)
    results.save(tmp_path / "a.zip")
    bundled, kept = files_of((tmp_path / "a.zip").read_bytes()), files_in(folder)
    del kept[".lock"]
    assert kept.items() <= bundled.items()

    again = simulation.load(tmp_path / "a.zip")
    assert (again.config, again.runs()) == (study, results.runs())
    assert np.array_equal(again.team(3).genomes, results.team(3).genomes)


def test_results_that_never_had_a_folder_save_as_one_that_resumes(study, tmp_path):
    single = study.changed({"sweep": {}, "replications": 1})
    results = simulation.evolve(single, threads=1, progress=False)
    results.save(tmp_path / "out")
    assert {"figures/history.pdf", "runs/1/episodes/best.json"} <= files_in(tmp_path / "out").keys()
    assert simulation.evolve(single, out=tmp_path / "out", progress=False).runs() == results.runs()
    with pytest.raises(StorageError, match="different config"):
        simulation.evolve(single.changed({"seed": 2}), progress=False).save(tmp_path / "out")


@pytest.mark.parametrize("name", ["out.csv", "out.tar.gz", "out.PNG", "out.xlsx"])
def test_a_name_that_promises_another_file_does_not_become_a_folder(folder, tmp_path, name):
    with pytest.raises(StorageError, match=r"must end in \.zip or \.html"):
        simulation.load(folder).save(tmp_path / name)
    assert not (tmp_path / name).exists()


def test_a_study_is_not_evolved_into_a_folder_with_the_name_of_a_bundle(study, tmp_path):
    with pytest.raises(StorageError, match="would be a folder"):
        simulation.evolve(study, out=tmp_path / "out.zip")
    assert not (tmp_path / "out.zip").exists()


def test_a_folder_of_another_study_says_what_differs_and_where_its_config_is(study, folder):
    reason = r"sweep.world.predators is \[2, 3\] there and not set here.*its own, .*config\.toml"
    with pytest.raises(StorageError, match=reason):
        simulation.evolve(study.changed({"sweep": {}}), out=folder)
    with pytest.raises(simulation.ConfigError, match=r"is an output folder. Its config is .*config\.toml"):
        simulation.evolve(folder)


def test_an_unfinished_study_loads_as_it_is(study, folder, monkeypatch):
    shutil.rmtree(folder / "runs/4")
    with Study.open(study.changed({"generations": 9}), folder):
        pass
    before = files_in(folder)
    monkeypatch.delattr(Evolution, "advance")
    results = simulation.load(folder)
    assert repr(results) == "<Results of 'Tiny': 4 runs, 0 finished>"
    assert len(results.history()) == 3 * 3
    assert "No run has finished" in results.report().caveats[0]
    assert results.team(0, generation=-1).genomes.shape[0] == 2
    with pytest.raises(ValueError, match="Run 0 is unfinished"):
        results.team(0)
    with pytest.raises(ValueError, match="Run 3 has not begun"):
        results.team(3)
    assert files_in(folder) == before


def test_a_swept_number_of_episodes_is_told_from_the_episodes_spent(study):
    config = study.changed({"sweep": {"episodes": [1, 2]}, "replications": 1, "generations": 2})
    rows = simulation.evolve(config, threads=1, progress=False).history()
    assert [(row["episodes"], row["episodes_spent"]) for row in rows] == [(1, 8), (1, 16), (2, 16), (2, 32)]


def test_a_page_is_saved_without_django_or_a_data_folder(folder, tmp_path, monkeypatch):
    monkeypatch.setenv("PREDPREY_DATA_DIR", str(tmp_path / "data"))
    script = f"""
import sys
sys.path.insert(0, {str(ROOT)!r})
import simulation
simulation.load("results").save("page.html")
assert "django" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", script], cwd=tmp_path, check=True)
    assert "Tiny" in (tmp_path / "page.html").read_text("utf-8")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["page.html", "results"]


LITTER = {"__MACOSX/results/._study.json": b"\0", "results/runs/1/.DS_Store": b"\0", "results/runs/": b""}
STRAYS = {
    "results/notes.docx": b"\0",
    "results/manifest.json": b"[]",
    "results/README.txt": b"",
    "a.txt": b"",
}


@pytest.mark.parametrize(
    ("named", "extras"),
    [
        (lambda name: name, {}),
        (lambda name: f"./{name}", {"./": b""}),
        (lambda name: f"results/{name}", LITTER | STRAYS),
        (lambda name: f"scratch/研究/{name}".replace("/", "\\"), {"scratch\\": b""}),
    ],
    ids=["its contents", "from within", "on a Mac", "on Windows"],
)
def test_a_folder_opens_however_it_was_zipped(folder, tmp_path, named, extras):
    files = {named(name): data for name, data in files_in(folder).items()}
    (tmp_path / "a.zip").write_bytes(zipped(extras | files))
    assert simulation.load(tmp_path / "a.zip").runs() == simulation.load(folder).runs()


@pytest.mark.parametrize("method", [zipfile.ZIP_STORED, zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_folder_opens_however_it_was_compressed(folder, tmp_path, method):
    (tmp_path / "a.zip").write_bytes(zipped(files_in(folder), method))
    assert simulation.load(tmp_path / "a.zip").runs() == simulation.load(folder).runs()


@pytest.mark.parametrize("method", [zipfile.ZIP_BZIP2, zipfile.ZIP_LZMA])
def test_a_file_that_is_longer_than_it_says_is_never_unpacked_whole(tmp_path, method):
    with zipfile.ZipFile(tmp_path / "a.zip", "w", method) as lying:
        lying.writestr("study.json", bytes(2**24))
        lying.getinfo("study.json").file_size = 10
    tracemalloc.start()
    try:
        with pytest.raises(StorageError, match="damaged"):
            simulation.load(tmp_path / "a.zip")
        assert tracemalloc.get_traced_memory()[1] < 2**24
    finally:
        tracemalloc.stop()


def test_a_bundle_can_be_unpacked_extended_and_zipped_again(study, folder, tmp_path):
    simulation.load(folder).save(tmp_path / "a.zip")
    with zipfile.ZipFile(tmp_path / "a.zip") as archive:
        archive.extractall(tmp_path / "a")
    (tmp_path / "a/mine.txt").touch()
    assert len(simulation.load(shutil.make_archive(tmp_path / "b", "zip", tmp_path, "a"))) == 4
    with Study.open(study.changed({"replications": 3}), tmp_path / "a") as grown:
        grown.evolve(threads=1)
    assert len(simulation.load(shutil.make_archive(tmp_path / "c", "zip", tmp_path, "a"))) == 6
    assert not (tmp_path / "a/tables/summary.csv").exists()


def test_a_zip_of_several_folders_is_refused(folder, tmp_path):
    files = {f"{top}/{name}": data for top in "ab" for name, data in files_in(folder).items()}
    (tmp_path / "a.zip").write_bytes(zipped(files))
    with pytest.raises(StorageError, match=r"more than one experiment.*merge"):
        simulation.load(tmp_path / "a.zip")
