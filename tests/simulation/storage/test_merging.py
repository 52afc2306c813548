import json
import shutil

import pytest

import simulation
from simulation import StorageError
from simulation.config.sweep import expand
from simulation.config_files import load_config
from simulation.storage.merging import merge
from simulation.study import Study, run_study
from simulation.study.shards import Shard
from tests.support.bundles import files_in


@pytest.fixture(scope="module")
def evolved_shards(study, tmp_path_factory):
    top = tmp_path_factory.mktemp("shards")
    for number in (1, 2, 3):
        with Study.open(study, top / str(number), Shard(number, 3)) as shard:
            shard.evolve(threads=1)
    return top


@pytest.fixture
def shards(evolved_shards, tmp_path):
    return sorted(shutil.copytree(evolved_shards, tmp_path / "shards").iterdir())


@pytest.mark.parametrize("count", [1, 3, 7, 20, 40])
def test_shards_share_out_every_run_once_and_the_work_evenly(count):
    config = load_config("nitschke-study")
    work = [plan.config.total_episodes * plan.config.world.episode_work for plan in expand(config)]
    shares = [Shard(number, count).runs(config) for number in range(1, count + 1)]
    assert sorted(number for share in shares for number in share) == list(range(1, len(work) + 1))
    loads = [sum(work[number - 1] for number in share) for share in shares]
    assert max(loads) < 1.05 * min(loads)
    assert Shard(1, count).runs(config.changed({"generations": 777})) == shares[0]


def test_a_long_run_gets_a_shard_to_itself_and_spare_shards_get_nothing(study):
    config = study.changed({"sweep": {"generations": [10, 20, 30, 60]}, "replications": 1})
    assert [Shard(number, 2).runs(config) for number in (1, 2)] == [[4], [1, 2, 3]]
    assert Shard(5, 10**9).runs(config) == []


def test_merging_can_be_repeated_as_shards_arrive_and_leaves_them_alone(shards, folder, tmp_path):
    before, out = files_in(tmp_path / "shards"), tmp_path / "merged"
    assert sum(run.finished for run in merge(shards[:1], out, [])) == 1
    assert "Only 1 of 4 runs have finished" in (out / "caveats.txt").read_text()
    merge([*shards[1:], shards[1]], out, [])
    merged, whole = (json.loads((path / "results.json").read_text())["runs"] for path in (out, folder))
    assert [run | {"seconds": 0} for run in merged] == [run | {"seconds": 0} for run in whole]
    assert not (out / "caveats.txt").exists()
    assert files_in(tmp_path / "shards") == before


def test_the_furthest_copy_of_a_run_is_taken(study, folder, tmp_path):
    longer = study.changed({"generations": 4})
    with Study.open(longer, folder):
        pass
    ahead = shutil.copytree(folder, tmp_path / "ahead")
    with Study.open(longer, ahead, Shard(1, 4)) as shard:
        shard.evolve(threads=1)
    for order, sources in enumerate(([folder, ahead], [ahead, folder])):
        assert [run.generation for run in merge(sources, tmp_path / str(order), [])] == [3, 4, 3, 3]


def assert_refused(sources, out, reason):
    with pytest.raises(StorageError, match=reason):
        merge(sources, out, [])
    assert not out.exists()


@pytest.mark.parametrize(
    ("changes", "reason"),
    [({"seed": 2}, "seed is 2 there and 1 here"), ({"generations": 2}, "generations is 2 there and 3 here")],
)
def test_a_shard_of_another_study_is_refused_by_name(study, shards, tmp_path, changes, reason):
    run_study(study.changed(changes), threads=1, folder=tmp_path / "other")
    assert_refused([*shards, tmp_path / "other"], tmp_path / "out", f"other holds another study.*{reason}")


def test_a_foreign_run_in_a_shard_is_refused_by_name(shards, folder, tmp_path):
    shutil.copytree(folder / "runs/1", shards[0] / "runs/3")
    assert_refused(shards, tmp_path / "out", r"runs/3 \(predators = 2, replication 2\)")


def test_two_results_for_one_run_are_refused_by_name(shards, folder, tmp_path):
    record = folder / "runs/2/run.json"
    record.write_text(json.dumps(json.loads(record.read_text()) | {"digest": "0" * 64}))
    assert_refused([*shards, folder], tmp_path / "out", r"1 and .*results hold different results.*runs/2 \(")


def test_an_input_is_never_the_output(shards):
    assert_refused(shards, shards[0] / "merged", "one of the folders to merge")
    assert sum(run["state"] == "finished" for run in simulation.load(shards[0]).runs()) == 1
