"""What holds in any arena, over random ones."""

import math

import numpy as np
import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from simulation.config.model import parse_config
from simulation.core.scene import clearance, shortest
from simulation.core.settings import ConfigError
from simulation.core.streams import Stream
from simulation.worlds.base import Batch
from tests.simulation.worlds.khepera.reference import Reference
from tests.simulation.worlds.khepera.specs import CONTROLLERS, STREAM, hunters, world_of

PLACES = st.integers(0, 600)
ARENAS = st.fixed_dictionaries(
    {
        "predators": st.integers(2, 5),
        "prey": st.integers(1, 2),
        "speed_mm_s": st.sampled_from([80, 220]),
        "obstacles": st.lists(st.tuples(PLACES, PLACES, st.integers(1, 70)), max_size=4),
        "walls": st.lists(st.tuples(PLACES, PLACES, PLACES, PLACES), max_size=5),
        "scattered_obstacles": st.integers(1, 4),
        "scattered_radius_mm": st.integers(1, 30),
    }
)
RANDOMLY = settings(max_examples=20, derandomize=True, deadline=None, suppress_health_check=list(HealthCheck))


def random_world(arena, layout, **more):
    if arena == "wrapped":
        layout["walls"] = [(x, y, (x + to_x) / 2, (y + to_y) / 2) for x, y, to_x, to_y in layout["walls"]]
    try:
        return world_of(CONTROLLERS[arena], arena=arena, arena_mm=600, **layout, **more)
    except ConfigError:
        assume(False)


def places_of(episode):
    return episode.poses[..., 0].astype(float) + 1j * episode.poses[..., 1]


@pytest.mark.parametrize("arena", CONTROLLERS)
@RANDOMLY
@given(layout=ARENAS, seed=st.integers(0, 2**62))
def test_nobody_overlaps_or_passes_through_anything(arena, layout, seed):
    world = random_world(arena, layout, cycles=200)
    for episode in world.record(hunters(world, Stream(seed)), Stream(seed), range(8), 1, False):
        places, scene = places_of(episode), episode.scene
        one, other = np.triu_indices(places.shape[1], 1)
        assert abs(shortest(scene, places[:, one] - places[:, other])).min() >= 55 - 1e-3
        assert clearance(scene, places).min() >= 27.5 - 1e-3
        assert 0 <= episode.poses[..., :2].min() <= episode.poses[..., :2].max() <= 600
        # To pass a wall with that clearance on both sides would take a step of a whole body.
        assert abs(shortest(scene, np.diff(places, axis=0))).max() <= max(world.settings.steps_mm) + 1e-3


@pytest.mark.parametrize("arena", CONTROLLERS)
@settings(RANDOMLY, max_examples=8)
@given(layout=ARENAS, seed=st.integers(0, 2**62))
def test_a_robot_senses_the_same_without_those_that_are_hidden_from_it(arena, layout, seed):
    world = random_world(arena, layout, cycles=1, noise_mm=0, shadows=False)
    rules = world.settings
    for episode in world.record(hunters(world), Stream(seed), range(6), 1, True):
        plain = Reference(rules, episode.poses[0], episode.scene["discs"])
        here = plain.places[0]
        seen = [not plain.hidden(here, plain.image(place, here)) for place in plain.places[1:]]
        assert episode.channels["light"][0, 0].any() <= any(seen[rules.predators - 1 :])
        if "mates" in episode.channels:
            assert episode.channels["mates"][0, 0].any() <= any(seen[: rules.predators - 1])
        expected = plain.inputs(0, (0, 0), np.zeros((rules.robots, rules.controller.signals)))
        assert plain.close_call or episode.channels["infrared"][0, 0] == pytest.approx(expected[:8], abs=1e-4)


def test_a_wall_across_the_arena_stops_robots_infrared_light_and_signals():
    world = world_of(CONTROLLERS["square"], predators=2, arena_mm=300, cycles=300, walls=[[150, 0, 150, 300]])
    apart = 0
    for episode in world.record(hunters(world), STREAM, range(48), 1, True):
        on_left = episode.poses[..., 0] < 150
        assert (on_left == on_left[0]).all()
        alone = (on_left[0, 0] != on_left[0, 1:]).all()
        sensed = [episode.channels[name][:, 0].any() for name in ("light", "mates", "heard")]
        assert any(sensed) != alone
        apart += alone
    assert apart > 5


@pytest.mark.parametrize("arena", CONTROLLERS)
@settings(RANDOMLY, max_examples=8)
@given(layout=ARENAS)
def test_tallies_do_not_depend_on_what_shares_the_lanes(arena, layout):
    world = random_world(arena, layout, cycles=100)
    genomes = np.concatenate([hunters(world, STREAM.child(team)) for team in range(20)])
    teams, firsts = np.arange(len(genomes)).reshape(20, -1), 3 * np.arange(20)
    together = world.play(Batch(genomes, teams, firsts, 3, STREAM, counting=True)).tallies
    alone = world.play(Batch(genomes, teams[17:18], firsts[17:18], 3, STREAM, counting=True)).tallies
    assert all(np.array_equal(alone[name][0], together[name][17]) for name in together)


def test_scattered_discs_are_new_in_each_episode_and_within_the_wall():
    world = world_of(CONTROLLERS["round"], arena="round", scattered_obstacles=3, cycles=1)
    discs = [
        disc
        for each in world.record(hunters(world), STREAM, range(40), 1, False)
        for disc in each.scene["discs"]
    ]
    assert len({tuple(disc) for disc in discs}) == 120
    assert 400 < max(math.dist(disc[:2], (500, 500)) for disc in discs) <= 450.001


def test_all_32_obstacles_count():
    discs = [[100 + 110 * (number % 8), 150 + 220 * (number // 8), 20] for number in range(32)]
    world = world_of(CONTROLLERS["square"], obstacles=discs, cycles=300)
    places = np.array([places_of(each) for each in world.record(hunters(world), STREAM, range(64), 1, False)])
    nearest = [abs(places - complex(x, y)).min() for x, y, _ in discs]
    assert 47.499 < min(nearest) <= max(nearest) < 52


@pytest.mark.parametrize(
    ("world", "key", "message"),
    [
        ({"obstacles": [[500, 500, 500]], "predators": 12}, "obstacles", "too little room"),
        ({"scattered_obstacles": 32, "scattered_radius_mm": 120}, "scattered_obstacles", "too little room"),
        ({"walls": [[0, y, 1000, y] for y in range(30, 1000, 50)]}, "walls", "too little room"),
        ({"arena": "round", "arena_mm": 250}, "arena_mm", "too little room"),
        ({"arena": "wrapped", "arena_mm": 300}, "arena_mm", "at least 384 for a wrapped"),
        ({"arena": "wrapped", "walls": [[0, 0, 900, 0]]}, "walls", "half of a wrapped arena"),
        ({"obstacles": [[50, 50, 5], [1200, 50, 5]]}, "obstacles", "Row 2 .* within 0 to 1000"),
        ({"obstacles": [[50, 50, 0]]}, "obstacles", "radius from 1 to 500"),
        ({"walls": [[5, 5, 5, 5]]}, "walls", "at least 1 mm long"),
        (
            {"obstacles": [[50, 50, 5]], "scattered_obstacles": 32},
            "scattered_obstacles",
            "at most 32 together",
        ),
        ({"predator_speeds": [1, 4, 1]}, "speed_mm_s", "at most 66.2.* jump a wall"),
        ({"predator_speeds": [1, 1]}, "predator_speeds", "have 3 speeds"),
    ],
    ids=str,
)
def test_an_arena_that_cannot_be_played_is_refused_by_name(world, key, message):
    with pytest.raises(ConfigError, match=message) as refusal:
        parse_config({"world": world})
    assert refusal.value.key == f"world.{key}"
