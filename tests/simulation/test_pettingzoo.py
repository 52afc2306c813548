import pickle

import numpy as np
import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from simulation import ConfigError
from simulation.pettingzoo import parallel_env
from tests.support.teams import chasers, random_team

WORLDS = [
    {"kind": "khepera", "cycles": 60},
    {"kind": "khepera", "cycles": 60, "predators": 2, "prey": 2, "prey_agents": True},
    {"kind": "hexapod"},
    {"kind": "hexapod", "starts": "fresh", "prey_agents": True},
]


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("settings", WORLDS)
def test_each_world_passes_pettingzoos_own_tests(settings):
    parallel_api_test(parallel_env(**settings), num_cycles=250)
    parallel_seed_test(lambda: parallel_env(**settings))


@pytest.mark.parametrize("settings", WORLDS)
def test_observations_stay_in_their_spaces_and_another_seed_gives_others(settings):
    env = parallel_env(**settings)
    env.reset(seed=1)
    first_start = env.episode().poses
    observations, _ = env.reset(seed=2)
    assert not np.array_equal(env.episode().poses, first_start)
    for agent in env.agents:
        env.action_space(agent).seed(0)
    while env.agents:
        assert all(env.observation_space(agent).contains(seen) for agent, seen in observations.items())
        observations, *_ = env.step({agent: env.action_space(agent).sample() for agent in env.agents})


@pytest.mark.parametrize(
    ("make", "channel"),
    [
        (chasers, "wheels"),
        (lambda: random_team({"world.kind": "hexapod", "world.capture_distance": 90}), "gait"),
    ],
)
def test_a_teams_own_actions_replay_its_episode_and_earn_its_score(make, channel):
    team = make()
    number = team.episode_number("best")
    recorded = team.record(number, detail=True)
    env = parallel_env(**team.config.world.model_dump())
    env.reset(seed=team.config.seed)
    for _ in range(number):
        env.reset()

    earned = 0
    # A frame has the wheels that are about to turn, but the gait that led to it.
    for actions in recorded.channels[channel][:-1] if channel == "wheels" else recorded.channels[channel][1:]:
        _, rewards, terminations, truncations, _ = env.step(dict(zip(env.agents, actions, strict=False)))
        earned += rewards["predator_0"]
    assert recorded.captured
    assert earned == pytest.approx(recorded.score)
    assert np.array_equal(env.episode().poses, recorded.poses)
    assert (terminations["predator_0"], truncations["predator_0"]) == (channel == "gait", channel == "wheels")


def next_start(env):
    env.reset()
    return env.episode().poses.tobytes()


def copies(env):
    """As SuperSuit makes them."""
    return [env, *(pickle.loads(pickle.dumps(env)) for _ in range(2))]


@pytest.mark.parametrize("settings", WORLDS)
def test_without_a_seed_each_environment_and_each_copy_plays_its_own_episodes(settings):
    new, used = parallel_env(**settings), parallel_env(**settings)
    used.reset()
    assert len({next_start(env) for env in [*copies(new), *copies(used)]}) == 6


@pytest.mark.parametrize("settings", WORLDS)
def test_copies_of_a_seeded_environment_go_on_alike(settings):
    env = parallel_env(**settings)
    env.reset(seed=5)
    actions = {agent: env.action_space(agent).sample() for agent in env.agents}
    envs = copies(env)
    for env in envs:
        env.step(actions)
    assert len({env.episode().poses.tobytes() for env in envs}) == 1
    assert len({next_start(env) for env in envs}) == 1


def test_hexapods_keep_their_starts_without_a_seed_too():
    env = parallel_env(kind="hexapod", starts="kept")
    assert next_start(env) == next_start(env)


def test_a_prey_agent_gets_the_opposite_reward():
    env = parallel_env(kind="hexapod", predators=1, prey_agents=True)
    env.reset()
    assert env.step(dict.fromkeys(env.agents, 0))[1] == {"predator_0": 1, "prey_0": -1}


def test_it_renders_the_episode_so_far():
    env = parallel_env(render_mode="rgb_array")
    env.reset(seed=1)
    first = env.render()
    env.reset()
    assert first.dtype == np.uint8 and first.shape[2] == 3
    assert not np.array_equal(first, env.render())


def test_misuse_is_refused_with_the_reason():
    with pytest.raises(ConfigError, match="predators"):
        parallel_env(predatrs=2)
    with pytest.raises(ConfigError, match="prey_agents"):
        parallel_env(predators=0)
    env = parallel_env(predators=1)
    with pytest.raises(RuntimeError, match="reset"):
        env.step({})
    env.reset()
    with pytest.raises(ValueError, match="an action for each"):
        env.step({})
    with pytest.raises(ValueError, match="two wheel speeds"):
        env.step({"predator_0": [np.nan, 0]})


def test_agents_can_see_team_mates_in_a_wrapped_arena_whose_obstacles_are_rendered():
    def first_frame(radius):
        env = parallel_env(
            arena="wrapped",
            obstacles=[[500, 500, radius]],
            predator_speeds=[1, 1, 0],
            sees_mates=True,
            render_mode="rgb_array",
        )
        observations, _ = env.reset(seed=1)
        assert observations["predator_0"].shape == env.observation_space("predator_0").shape == (20,)
        assert observations["predator_0"][16:].any()
        env.step({agent: np.ones(2) for agent in env.agents})
        assert [bool(moved) for moved in np.ptp(env.episode().poses[:, :3, 0], axis=0)] == [True, True, False]
        return env.render()

    assert (first_frame(100) != first_frame(10)).any(axis=-1).mean() > 0.01


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"signals": 2}, "no way to send one"),
        ({"hidden": 4}, "own policies"),
        ({"controller": {"sees_mates": True}}, "give sees_mates=True"),
        ({"kind": "hexapod", "sees_mates": True}, "only one controller"),
    ],
)
def test_what_agents_cannot_have_of_a_controller_is_refused(settings, words):
    with pytest.raises(ConfigError, match=words):
        parallel_env(**settings)
