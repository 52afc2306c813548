import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.core.scene import shortest
from simulation.core.settings import ConfigError
from simulation.evolution.evaluation import Evaluator
from simulation.worlds.khepera.settings import KheperaSettings
from tests.simulation.worlds.khepera import reference
from tests.simulation.worlds.khepera.specs import CONTROLLERS, STREAM, hunters, world_of

NOBODY = np.zeros((0, 33), np.float32)


def alone(**world):
    return Evaluator(parse_config({"world": {"predators": 0, **world}}))


@pytest.mark.parametrize(
    "world",
    [
        *({"speed_mm_s": speed} for speed in (2, 10, 40, 79, 80, 220)),
        *({"prey_speed": speed} for speed in (0.1, 0.8, 1.0, 3)),
        {"cycle_s": 0.01},
        {"cycle_s": 0.002, "cycles": 5000},
        {"body_mm": 110},
        {"axle_mm": 106, "speed_mm_s": 40},
    ],
    ids=str,
)
def test_a_free_prey_is_never_held(world):
    assert not alone(**world).test(NOBODY, 1000).captured.any()


@pytest.mark.parametrize("arena", CONTROLLERS)
def test_among_obstacles_a_trapped_prey_is_held_only_beside_a_predator(arena):
    world = world_of(CONTROLLERS[arena], arena=arena, predators=2, prey=2, scattered_obstacles=20, cycles=200)
    rules, trapped_alone, held = world.settings, 0, 0
    within_mm = rules.body_mm + rules.notice_mm(rules.robot_reach_mm)
    for episode in world.record(hunters(world), STREAM, range(24), 1, False):
        places = episode.poses[..., 0] + 1j * episode.poses[..., 1]
        for prey in (2, 3):
            moves = shortest(episode.scene, np.diff(places[:, prey]))
            path = np.concatenate([[0], moves.cumsum(dtype=complex)])
            trapped = np.array(reference.held(rules, np.c_[path.real, path.imag].tolist()))
            to_predators = shortest(episode.scene, places[:-1, :2] - places[:-1, [prey]])
            beside = (abs(to_predators) < within_mm).any(axis=1)
            assert episode.channels["caught"][1:, prey].tolist() == (trapped & beside).tolist()
            trapped_alone, held = trapped_alone + (trapped & ~beside).sum(), held + (trapped & beside).sum()
    assert trapped_alone and held


def test_a_stated_time_is_kept_whatever_the_speed():
    assert alone(speed_mm_s=40, hold_cycles=20).test(NOBODY, 1000).capture_rate > 0.1


@pytest.mark.parametrize(("world", "cycles"), [({}, 20), ({"speed_mm_s": 160}, 20), ({"speed_mm_s": 40}, 44)])
def test_the_time_to_hold_follows_the_speed(world, cycles):
    assert KheperaSettings(**world).cycles_to_hold == cycles


@pytest.mark.parametrize(
    ("world", "message"),
    [
        ({"cycles": 19}, "at least 20, not 19"),
        ({"speed_mm_s": 1}, "at least 1,760, not 1,000"),
        ({"hold_cycles": 2000}, "given world.hold_cycles"),
        ({"prey_speed": 0}, "cannot be told from a free one"),
    ],
)
def test_an_episode_too_short_for_any_hold_cannot_be_scored(world, message):
    with pytest.raises(ConfigError, match=message):
        KheperaSettings(**world).check_scorable()


def test_a_time_that_would_follow_anyway_is_left_to():
    assert KheperaSettings(hold_cycles=20).canonical() == KheperaSettings(hold_cycles=0)
    assert KheperaSettings(hold_cycles=20, speed_mm_s=40).canonical().hold_cycles == 20


def test_with_several_prey_an_episode_says_that_its_score_is_a_mean():
    episode = alone(prey=2, prey_speed=0, hold_cycles=20, cycles=100).record(NOBODY, 0)
    assert episode.outcome == "Held for 81 of 100 cycles, on average over 2 prey"
