import pytest

from simulation.config_files import load_config
from simulation.evolution.estimate import estimate_seconds


def test_the_estimate_grows_with_the_work_and_shrinks_with_the_cores():
    run = load_config("nitschke")
    seconds = estimate_seconds(run)
    assert estimate_seconds(run.changed({"replications": 4}), threads=2) == pytest.approx(2 * seconds)
    assert estimate_seconds(run.changed({"episodes": 100})) == pytest.approx(2 * seconds, rel=0.02)
    assert estimate_seconds(load_config("nitschke-study")) > 400 * seconds
