import numpy as np
import pytest

from simulation.core.streams import Stream
from simulation.worlds.base import Batch, build_world
from simulation.worlds.hexapod.settings import HexapodSettings, assumed_gaits
from tests.simulation.worlds.hexapod import reference

STREAM = Stream().child("hexapod tests")
STAND, STRAIGHT = 0, 16
EAST, WEST = (1, 0), (-1, 0)


def gene(gait, repeats=31):
    return gait * 32 + repeats


def staged(predators, **changes):
    """An episode from given starts. Each predator is (x, y, heading, first cycle, second cycle)."""
    world = build_world(HexapodSettings(predators=len(predators), **changes), STREAM)
    robots = world.new_robots()
    robots["home"] = np.array([(x, y, *way) for x, y, way, *_ in [*predators, (250, 250, EAST)]])[..., None]
    world.new_robots = robots.copy
    team = np.array([[*(first + [0] * 9)[:9], *(second + [0] * 9)[:9]] for *_, first, second in predators])
    return next(world.record(world.as_genomes(team, len(team)), STREAM, range(1), 1, False))


def walking_by(stride):
    """A prey that never sees or wanders, and gaits that go straight."""
    return {"sight": 0, "feeding": 1, "gaits": [(0, stride)] * 31}


def test_a_fleeing_prey_escapes_in_22_steps():
    # It feeds for one step and then sees the predator. 250 / 11.4 = 21.9, so it leaves on its 22nd stride.
    episode = staged([(124, 250, EAST, [gene(STRAIGHT)], [gene(STRAIGHT)])], feeding=1)
    assert (episode.score, episode.captured, episode.outcome) == (23, False, "Escaped after 23 steps")


def test_a_prey_that_feeds_undisturbed_scores_the_time_limit():
    episode = staged([(10, 10, EAST, [gene(STAND)], [])], feeding=1)
    assert (episode.score, episode.captured, episode.frames) == (200, False, 201)


def test_a_capture_at_12_earns_the_field_and_the_steps():
    # 132 - 10 × 12 = 12
    episode = staged([(118, 250, EAST, [gene(STRAIGHT)], [])], **walking_by(12))
    assert (episode.score, episode.captured) == (10 + 500, True)


def test_a_capture_at_0_earns_ten_times_the_field():
    # 140 - 7 × 20 = 0, which counts as 0.12: 500 / sqrt(0.12 / 12) = 5000
    episode = staged([(110, 250, EAST, [gene(STRAIGHT)], [gene(STRAIGHT)])], **walking_by(20))
    assert episode.score == pytest.approx(7 + 5000)


def test_a_predator_that_leaves_the_field_is_out_for_good():
    # Gait 1 steps backward, which would bring it home and on to the prey.
    table = {"sight": 0, "feeding": 1, "gaits": [(0, -10)] + [(0, 10)] * 30}
    episode = staged([(15, 250, WEST, [gene(STRAIGHT, 2), gene(1)], [])], **table)
    assert episode.channels["out"][:, 0].tolist() == [False] * 2 + [True] * 199
    assert (episode.poses[-1, 0, 0], episode.score) == (-5, 200)


def test_cycles_skip_empty_genes_wrap_and_switch_at_first_sight():
    first, second = [gene(16, 2), gene(5, 0), gene(0, 1)], [gene(7, 0), gene(20, 1), gene(12, 2)]
    episode = staged([(75, 250, EAST, first, second)], feeding=1)
    # The fifth stride of 11.4 brings it within 125.
    assert episode.channels["gait"][1:12, 0].tolist() == [16, 16, 0, 16, 16, 0, 16, 20, 12, 12, 20]
    assert episode.channels["alert"][:9, 0].tolist() == [False] * 7 + [True] * 2


ODD_GAITS = [(turn, stride) for turn in (-170, -60, -5, 2, 30, 120) for stride in (0, 3, 9, 14, 6)] + [
    (178, 5)
]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"predators": 1, "starts": "fresh"},
        {"predators": 8, "starts": "fresh", "capture_distance": 30},
        {"starts": "fresh", "gaits": ODD_GAITS, "cycle_genes": 3, "feeding": 0.6, "steps": 60},
        {"predators": 2, "predator_gaits": [ODD_GAITS, assumed_gaits(40, 14)], "prey_speed": 0.7},
    ],
    ids=["paper", "alone", "crowd", "odd gaits", "unequal"],
)
def test_whole_episodes_agree_with_the_plain_reference(changes):
    rules = HexapodSettings(**changes)
    world, count = build_world(rules, STREAM), 120
    genomes = world.genome.random(STREAM, count * rules.predators, rules.genes)
    genomes[STREAM.child("empty").uniform(genomes.shape) < 0.3] &= 0b1111100000
    teams = np.arange(len(genomes)).reshape(count, -1)
    outcome = world.play(Batch(genomes, teams, np.arange(count), 1, STREAM))
    robot_steps = 0
    for number, team in enumerate(genomes[teams]):
        episode = next(world.record(team, STREAM, range(number, number + 1), 1, False))
        path = np.tile(episode.poses[0, :, :2], (rules.steps + 1, 1, 1))
        plainly = reference.play(reference.rules_of(rules), team, episode.poses[0], STREAM.key, number, path)
        score, captured, last, steps = plainly
        assert episode.poses[..., :2] == pytest.approx(path[: last + 1], abs=0.02)
        assert outcome.scores[number, 0] == episode.score == pytest.approx(score, rel=1e-3)
        assert outcome.captured[number, 0] == captured
        robot_steps += steps
    assert outcome.robot_steps == robot_steps


@pytest.mark.parametrize(("starts", "distinct"), [("kept", 1), ("fresh", 200)])
def test_predators_start_out_of_sight_from_kept_or_fresh_poses(starts, distinct):
    world = build_world(HexapodSettings(predators=8, starts=starts, steps=1), STREAM)
    team = world.genome.random(STREAM, 8, 18)
    poses = np.array([episode.poses[0] for episode in world.record(team, STREAM, range(200), 1, False)])
    assert len(np.unique(poses, axis=0)) == distinct
    assert (poses[:, -1, :2] == 250).all()
    assert np.linalg.norm(poses[:, :-1, :2] - 250, axis=2).min() > 125
    assert 0 <= poses[..., :2].min() <= poses[..., :2].max() <= 500
