import json

import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.core.episode import Episode
from simulation.core.streams import Stream
from simulation.evolution.evaluation import Evaluator
from simulation.worlds.base import Batch

WORLDS = {
    "khepera": {"kind": "khepera", "predators": 4, "prey": 2, "arena_mm": 400, "cycles": 150},
    "learning": {"kind": "khepera", "predators": 4, "arena_mm": 350, "cycles": 150, "learning": True},
    "hexapod": {"kind": "hexapod", "capture_distance": 60},
    "fresh hexapod": {"kind": "hexapod", "capture_distance": 60, "starts": "fresh"},
}


@pytest.fixture(params=WORLDS)
def evaluator(request):
    return Evaluator(parse_config({"episodes": 3, "test_episodes": 100, "world": WORLDS[request.param]}))


@pytest.fixture
def team(evaluator):
    world = evaluator.world
    return world.genome.random(Stream(3), world.predators, world.genes)


def test_a_recorded_episode_earns_the_score_that_it_was_given(evaluator, team):
    tested = evaluator.test(team)
    assert len(set(tested.scores)) > 3
    assert [episode.score for episode in evaluator.recordings(team)] == tested.scores.tolist()
    for number in (0, 17, 98, tested.notable()["best"]):
        episode = evaluator.record(team, number, detail=True)
        assert (episode.score, episode.captured) == (tested.scores[number], tested.captured[number])


def test_stepping_by_hand_plays_the_recorded_episode(evaluator, team):
    pursuit, recorded = evaluator.pursuit(team, 6), evaluator.record(team, 6)
    frames, rewards = [pursuit.frame()], []
    while not pursuit.done:
        rewards.append(pursuit.step({}))
        frames.append(pursuit.frame())
    played = Episode.joined(frames)
    assert np.array_equal(played.poses, recorded.poses)
    assert sum(rewards) == pytest.approx(recorded.score)
    assert played.outcome == recorded.outcome


def test_a_steered_robot_obeys_and_a_bad_action_is_refused(evaluator, team):
    world, pursuit = evaluator.world, evaluator.pursuit(team, 0)
    before = pursuit.frame().poses[0, 0]
    pursuit.step({0: world.steer(1, 1), 1: world.steer(0, 0)})
    after = pursuit.frame().poses[0]
    assert before[2] * after[0, 3] - before[3] * after[0, 2] > 0.05  # it turned left
    assert np.array_equal(after[1, :2], evaluator.record(team, 0).poses[0, 1, :2])
    for action in ([float("nan"), 0], [1, 2, 3], 99):
        with pytest.raises(ValueError, match="An action must be"):
            pursuit.step({0: action})


def test_a_score_does_not_depend_on_what_shares_its_batch(evaluator):
    world = evaluator.world
    genomes = world.genome.random(Stream(1), 50, world.genes)
    teams, numbers = Stream(2).integers(50, (41, world.predators)), np.arange(41) * 2
    together = world.play(Batch(genomes, teams, numbers, 2, Stream(3))).scores
    for chosen in (Stream(4).shuffles(41), np.array([40]), np.arange(5, 12)):
        apart = world.play(Batch(genomes, teams[chosen], numbers[chosen], 2, Stream(3))).scores
        assert np.array_equal(apart, together[chosen])


def test_removing_a_predator_leaves_the_later_robots_where_they_started(evaluator, team):
    fewer = evaluator.without(1).record(np.delete(team, 1, axis=0), 0)
    assert np.array_equal(fewer.poses[0, 1:], evaluator.record(team, 0).poses[0, 2:])


def test_an_episode_survives_json(evaluator, team):
    episode = evaluator.record(team, 0)
    back = Episode.from_json(json.loads(json.dumps(episode.to_json(), allow_nan=False)))
    assert back.poses == pytest.approx(episode.poses, abs=0.051)
    assert np.array_equal(back.channels["caught"], episode.channels["caught"])


def test_a_team_of_the_wrong_shape_never_reaches_the_kernel(evaluator, team):
    for wrong in (team[1:], team[:, 1:], team[0]):
        with pytest.raises(ValueError, match="Expected 4 genomes"):
            evaluator.test(wrong)


def test_children_take_each_gene_from_one_parent_and_stay_valid(evaluator):
    genome, genes = evaluator.world.genome, evaluator.world.genes
    mothers, fathers = genome.random(Stream(1), 200, genes), genome.random(Stream(2), 200, genes)
    children = genome.cross(Stream(3), mothers, fathers)
    assert np.array_equal(
        np.sort([children[0::2], children[1::2]], axis=0), np.sort([mothers, fathers], axis=0)
    )
    assert 0.2 < np.mean(children[0::2] == mothers) < 0.8
    mutants = children.copy()
    genome.mutate(Stream(4), mutants)
    assert genome.admits(mutants)
    # 5% of weights, or 1 - (1 - 1/300)^10 of ten-bit genes
    assert np.mean(mutants != children) == pytest.approx(
        0.05 if evaluator.world.gene_limit else 0.033, abs=0.007
    )
