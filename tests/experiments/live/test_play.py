"""The game's socket, on a real server."""

import json

import pytest

from simulation.teams.game import Game
from simulation.teams.team import Team
from tests.support.configs import tiny_config, undisturbed
from tests.support.lab import run_path
from tests.support.processes import wait_until_finished

CONFIG = tiny_config({"world.cycles": 40})
START = {"type": "start", "start": 2, "speed": 100}
NORTH = {"type": "steer", "x": 0, "y": 1}


@pytest.fixture(scope="module")
def path(installation, server):
    experiment_id = installation.submit(CONFIG)
    wait_until_finished(server, experiment_id)
    return run_path(installation, experiment_id) + "play/"


@pytest.fixture
def socket(server, path):
    with server.socket(path) as opened:
        yield opened


def send(socket, *messages):
    for message in messages:
        socket.send(json.dumps(message))


def receive(socket):
    kind, data = json.loads(socket.recv(60)).values()
    return receive(socket) if kind == "compiling" else (kind, data)


def test_the_server_plays_the_game_that_the_kernel_does(socket):
    game = Game(Team(CONFIG, undisturbed(CONFIG)[1].team), start=2)
    send(socket, START, NORTH)
    assert receive(socket)[1]["episode"] == game.frame.to_json()
    while not game.freedom:
        game.step(1j)
        assert receive(socket) == ("frame", game.frame.to_json())
    assert receive(socket) == ("over", game.freedom._asdict())


@pytest.mark.parametrize("then", [[], [NORTH | {"y": 0}], [NORTH, {"type": "pause"}]])
def test_the_clock_stands_until_the_player_steers_and_during_a_pause(socket, then):
    send(socket, START | {"speed": 0.5}, *then)
    kind, ready = receive(socket)
    assert kind == "ready"
    with pytest.raises(TimeoutError):
        socket.recv(2 * ready["step_seconds"])


def test_a_bad_message_is_refused_with_the_reason_and_the_socket_goes_on(socket):
    refusals = {
        "north": "Invalid JSON",
        '{"type": "fly"}': "'start', 'steer', 'pause'",
        '{"type": "steer", "x": NaN, "y": 0}': "X: ",
        '{"type": "steer", "x": 0, "y": 7}': "Y: ",
        json.dumps(START | {"start": -1}): "Start: ",
        json.dumps(START | {"generation": 3}): "generations 0 to 2",
    }
    for text, words in refusals.items():
        socket.send(text)
        kind, reason = receive(socket)
        assert kind == "refused" and words in reason
    send(socket, NORTH, START | {"generation": 1})
    assert receive(socket)[1]["title"] == "Champion of generation 1"
