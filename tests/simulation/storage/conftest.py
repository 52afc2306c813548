import shutil

import pytest

from simulation.study import run_study
from tests.support.configs import tiny_config


@pytest.fixture(scope="session")
def study():
    changes = {"world.kind": "hexapod", "method.kind": "team_genome"}
    return tiny_config(changes, replications=2, sweep={"world.predators": [2, 3]})


@pytest.fixture(scope="session")
def evolved_folder(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("evolved")
    run_study(study, threads=1, folder=path)
    return path


@pytest.fixture
def folder(evolved_folder, tmp_path):
    """The study, finished, for a test to change."""
    return shutil.copytree(evolved_folder, tmp_path / "results")
