"""Runs with tasks of their own, and histories from before there were any."""

import numpy as np
import pytest
from numpy.lib.recfunctions import repack_fields

import simulation
from simulation.evolution import history
from simulation.storage.reading import open_experiment
from simulation.storage.verification import Agreement
from simulation.study.verification import verify
from tests.simulation import golden
from tests.support.configs import tiny_config, undisturbed


@pytest.mark.parametrize("name", golden.TASKS)
def test_a_run_with_its_own_task_is_saved_extended_and_verified(name, tmp_path):
    config = tiny_config({"world": golden.RUNS[name][0], **golden.TASKS[name]})
    simulation.evolve(config.changed({"generations": 1}), progress=False).save(tmp_path / "folder")
    simulation.evolve(config, out=tmp_path / "folder", progress=False).save(tmp_path / "bundle.zip")
    assert simulation.load(tmp_path / "bundle.zip").runs()[0]["digest"] == undisturbed(config)[1].digest
    with open_experiment(tmp_path / "bundle.zip") as stored:
        assert [finding.agreement for finding in verify(stored, [1], threads=1)] == [Agreement.MATCHES]


def test_a_history_without_tallies_goes_on_with_them():
    whole, _ = undisturbed(tiny_config())
    before = repack_fields(whole[:2][[*dict(history.FIGURES), "champion"]])
    joined = history.joined([before, whole[2:]])
    assert np.array_equal(joined["fresh_energy"], [np.nan, np.nan, whole["fresh_energy"][2]], equal_nan=True)
    assert history.begins_with(whole, joined)
    joined["fresh_energy"][2] += 1
    assert not history.begins_with(whole, joined)
