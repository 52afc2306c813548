import json

import pytest
from asgiref.sync import async_to_sync, sync_to_async
from django.contrib.auth.models import User
from django.test import Client

from experiments.access import pages as access
from experiments.access import sockets as socket_access
from experiments.access.sockets import ACCESS_ENDED
from experiments.services import accounts, sharing
from tests.support.factories import queued
from tests.support.sharing import can_connect, signed_in, socket_of


@pytest.fixture
def experiment(transactional_db, owner, monkeypatch):
    monkeypatch.setattr(socket_access, "RECHECK_SECONDS", 0.02)
    return queued(owner)


@async_to_sync
async def fates(viewers, change):
    """Whether each of two (client, path) sockets is closed by `change`, which must close the first."""

    async def closing(socket):
        while (message := await socket.receive_output(timeout=30))["type"] != "websocket.close":
            assert json.loads(message["text"])
        return message["code"]

    async with socket_of(*viewers[0]) as first, socket_of(*viewers[1]) as second:
        await second.receive_from(timeout=30)
        await sync_to_async(change)()
        assert await closing(first) == ACCESS_ENDED
        while not await second.receive_nothing(timeout=0.2):
            if (await second.receive_output())["type"] == "websocket.close":
                return "both closed"
        return "first closed"


def test_revoking_a_link_closes_its_sockets_and_no_others(experiment):
    revoked, kept = (sharing.create_link(experiment) for _ in range(2))
    viewers = [(Client(), f"/shared/{link.token}/") for link in (revoked, kept)]
    assert fates(viewers, lambda: sharing.revoke_link(experiment, revoked.pk)) == "first closed"
    assert not socket_access._watches


def test_removing_a_colleague_closes_their_socket(experiment, owner):
    colleague = User.objects.create_user("colleague")
    sharing.add_colleague(experiment, colleague)
    viewers = [(signed_in(user), f"/experiments/{experiment.pk}/") for user in (colleague, owner)]
    assert fates(viewers, lambda: sharing.remove_colleague(experiment, colleague.pk)) == "first closed"


def test_signing_out_closes_the_sockets_of_that_browser(experiment, owner):
    viewers = [(signed_in(owner), f"/experiments/{experiment.pk}/") for _ in range(2)]
    assert fates(viewers, viewers[0][0].logout) == "first closed"


def test_suspending_someone_closes_their_sockets_and_those_of_their_links(experiment, owner):
    link = sharing.create_link(experiment)
    viewers = [(signed_in(owner), f"/experiments/{experiment.pk}/"), (Client(), f"/shared/{link.token}/")]
    assert fates(viewers, lambda: accounts.set_suspended(owner, True)) == "both closed"


@pytest.mark.parametrize(
    ("origin", "host", "admitted"),
    [
        ("http://localhost:8000", "localhost:8000", True),
        ("http://localhost:8888", "localhost:8000", False),
        ("https://example.org", "localhost:8000", False),
        ("null", "localhost:8000", False),
        ("http://[", "localhost:8000", False),
        ("http://rebound.example.org", "rebound.example.org", False),
    ],
)
def test_only_our_own_pages_can_open_a_socket(experiment, owner, origin, host, admitted):
    assert (
        can_connect(signed_in(owner), f"/experiments/{experiment.pk}/", origin=origin, host=host) == admitted
    )


def test_an_unknown_socket_is_refused(experiment, owner):
    assert not can_connect(signed_in(owner), "/nowhere/")


def test_a_link_holder_cannot_open_sockets_without_end(experiment, monkeypatch):
    monkeypatch.setattr(access, "VISITOR_REQUESTS_PER_MINUTE", 2)
    path = f"/shared/{sharing.create_link(experiment).token}/"
    assert [can_connect(Client(), path) for _ in range(3)] == [True, True, False]
