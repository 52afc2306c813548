import numpy as np
import pytest

from simulation.core.episode import Episode
from simulation.worlds.khepera.measures import held_at_wall, stability_index
from simulation.worlds.khepera.settings import KheperaSettings

RULES = KheperaSettings()


def episode_of(frames, predators, caught=()):
    places = np.array(frames, np.float32)
    marks = np.zeros(places.shape[:2], bool)
    marks[list(caught), -1] = True
    poses = np.concatenate([places, np.ones_like(places) * (1, 0)], axis=2)
    return Episode("khepera", RULES.scene(), predators, poses, {"caught": marks}, 0, False, "")


def test_a_formation_that_moves_as_one_is_perfectly_stable():
    frames = [[(400 + 5 * t, 500), (500 + 5 * t, 600), (500 + 5 * t, 500)] for t in range(10)]
    assert stability_index(episode_of(frames, 2), RULES) == 1


def test_one_predator_near_the_prey_is_no_group():
    assert stability_index(episode_of([[(400, 500), (900, 900), (500, 500)]] * 5, 2), RULES) == 0


def test_the_index_is_one_minus_the_mean_share_of_possible_change():
    # One predator closes in by 8 mm: of 17.6 possible to the prey, and of 16 to its mate. The far one is ignored.
    frames = [[(400, 500), (600, 500), (50, 50), (500, 500)], [(408, 500), (600, 500), (58, 50), (500, 500)]]
    assert stability_index(episode_of(frames, 3), RULES) == pytest.approx(1 - (8 / 17.6 + 8 / 16 + 0) / 3)


def test_only_held_cycles_count_toward_the_wall_share():
    frames = [[(30, 500)], [(500, 970)], [(500, 500)], [(30, 30)]]
    assert held_at_wall(episode_of(frames, 0, caught=[0, 1, 2]), RULES) == (2, 3)
