import pytest

from simulation.config.sweep import expand
from tests.support.configs import tiny_config, undisturbed


@pytest.fixture(scope="session")
def study():
    """Long enough to be disturbed in the middle. Evolving it here also leaves the kernel in the cache."""
    config = tiny_config({"method.population": 64}, generations=100, episodes=4, replications=2)
    for plan in expand(config):
        undisturbed(plan.config)
    return config
