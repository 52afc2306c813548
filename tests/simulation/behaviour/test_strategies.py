import numpy as np
import pytest

from simulation.behaviour.geometry import Geometry
from simulation.behaviour.roles import assign_roles
from simulation.behaviour.strategies import Hold, Strategy, find_holds
from tests.support.scripted import CENTRE, around, scripted

HELD = slice(20, 60)
TURN = np.linspace(0, 150, 60)
SWAP = np.interp(np.arange(60), [25, 35], [0, 1])
AT_WALL = 30 + 500j


def holds_of(*args, **kwargs):
    geometry = Geometry(scripted(*args, **kwargs))
    return find_holds(geometry, assign_roles(geometry))


CASES = {
    "a still triangle": (Strategy.ENTRAPMENT, around(0, 120, 240), {}),
    "a square": (Strategy.ENTRAPMENT, around(0, 90, 180, 270), {}),
    "a triangle and a far predator": (Strategy.ENTRAPMENT, [*around(0, 120, 240), 50 + 50j], {}),
    "circling left": (Strategy.ENCIRCLEMENT, around(TURN, 120 + TURN, 240 + TURN), {}),
    "circling right": (Strategy.ENCIRCLEMENT, around(-TURN, 120 - TURN, 240 - TURN), {}),
    "a prey that spins in a still triangle": (Strategy.ENTRAPMENT, around(0, 120, 240), {"facing": TURN}),
    "a blocker and a flanker trade places": (
        Strategy.ROLE_SWITCHING,
        around(80 * SWAP, -80 + 80 * SWAP, 170 + 50 * SWAP),
        {},
    ),
    "one predator changes role alone": (Strategy.ENTRAPMENT, around(60 * SWAP, 130, 260), {}),
    "two on opposite sides": (Strategy.PINCER, around(10, 190), {}),
    "three that leave an opening": (Strategy.PINCER, around(0, 80, 160), {}),
    "two on one side": (Strategy.UNCLASSIFIED, around(0, 100), {}),
    "a triangle out of reach": (Strategy.UNCLASSIFIED, around(0, 120, 240, distance=200), {}),
    "a triangle with one out of play": (Strategy.UNCLASSIFIED, around(0, 100, 230), {"out": [2]}),
    "one at a wall": (Strategy.PINNING, around(0, centre=AT_WALL), {"prey": [AT_WALL]}),
    "two in a corner": (Strategy.PINNING, around(180, 270, centre=970 + 970j), {"prey": [970 + 970j]}),
    "a prey stuck at a wall by itself": (Strategy.UNCLASSIFIED, [CENTRE], {"prey": [AT_WALL]}),
    "an edge that is no wall": (
        Strategy.PINCER,
        around(90, 270, centre=AT_WALL),
        {"prey": [AT_WALL], "walls": False},
    ),
}


@pytest.mark.parametrize(("strategy", "predators", "options"), CASES.values(), ids=CASES)
def test_a_scripted_hold_gets_the_strategy_that_it_acts_out(strategy, predators, options):
    assert holds_of(predators, held=HELD, **options) == [Hold(0, 20, 60, strategy)]


def test_each_unbroken_hold_of_each_prey_is_listed_on_its_own():
    holds = holds_of(around(0, 120, 240), [CENTRE, 900 + 100j], held=[0, 1, 2, 30, 59])
    assert holds == [
        Hold(prey, start, stop, strategy)
        for prey, strategy in enumerate([Strategy.ENTRAPMENT, Strategy.UNCLASSIFIED])
        for start, stop in [(0, 3), (30, 31), (59, 60)]
    ]


def test_a_formation_must_last_for_more_than_half_of_the_hold():
    def leaving_at(frame):
        third = np.where(np.arange(60) < frame, around(230)[0], 50 + 50j)
        return holds_of([*around(0, 100), third], held=HELD)[0].strategy

    assert (leaving_at(41), leaving_at(40)) == (Strategy.ENTRAPMENT, Strategy.UNCLASSIFIED)


def test_an_episode_without_a_hold_has_none():
    assert holds_of(around(0, 120, 240)) == []


def test_a_capture_is_judged_by_the_approach_and_not_by_where_the_last_stride_lands():
    overshooting = CENTRE + np.linspace(-400, 2, 60)
    assert holds_of([overshooting, CENTRE + 80], held=[59]) == [Hold(0, 59, 60, Strategy.PINCER)]
