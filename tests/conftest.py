import signal

import pytest

from tests.support.processes import Installation

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)

# What `make quick` runs, by the start of a test's id: the most that fits in a minute.
QUICK = (
    "tests/experiments/forms/",
    "tests/experiments/jobs/",
    "tests/experiments/test_controls.py",
    "tests/experiments/views/",
    "tests/simulation/behaviour/",
    "tests/simulation/config/",
    "tests/simulation/core/",
    "tests/simulation/evolution/",
    "tests/simulation/methods/",
    "tests/simulation/teams/",
    "tests/simulation/test_golden.py::test_the_digests_are_the_golden_ones",
    "tests/simulation/worlds/",
)


@pytest.hookimpl(tryfirst=True)  # before `-m` chooses
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(QUICK):
            item.add_marker("quick")


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner")


@pytest.fixture
def owner_client(client, owner):
    client.force_login(owner)
    return client


@pytest.fixture(scope="session")
def installation(tmp_path_factory):
    """One installation with the default back ends, for all the tests that leave it running."""
    with Installation(tmp_path_factory.mktemp("installation")) as shared:
        yield shared


@pytest.fixture(scope="session")
def server(installation):
    return installation.serve()


@pytest.fixture
def one_generation_per_slice(settings):
    settings.SLICE_SECONDS = 0
