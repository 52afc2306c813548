"""The live view, through a real server with its worker."""

import asyncio
import json
from contextlib import ExitStack
from itertools import islice

import pytest
from websockets.exceptions import ConnectionClosed

from experiments import limits
from experiments.live.consumers.base import BoundedConsumer
from tests.support.configs import tiny_config, undisturbed
from tests.support.lab import query, run_path, run_rows
from tests.support.processes import messages, wait_until_finished
from tests.support.waiting import wait_for


def first(socket, kind, **wanted):
    return next(data for data in messages(socket, kind) if wanted.items() <= data.items())


@pytest.fixture(scope="module")
def finished(installation, server):
    experiment_id = installation.submit(tiny_config())
    wait_until_finished(server, experiment_id)
    return run_path(installation, experiment_id)


@pytest.fixture
def endless(installation, server):
    experiment_id = installation.submit(tiny_config(generations=100_000))
    yield experiment_id
    server.post(f"/experiments/{experiment_id}/control/", action="cancel")


def test_a_finished_runs_socket_opens_with_the_whole_snapshot(server, finished):
    with server.socket(finished) as socket:
        received = dict(json.loads(socket.recv(30)).values() for _ in range(4))
    assert received["progress"]["digest"] == undisturbed(tiny_config())[1].digest
    assert received["curve"]["training"]["generation"] == [0, 1, 2]
    assert len(received["tallies"]["energy"]) == 3
    assert received["episode"]["label"] == "typical"


def test_a_viewer_sees_generations_and_episodes_before_they_are_committed(installation, server, endless):
    with server.socket(run_path(installation, endless)) as socket:
        for kind in ("progress", "episode"):
            next(
                data
                for data in messages(socket, kind)
                if data["generation"] > run_rows(installation, endless, "generation")[0][0]
            )
        lengths = [curve["training"]["generation"][-1] for curve in islice(messages(socket, "curve"), 6)]
    assert lengths == sorted(set(lengths))


def test_200_viewers_keep_up_with_a_run_though_50_of_them_stall(installation, server, endless):
    path = run_path(installation, endless)
    with ExitStack() as sockets:
        for _ in range(50):
            sockets.enter_context(server.stalled_socket(path))
        readers = [sockets.enter_context(server.socket(path, max_queue=None)) for _ in range(150)]
        [(committed,)] = run_rows(installation, endless, "generation")
        for reader in readers:
            next(episode for episode in messages(reader, "episode") if episode["generation"] > committed)
        assert "Tiny" in server.get(path)


def test_a_run_stops_counting_as_watched_when_its_viewers_leave(installation, server, endless):
    def watched():
        return query(installation, "SELECT id FROM experiments_run WHERE watched_until > datetime('now')")

    with server.socket(run_path(installation, endless)):
        wait_for(watched)
    wait_for(lambda: not watched())


def test_a_run_that_is_paused_and_resumed_while_watched_keeps_its_digest(installation, server):
    config = tiny_config({"method.population": 64}, generations=150, episodes=4)
    experiment_id = installation.submit(config)
    path = run_path(installation, experiment_id)
    with server.socket(path) as socket:
        next(progress for progress in messages(socket, "progress") if progress["generation"])
        server.post(f"{path}control/", action="pause")
        assert first(socket, "progress", state="paused")["actions"] == ["resume", "cancel", "extend"]
        wait_for(lambda: run_rows(installation, experiment_id, "lease_until") == [(None,)])
        assert 0 < installation.status(experiment_id)["runs"][0]["generation"] < 150
        server.post(f"{path}control/", action="resume")
        assert first(socket, "progress", state="finished")["digest"] == undisturbed(config)[1].digest


def test_an_experiments_socket_follows_every_run_to_its_score(installation, server):
    experiment_id = installation.submit(tiny_config({"world.kind": "hexapod"}, replications=3))
    last = wait_until_finished(server, experiment_id)
    assert (last["counts"]["finished"], last["generation"], last["generations"]) == (3, 9, 9)
    assert [run["score"] for run in last["runs"]] == [
        run["score"] for run in installation.status(experiment_id)["runs"]
    ]


@pytest.mark.parametrize(
    ("sent", "code"),
    [
        (["x" * (limits.MAX_SOCKET_MESSAGE_BYTES + 1)], 1009),
        (["{}"] * 3 * limits.MAX_SOCKET_MESSAGES_PER_SECOND, 1008),
    ],
    ids=["too large", "too many"],
)
def test_a_client_that_sends_too_much_is_closed(server, finished, sent, code):
    with server.socket(finished) as socket, pytest.raises(ConnectionClosed) as closed:
        for text in sent:
            socket.send(text)
        first(socket, "no such kind")
    assert closed.value.rcvd.code == code


async def test_a_stalled_client_is_owed_only_the_newest_message_of_each_kind():
    consumer, incoming, sent = BoundedConsumer(), asyncio.Queue(), asyncio.Queue(maxsize=1)
    incoming.put_nowait({"type": "websocket.connect"})
    running = asyncio.create_task(consumer({"type": "websocket"}, incoming.get, sent.put))
    while sent.empty():  # the acceptance, which the client leaves unread
        await asyncio.sleep(0)
    for number in range(1000):
        consumer.offer("curve", f"curve {number}")
        consumer.offer("episode", f"episode {number}")
        await asyncio.sleep(0)
    received = [(await sent.get()).get("text") for _ in range(4)]
    assert received == [None, "curve 0", "episode 999", "curve 999"]
    incoming.put_nowait({"type": "websocket.disconnect", "code": 1000})
    await running
