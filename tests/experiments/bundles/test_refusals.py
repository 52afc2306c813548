import io
import random
import zipfile
import zlib
from contextlib import suppress
from pathlib import Path

import numpy as np
import pytest

from experiments.models import Experiment
from experiments.services.bundles import import_bundle
from simulation.storage import limits
from simulation.storage.errors import StorageError
from simulation.storage.layout import MANIFEST
from tests.support.bundles import files_of, forged, opened, with_arrays, with_json, zipped

RUN, HISTORY, TEAM, CHECKPOINT = (
    f"runs/2/{name}" for name in ("run.json", "history.npz", "team.npz", "checkpoint.npz")
)
EPISODE = "runs/2/episodes/best.json"


@pytest.fixture
def refused(owner):
    def check(bundle, reason):
        with pytest.raises(StorageError, match=reason):
            import_bundle(owner, io.BytesIO(bundle))
        assert not Experiment.objects.exists()

    return check


def setting(field, value):
    def change(rows):
        rows[field][1] = value
        return rows

    return with_arrays({"history": change})


@pytest.mark.parametrize("share", [0, 0.001, 0.5, 0.999])
def test_a_truncated_bundle_is_refused(refused, study_bundle, share):
    refused(study_bundle[: int(share * len(study_bundle))], "cut short")


def test_an_altered_bundle_is_refused_with_the_name_of_the_file(refused, study_bundle):
    files = files_of(study_bundle)
    refused(zipped(files | {"tables/runs.csv": b"better"}), "'tables/runs.csv' doesn't match its checksum")
    refused(zipped(files | {"../extra": b""}), "'../extra' was added")
    refused(zipped({name: files[name] for name in files.keys() - {TEAM}}), f"'{TEAM}' was taken out")


def test_arrays_that_numpy_would_unpack_without_bound_are_refused(refused, study_bundle):
    nested = zipped({"history.npy": b""}, zipfile.ZIP_BZIP2)
    refused(forged(study_bundle, {HISTORY: lambda _: nested}), "compressed in a way")


def test_other_zip_files_and_newer_bundles_are_told_apart(refused):
    refused(zipped({"paper.tex": b""}), "not a bundle")
    refused(zipped({MANIFEST: b'{"format": "other", "version": 9}'}), "not a bundle")
    refused(zipped({MANIFEST: b'{"format": "predprey bundle", "version": 3}'}), "version 3.*Upgrade")


def test_a_small_file_that_unpacks_to_a_large_one_is_refused(refused, study_bundle, monkeypatch):
    monkeypatch.setattr(limits, "SMALL_BYTES", limits.MIB)
    refused(zipped({"zeros": bytes(8 * limits.MIB)}), "too large: it unpacks to 8 MiB")
    monkeypatch.setattr(limits, "MAX_FILE_BYTES", 2 * limits.MIB)
    nested = zipped({"history.npy": bytes(8 * limits.MIB)})
    refused(forged(study_bundle, {HISTORY: lambda _: nested}), "too large: 'history.npy'")


def test_a_file_that_understates_its_size_is_refused(refused, study_bundle):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as lying:
        lying.writestr(MANIFEST, bytes(8 * limits.MIB))
        entry = lying.getinfo(MANIFEST)
        entry.file_size, entry.CRC = 10, zlib.crc32(bytes(10))
    refused(file.getvalue(), "damaged")
    refused(forged(study_bundle, {HISTORY: lambda _: file.getvalue()}), "damaged")


def test_a_bundle_with_too_many_files_is_refused(refused, study_bundle, monkeypatch):
    monkeypatch.setattr(limits, "MAX_DIRECTORY_BYTES", 1000)
    refused(study_bundle, "lists more files")


class LeavesATrace:
    def __init__(self, path):
        self.path = path

    def __reduce__(self):
        return Path.touch, (self.path,)


@pytest.mark.parametrize("name", [HISTORY, TEAM, CHECKPOINT])
def test_nothing_is_ever_unpickled(refused, study_bundle, tmp_path, name):
    trace, file = tmp_path / "unpickled", io.BytesIO()
    np.savez(file, **{Path(name).stem: np.array([LeavesATrace(trace)])})
    refused(forged(study_bundle, {name: lambda _: file.getvalue()}), "allow_pickle=False")
    assert not trace.exists()
    np.load(io.BytesIO(file.getvalue()), allow_pickle=True)[Path(name).stem]
    assert trace.exists()


@pytest.mark.parametrize(
    ("name", "reason"),
    [
        (CHECKPOINT, "checkpoint does not belong to this config"),
        (HISTORY, "genomes do not belong to this config"),
        (TEAM, "genomes do not belong to this config"),
        (EPISODE, "best episode is from another world"),
        (RUN, "settings are not those"),
    ],
)
def test_a_part_of_another_run_is_refused(refused, study_bundle, name, reason):
    of_two_predators = files_of(study_bundle)[name.replace("runs/2", "runs/1")]
    refused(forged(study_bundle, {name: lambda _: of_two_predators}), reason)


@pytest.mark.parametrize(
    ("name", "change", "reason"),
    [
        (RUN, None, "has no runs/2/run.json"),
        (CHECKPOINT, None, "has no runs/2/checkpoint.npz"),
        (CHECKPOINT, lambda data: data[:-9], "not an .npz file"),
        (CHECKPOINT, with_arrays({"counts": lambda counts: counts - 1}), "from another generation"),
        (HISTORY, with_arrays({"history": lambda rows: rows[:-1]}), "each of its generations once"),
        (HISTORY, with_arrays({"history": np.zeros(3)}), "does not hold a run's history"),
        (HISTORY, setting("champion", np.nan), "genomes do not belong"),
        (HISTORY, setting("best", np.inf), "not numbers"),
        (TEAM, with_arrays({"team": lambda team: team[None]}), "no final team"),
        (TEAM, with_arrays({"team": lambda team: team.astype(float)}), "genomes do not belong"),
        (RUN, with_json(state="running"), "'state'"),
        (RUN, with_json(score=None), "must have a score"),
        (RUN, with_json(score=float("nan")), "finite"),
        (RUN, with_json(measures={"<b>": 1.0}), "measures"),
        (RUN, with_json(worker="elsewhere"), "'worker'"),
        (RUN, with_json(config=lambda config: config | {"seed": 2}), "settings are not those"),
        (RUN, with_json(config=lambda config: config | {"generations": 9}), "finished before its end"),
        (RUN, with_json(engine_version=99, config={"warp": 1}), "engine version 99.*warp is not a setting"),
        (EPISODE, with_json(x=lambda x: [track[1:] for track in x]), "a number for each robot and frame"),
        (EPISODE, with_json(y=lambda y: [["1"] * len(track) for track in y]), "a number for each"),
        (EPISODE, with_json(channels={}), "a number for each"),
        (EPISODE, lambda _: b"[" * 5000, "recursion limit"),
        (EPISODE, with_json(scene=lambda scene: scene | {"size": 1e9}), "from another world"),
        ("study.json", with_json(config={"sweep": {"\x1b[2J": []}}), r"^[ -~]+$"),
        ("experiment.json", with_json(notes="\0"), "'notes'"),
        ("study.json", with_json(config={"generations": -1}), "generations must be"),
    ],
)
def test_a_bundle_with_good_checksums_and_bad_contents_is_refused(
    refused, study_bundle, name, change, reason
):
    refused(forged(study_bundle, {name: change}), reason)


def test_random_damage_is_either_harmless_or_refused(study_bundle):
    chance, files = random.Random(1), files_of(study_bundle)

    def damaged(data):
        # Headers are at the two ends, and hold most of what can go wrong.
        place = chance.randrange(-min(len(data), 300), min(len(data), 300))
        changed = bytearray(data)
        changed[place] = chance.randrange(256)
        return bytes(changed)

    def with_damaged_array(data):
        arrays = files_of(data)
        name = chance.choice(sorted(arrays))
        return zipped(arrays | {name: damaged(arrays[name])})

    for _ in range(40):
        for bundle in (
            damaged(study_bundle),
            forged(study_bundle, {chance.choice(sorted(files.keys() - {MANIFEST})): damaged}),
            forged(study_bundle, {chance.choice([HISTORY, TEAM, CHECKPOINT]): with_damaged_array}),
        ):
            with suppress(StorageError):
                stored = opened(bundle)
                stored.files.check()
                assert len([stored.checked_run(number) for number in stored.plans]) == 2
