import math
import weakref

import numpy as np
import pytest

from simulation.behaviour.heat_maps import CELLS
from simulation.behaviour.totals import TEAM_MEASURES, observe, team_measures
from tests.support.scripted import CENTRE, around, scripted

FAR = 50 + 950j
WEST, EAST = 250 + 500j, 750 + 500j


def test_predators_that_keep_their_roles_are_specialised_across_episodes():
    measures = team_measures([scripted(around(0, 90, 180))] * 2)
    assert measures["specialisation"] == measures["episode_specialisation"] == pytest.approx(1)
    assert measures["role_blocker"] == measures["role_flanker"] == pytest.approx(1 / 3)
    assert measures["role_idle"] == measures["role_switches"] == 0


def test_predators_that_take_turns_are_specialised_only_within_episodes():
    measures = team_measures([scripted(around(0, 90)), scripted(around(90, 0))])
    assert measures["specialisation"] == pytest.approx(0)
    assert measures["episode_specialisation"] == pytest.approx(1)


def test_switches_are_counted_per_predator_and_hundred_steps():
    episode = scripted(around(np.repeat([0, 90], 25), 180), frames=50)
    assert team_measures([episode])["role_switches"] == pytest.approx(1)


def test_strategies_are_shares_of_all_holds():
    trap, pincer = (scripted(around(*at), held=slice(20, 40)) for at in ([0, 120, 240], [0, 80, 160]))
    measures = team_measures([trap, trap, trap, pincer])
    assert (measures["strategy_entrapment"], measures["strategy_pincer"]) == (0.75, 0.25)


def test_a_heat_map_has_the_prey_facing_up_and_leaves_out_what_is_off_it():
    episode = scripted([*around(90, 180, distance=105), FAR, CENTRE + 80], facing=90, out=[3])
    ahead, left, far, out = observe([episode]).places
    middle = CELLS // 2
    assert ahead[middle - 4, middle] == left[middle, middle - 4] == episode.frames
    assert far.sum() == out.sum() == 0


def test_subgroups_are_the_same_whichever_prey_each_attends():
    def episode(first, second):
        return scripted([*around(0, 90, centre=first), *around(0, 90, centre=second), FAR], [WEST, EAST])

    lopsided = scripted([*around(0, 90, 180, centre=WEST), EAST + 80, FAR], [WEST, EAST])
    behaviour = observe([episode(WEST, EAST), episode(EAST, WEST), lopsided, episode(WEST, WEST)])
    assert behaviour.splits == {((0, 1), (2, 3)): 120, ((0, 1, 2), (3,)): 60}
    assert behaviour.measures()["split_share"] == 0.75
    assert behaviour.measures()["subgroup_share"] == 0.5


def test_a_measure_without_a_meaning_is_left_out():
    assert team_measures([]) == team_measures([scripted([])]) == {}
    assert {name.partition("_")[0] for name in team_measures([scripted(around(0), frames=1)])} == {"role"}


def test_every_measure_is_described_and_finite():
    measures = team_measures([scripted(around(0, 90, 180, 270), [CENTRE, FAR], held=slice(30))])
    assert measures.keys() == {measure.name for measure in TEAM_MEASURES}
    assert all(map(math.isfinite, measures.values()))


def test_episodes_are_let_go_as_they_are_counted():
    alive = weakref.WeakValueDictionary()

    def episodes():
        for number in range(20):
            alive[number] = (episode := scripted(around(0))).poses
            assert len(alive) <= 2
            yield episode

    assert observe(episodes()).episodes == 20


def test_a_world_without_walls_has_no_pinning_to_report():
    measures = team_measures([scripted(around(0, 180), held=slice(30), walls=False)])
    assert measures["strategy_pincer"] == 1
    assert "strategy_pinning" not in measures
