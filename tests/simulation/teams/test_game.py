import cmath

import numpy as np
import pytest

from simulation.teams.game import Freedom, Game, own_freedom
from tests.support.teams import chasers, random_team

ALONE = {"world.predators": 0, "world.arena_mm": 100_000}
BLIND_HEXAPODS = {"world.kind": "hexapod", "world.capture_distance": 0.01}


def place(game):
    return complex(*game.frame.poses[0, game.frame.predators, :2])


def played(game, course):
    while not game.freedom:
        game.step(course)
    return game.freedom


@pytest.mark.parametrize("changes", [ALONE, BLIND_HEXAPODS])
@pytest.mark.parametrize("course", [1, 1j, -1, (-1 - 1j) / abs(1 + 1j)])
def test_the_prey_comes_round_to_the_course_and_takes_it_at_full_speed(changes, course):
    game = Game(random_team(changes), start=0)
    for _ in range(18):
        before = place(game)
        game.step(course)
    stride = place(game) - before
    assert abs(cmath.phase(stride / course)) < 0.05
    assert abs(stride) == pytest.approx(9.6 if changes is ALONE else 11.4, rel=0.05)


def test_a_khepera_that_stands_still_is_held_after_twenty_cycles():
    assert played(Game(random_team(ALONE), start=0), 0j) == Freedom(20, "caught")


def test_a_hexapod_game_ends_at_the_edge_or_with_the_clock():
    assert played(Game(random_team(BLIND_HEXAPODS), start=0), 1).ending == "escaped"
    assert played(Game(random_team(BLIND_HEXAPODS), start=0), 0j) == Freedom(200, "time")


def test_the_usual_hexapod_prey_escapes_or_runs_out_the_clock():
    assert own_freedom(random_team(BLIND_HEXAPODS), 0).ending == "escaped"
    assert own_freedom(random_team(BLIND_HEXAPODS | {"world.steps": 5}), 0) == Freedom(5, "time")


def test_the_usual_prey_is_free_for_as_long_as_in_the_recorded_episode():
    team = chasers()
    best = team.episode_number("best")
    first_held = np.flatnonzero(team.record(best).channels["caught"][:, -1])[0]
    assert own_freedom(team, best) == Freedom(first_held, "caught")
