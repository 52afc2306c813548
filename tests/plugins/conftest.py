import pytest

from tests.support.plugins import install_example, on_path
from tests.support.processes import Installation

# Only the plug-in knows which settings `climb` keeps, and how many generations the budget pays for.
STUDY = """
name = "Tag"
episodes = 2
episode_budget = 96
test_episodes = 100
world = { kind = "tag", steps = 12 }
method = { kind = "single_pool", population = 8 }

[conditions]
Pool = {}
Climb = { "method.kind" = "climb", "method.broods" = 2 }
"""


@pytest.fixture(scope="session")
def equipped(tmp_path_factory):
    """An installation whose processes have the example package. The tests' own process lacks it."""
    site = install_example(tmp_path_factory.mktemp("site"))
    with Installation(site, **on_path(site)) as installation:
        (site / "study.toml").write_text(STUDY)
        yield installation


@pytest.fixture(scope="session")
def study(equipped):
    """The folder of that study, evolved in two processes."""
    out = equipped.folder / "study"
    equipped.command("evolve", equipped.folder / "study.toml", "--out", out, "--threads=2", "--figures")
    return out
