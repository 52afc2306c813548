import signal

import pytest

from tests.support.processes import Installation

# A shell starts background jobs with Ctrl-C ignored, which the commands under test would inherit.
signal.signal(signal.SIGINT, signal.default_int_handler)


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
