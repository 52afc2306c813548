import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.behaviour.geometry import Geometry
from simulation.behaviour.roles import SETTLED, Role, assign_roles, count_switches, specialisation
from tests.support.scripted import CENTRE, around, polar, scripted


def roles_of(*args, **kwargs):
    return assign_roles(Geometry(scripted(*args, **kwargs)))


@pytest.mark.parametrize(
    ("bearing", "role"),
    [
        (0, Role.BLOCKER),
        (44, Role.BLOCKER),
        (-44, Role.BLOCKER),
        (46, Role.FLANKER),
        (-90, Role.FLANKER),
        (134, Role.FLANKER),
        (136, Role.CHASER),
        (180, Role.CHASER),
    ],
)
@pytest.mark.parametrize("facing", [0, 70, -150])
def test_a_predator_within_reach_takes_its_role_from_its_bearing_in_the_preys_frame(bearing, role, facing):
    assert (roles_of(around(facing + bearing), facing=facing) == role).all()


def test_reach_ends_where_the_scene_says():
    inside, outside = roles_of([CENTRE + 164, CENTRE + 166])
    assert (inside == Role.BLOCKER).all()
    assert (outside == Role.IDLE).all()


@pytest.mark.parametrize(("course", "role"), [(180, Role.CHASER), (125, Role.CHASER), (110, Role.IDLE)])
def test_a_far_predator_chases_only_while_it_moves_towards_the_prey(course, role):
    path = CENTRE + 400 + polar(np.arange(3) * 5, course)
    assert roles_of([path], frames=3)[0].tolist() == [Role.IDLE, role, role]


def test_driving_into_the_prey_is_a_knock_and_leaning_on_it_afterwards_is_not():
    roles = roles_of([CENTRE + np.maximum(96 - 8 * np.arange(60), 56)])[0]
    assert np.flatnonzero(roles == Role.KNOCKER).tolist() == list(range(5, 5 + SETTLED))
    assert roles[4] == roles[-1] == Role.BLOCKER


def test_a_prey_that_runs_into_a_standing_predator_has_been_blocked_not_knocked():
    prey = CENTRE - np.maximum(96 - 8 * np.arange(60), 56)
    assert (roles_of([CENTRE], [prey]) == Role.BLOCKER).all()


def test_a_predator_out_of_play_is_idle_wherever_it_stands():
    assert (roles_of([CENTRE + np.linspace(160, 56, 60)], out=[0]) == Role.IDLE).all()


def test_each_predator_is_judged_against_its_nearest_prey():
    roles = roles_of([280 + 200j, 800 + 880j], [200 + 200j, 800 + 800j])
    assert roles[:, 0].tolist() == [Role.BLOCKER, Role.FLANKER]


@settings(derandomize=True, max_examples=25, deadline=None, database=None)
@given(seed=st.integers(0, 2**32 - 1), quarter_turns=st.integers(1, 3))
def test_roles_do_not_change_when_the_arena_is_turned_or_mirrored(seed, quarter_turns):
    random = np.random.default_rng(seed)
    paths = (random.normal(0, 9, (4, 60, 2)) @ [1, 1j]).cumsum(axis=1) + polar(70, [[0], [90], [180], [270]])
    facing = random.uniform(-180, 180, 60)
    moved = CENTRE + paths.conj() * 1j**quarter_turns
    assert np.array_equal(
        roles_of(CENTRE + paths[:3], CENTRE + paths[3:], facing=facing),
        roles_of(moved[:3], moved[3:], facing=90 * quarter_turns - facing),
    )


def test_a_switch_needs_two_settled_roles_and_flicker_between_them_is_ignored():
    def spells(*lengths):
        return np.repeat([Role.BLOCKER, Role.FLANKER, Role.BLOCKER], lengths)

    roles = np.array([spells(20, 20, 0), spells(15, 9, 16), spells(15, 10, 15), spells(0, 40, 0)])
    assert count_switches(roles).tolist() == [1, 0, 2, 0]


@pytest.mark.parametrize(
    ("frames", "index"),
    [
        ([[10, 0], [0, 10]], 1),
        ([[5, 5, 0], [0, 0, 10]], 2 / 3),  # 1 bit about the predator, of 1.5 bits of roles
        ([[3, 7], [3, 7]], 0),
        ([[10, 0], [10, 0]], 0),
        ([[3, 1], [1, 3]], 0.188722),  # 1 − H(1/4), in bits
    ],
)
def test_the_specialisation_index_agrees_with_worked_examples(frames, index):
    assert specialisation(np.array(frames)) == pytest.approx(index, abs=1e-6)
