"""A study tells of each compilation before it waits for it."""

import pytest

from simulation.study import run_study
from simulation.worlds.khepera.world import KheperaWorld
from tests.support.configs import CURRICULUM, SHORT, tiny_config, undisturbed


def test_processes_tell_of_loading_their_kernels_and_lose_nothing_by_it():
    seen = []
    runs = run_study(tiny_config(SHORT, replications=2), threads=2, on_progress=seen.append)
    assert [progress.compiling for progress in (seen[0], seen[1], seen[-1])] == [False, True, False]
    assert [run.result.digest for run in runs] == [undisturbed(run.plan.config)[1].digest for run in runs]


@pytest.fixture
def a_kernel_for_each_stage(monkeypatch):
    monkeypatch.setattr(KheperaWorld, "is_compiled", property(lambda world: world._warm))


@pytest.mark.usefixtures("a_kernel_for_each_stage")
def test_a_later_stages_compilation_is_told_of():
    seen = []
    run_study(tiny_config(SHORT | CURRICULUM), threads=1, on_progress=seen.append)
    assert [
        progress.latest.generation if progress.latest else 0 for progress in seen if progress.compiling
    ] == [0, 1, 2]
