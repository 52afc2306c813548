"""Examining teams that have an objective, a curriculum, a larger controller, obstacles or unequal robots."""

import numpy as np
import pytest

from simulation import ConfigError, Team
from simulation.teams.game import Game
from simulation.teams.probes import other_arenas, probe_range, probed_config, suggested_values
from simulation.worlds.hexapod.settings import assumed_gaits
from tests.support.configs import tiny_config
from tests.support.teams import RICH_TASK, chasers, random_team, rich_team

THRIFTY = {"objective.score": 0, "objective.energy": -1, "objective.closeness": 0.5}


def test_silenced_predators_send_and_hear_nothing():
    team = rich_team()
    assert team.record(0).channels["signals"].any()
    channels = team.without_signals().record(0, detail=True).channels
    assert not channels["signals"].any() and not channels["heard"].any()


def test_without_memory_hidden_units_follow_from_the_present_senses_alone():
    def error(team):
        channels = team.record(0, detail=True).channels
        senses = np.concatenate([channels[name][:, 0] for name in ("infrared", "light", "mates", "heard")], 1)
        weights = team.config.controller.layers(team.genomes[0])[2]
        sums = senses @ weights[:, : senses.shape[1]].T + weights[:, -1]
        return abs(np.tanh(sums / 2) - channels["hidden"][:, 0]).max()

    assert error(rich_team().without_memory()) < 0.002 < 0.05 < error(rich_team())


def test_ablation_has_a_row_for_each_lesion_with_its_fitness_and_tallies():
    team = rich_team()
    whole, *_, silent, forgetful = team.ablate().records()
    assert (silent["treatment"], forgetful["treatment"]) == ("signals silenced", "memory wiped")
    for row, variant in [(whole, team), (silent, team.without_signals()), (forgetful, team.without_memory())]:
        assert {name: row[name] for name in variant.scores.means} == pytest.approx(variant.scores.means)
    assert forgetful["fitness_change"] == pytest.approx(forgetful["fitness"] - whole["fitness"])
    assert forgetful["fitness_change_low"] < forgetful["fitness_change"] < forgetful["fitness_change_high"]


def test_the_papers_controller_has_nothing_to_silence_or_wipe():
    for lesion in (chasers().without_signals, chasers().without_memory):
        with pytest.raises(ValueError, match="no such faculty"):
            lesion()
    assert "fitness" not in chasers().ablate().records()[0]


def test_the_best_episode_is_the_fittest():
    team = chasers(THRIFTY)
    fitness = team.scores.fitness
    assert team.episode_number("best") == fitness.argmax() != team.scores.scores.argmax()
    assert team.episode_number("worst") == fitness.argmin()


def test_a_team_moves_to_other_arenas_that_fit():
    team = rich_team()
    assert list(other_arenas(team.config)) == ["round", "wrapped", "4 scattered discs", "no obstacles"]
    assert len(team.under(**other_arenas(team.config)["4 scattered discs"]).record(0).scene["discs"]) == 5
    with pytest.raises(ConfigError, match="no other arena"):
        random_team({"world.kind": "hexapod"}).probe_arenas()


def test_suggested_probes_need_no_new_kernel_and_all_others_only_a_few():
    def kernels(changes):
        worlds = (rich_team().evaluator.world_of(probed_config(config, each).world) for each in changes)
        return {world.physics._numba_type_ for world in worlds}

    config = tiny_config(RICH_TASK)
    names = config.world.probes()
    assert len(kernels({name: value} for name in names for value in suggested_values(config, name))) == 1
    spans = {name: probe_range(config, name) for name in names}
    extremes = [
        {name: end} for name, span in spans.items() for end in span.choices or (span.minimum, span.maximum)
    ]
    assert len(kernels([*extremes, *other_arenas(config).values()])) == 4


@pytest.mark.parametrize(
    ("world", "setting"),
    [({}, "mutation_rate"), ({}, "mutation_step"), ({"world.kind": "hexapod"}, "bit_flip_rate")],
)
def test_a_setting_of_breeding_is_no_probe(world, setting):
    with pytest.raises(ConfigError, match=f"{setting} only affects how teams are bred"):
        random_team(world).probe({setting: [0.5]})


def test_a_probe_is_of_the_full_task_whatever_the_curriculum():
    eased = chasers({"curriculum.start.world.prey_speed": 0.8, "curriculum.start.world.arena_mm": 300})
    for changes in ({"prey_speed": 0.8}, {"body_mm": 80}):  # the start's value, and too large for its arena
        assert np.array_equal(eased.under(**changes).scores.scores, chasers().under(**changes).scores.scores)


def test_unequal_predators_keep_their_speeds_when_one_is_removed():
    pair = chasers({"world.predator_speeds": [1, 0.8, 0.5]}).without(2)
    for team in (pair, pair.under(prey_speed=1), pair.under(predators=2, predator_speeds=[1, 0.5])):
        assert team.record(0).scene["speeds"] == [1, 0.5]
    with pytest.raises(ConfigError, match="predator_speeds must be empty or have 2"):
        pair.under(predators=2)
    with pytest.raises(ConfigError, match="controller"):
        pair.under(hidden=4)


def test_a_player_steers_the_prey_by_its_own_gaits_among_unequal_hexapods():
    mirrored = [[-turn, stride / 2] for turn, stride in assumed_gaits()]
    unequal = random_team({"world.kind": "hexapod", "world.predator_gaits": [mirrored] * 4})
    games = [
        Game(team, 0) for team in (unequal, Team(tiny_config({"world.kind": "hexapod"}), unequal.genomes))
    ]
    for game in games * 10:
        game.step(1j)
    assert np.array_equal(*(game.frame.poses[0, -1] for game in games))
    assert games[0].frame.poses[0, -1, 3] > 0.99 and games[0].frame.scene["speeds"] == [0.5] * 4
