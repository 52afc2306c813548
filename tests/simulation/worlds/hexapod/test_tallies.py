import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.core.settings import ConfigError
from simulation.core.streams import Stream
from simulation.evolution.evaluation import Evaluator
from simulation.worlds.hexapod.settings import assumed_gaits

UNEQUAL = {
    "kind": "hexapod",
    "predators": 3,
    "predator_gaits": [assumed_gaits(24, stride) for stride in (3, 11, 17)],
}


def plain_tallies(episode, rules):
    places = episode.poses[..., 0].astype(float) + 1j * episode.poses[..., 1]
    offsets, in_play = places[1:, :-1] - places[1:, -1:], ~episode.channels["out"][1:, :-1]
    distances = np.where(in_play, abs(offsets), np.inf)
    return {
        "time_to_capture": episode.frames - 1 if episode.captured else rules.steps,
        "closeness": np.minimum(rules.capture_distance / distances, 1).mean(axis=1).sum(),
        "closest_approach": min(distances.min(), 2 * rules.field),
        "spread": (in_play.mean(axis=1) - abs((offsets / distances).mean(axis=1))).sum(),
        "energy": abs(np.diff(places[:, :-1], axis=0)).mean(axis=1).sum(),
        "prey_in_sight": (distances <= rules.sight).any(axis=1).sum(),
        "predators_lost": (~in_play[-1]).sum(),
    }


def test_every_tally_is_what_the_recorded_episode_shows():
    evaluator = Evaluator(parse_config({"world": UNEQUAL | {"starts": "fresh", "capture_distance": 40}}))
    team = evaluator.world.genome.random(Stream(1), 3, 18)
    tallies = evaluator.test(team, 100).tallies
    for number, episode in enumerate(evaluator.recordings(team)):
        expected = plain_tallies(episode, evaluator.config.world)
        assert {name: tallies[name][number] for name in expected} == pytest.approx(
            expected, rel=1e-4, abs=1e-3
        )
    assert all(len(set(values)) > 1 for values in tallies.values())


def test_predators_keep_their_own_gaits_when_another_is_removed():
    evaluator = Evaluator(parse_config({"world": UNEQUAL})).without(1)
    poses = evaluator.record(np.full((2, 18), 16 * 32 + 31), 0).poses
    assert np.linalg.norm(poses[1, :2, :2] - poses[0, :2, :2], axis=1) == pytest.approx([3, 17], abs=1e-3)


@pytest.mark.parametrize(
    ("tables", "message"),
    [
        ([assumed_gaits()], "have 3 tables, one for each predator"),
        ([assumed_gaits()[1:]] * 3, "Table 1 .* 31 rows"),
    ],
)
def test_gait_tables_that_do_not_fit_the_team_are_refused(tables, message):
    with pytest.raises(ConfigError, match=message):
        parse_config({"world": UNEQUAL | {"predator_gaits": tables}})


def test_a_change_of_world_leaves_each_prey_its_own_speed():
    hexapods = parse_config({}).changed({"world.kind": "hexapod"})
    assert hexapods.world.prey_speed == 1
    assert hexapods.changed({"world.kind": "khepera"}).world.prey_speed == 1.2
    assert hexapods.changed({"world.prey_speed": 2}).changed({"world.kind": "hexapod"}).world.prey_speed == 2
