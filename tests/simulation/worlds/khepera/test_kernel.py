import math

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.config.model import parse_config
from simulation.core.streams import Stream
from simulation.evolution.evaluation import Evaluator
from simulation.worlds.base import Batch, build_world
from simulation.worlds.khepera.settings import KheperaSettings
from tests.simulation.worlds.khepera import reference
from tests.simulation.worlds.khepera.specs import STREAM, hunters


@pytest.mark.parametrize("rule", ["confined", "zero_speed"])
def test_holds_and_the_score_follow_the_rule(rule):
    rules = KheperaSettings(predators=6, prey=2, arena_mm=400, hold_rule=rule)
    world = build_world(rules, STREAM)
    episodes = list(world.record(hunters(world), STREAM, range(4), 1, False))
    for episode in episodes:
        marks = [reference.held(rules, episode.poses[:, prey, :2].tolist()) for prey in (6, 7)]
        assert episode.channels["caught"][1:, 6:].T.tolist() == marks
        assert episode.score == np.sum(marks) / 2
    assert 0 < np.mean([episode.score for episode in episodes]) < 1000


@pytest.mark.parametrize("predators", range(13))
@settings(max_examples=6, derandomize=True, deadline=None)
@given(prey=st.integers(1, 4), room=st.floats(0, 300), speed=st.floats(20, 220), seed=st.integers(0, 2**62))
def test_nobody_ever_overlaps_or_leaves_the_arena(predators, prey, room, speed, seed):
    arena = math.ceil(55 + 55 * max(math.sqrt(math.pi * (predators + prey - 1) / 0.8), 1)) + room
    rules = KheperaSettings(predators=predators, prey=prey, arena_mm=arena, speed_mm_s=speed, cycles=150)
    world = build_world(rules, STREAM)
    for episode in world.record(hunters(world, Stream(seed)), Stream(seed), range(4), 1, False):
        places = episode.poses[..., :2].astype(float)
        one, other = np.triu_indices(rules.robots, 1)
        assert (np.linalg.norm(places[:, one] - places[:, other], axis=2) >= 55 - 1e-4).all()
        assert places.min() >= 27.5
        assert places.max() <= arena - 27.5 + 1e-4
        assert np.linalg.norm(episode.poses[..., 2:], axis=2) == pytest.approx(1, abs=1e-5)


def test_starts_cover_the_arena_and_all_headings_evenly():
    world = build_world(KheperaSettings(predators=1, cycles=1), STREAM)
    starts = np.array(
        [each.poses[0, 0] for each in world.record(hunters(world), STREAM, range(2000), 1, False)]
    )
    for values, span in (
        (starts[:, 0], (27.5, 972.5)),
        (np.arctan2(starts[:, 3], starts[:, 2]), (-np.pi, np.pi)),
    ):
        assert np.histogram(values, 10, span)[0] == pytest.approx(200, abs=50)


def test_a_prey_alone_is_never_held():
    evaluator = Evaluator(parse_config({"world": {"predators": 0}, "test_episodes": 2000}))
    assert evaluator.test(np.zeros((0, 33))).score == 0


@pytest.mark.parametrize("teams", [1, 3, 17])
def test_a_learning_team_lives_the_same_life_among_any_number_of_others(teams):
    world = build_world(KheperaSettings(learning=True, learning_rate=0.2, arena_mm=400, cycles=200), STREAM)
    genomes = np.concatenate([hunters(world, STREAM.child(team)) for team in range(20)])
    members = np.arange(60).reshape(20, 3)
    whole, part = (world.play(Batch(genomes, members[:n], np.zeros(n, int), 4, STREAM)) for n in (20, teams))
    assert np.array_equal(part.scores, whole.scores[:teams])
    assert np.array_equal(part.learned, whole.learned[:teams])
    assert not np.array_equal(part.learned[..., :33], genomes[members[:teams], :33])
    assert np.array_equal(part.learned[..., 33:], genomes[members[:teams], 33:])


def test_scripted_chasers_close_in_on_a_prey_that_cannot_move():
    world, team = build_world(
        KheperaSettings(predators=1, prey_speed=0, cycles=400, light_range=2), STREAM
    ).scripted()
    for episode in world.record(team, STREAM, range(20), 1, False):
        assert math.dist(*episode.poses[-1, :, :2]) < 65
