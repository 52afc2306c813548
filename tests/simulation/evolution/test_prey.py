import io

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from simulation.config.model import parse_config
from simulation.config.sweep import expand
from simulation.config_files import load_config, parse_toml
from simulation.core.streams import Stream
from simulation.worlds.khepera.course import against_hunter, among_chasers, among_discs
from simulation.worlds.khepera.settings import KheperaSettings

SHIPPED, STILL, BLIND = KheperaSettings().prey_weights, [0] * 17, [0] * 16 + [10]
PREY = np.array([SHIPPED, STILL, BLIND], np.float32)


def mean_over_episodes(course, settings, **options):
    return np.mean([course(PREY, settings, Stream(episode), **options) for episode in range(20)], axis=0)


def test_equation_1_pays_for_moving_and_for_keeping_clear():
    shipped, still, blind = mean_over_episodes(among_discs, KheperaSettings(predators=6))
    assert still == 0 < blind < shipped / 4
    assert shipped < 1000


def test_in_open_space_full_speed_earns_one_point_a_cycle():
    assert among_discs(PREY, KheperaSettings(arena_mm=100_000, cycles=50), Stream(1))[2] == 50


def test_a_prey_that_is_reached_keeps_its_credit_or_by_the_papers_rule_forfeits_it():
    chase = KheperaSettings(predators=4, arena_mm=600)
    assert 0 < mean_over_episodes(among_chasers, chase, forfeit=False)[2] < 100
    assert mean_over_episodes(among_chasers, chase, forfeit=True)[2] == 0


def test_against_a_hunter_a_held_cycle_costs_ten():
    # It never moves, so it earns nothing and is held from cycle 20 on.
    assert against_hunter(PREY, np.zeros(33), Stream(1))[1] == -10 * 981


def test_the_command_writes_prey_that_a_config_takes_and_overwrites_nothing(tmp_path):
    tiny = ["prey", "--candidates=2", "--generations=2", "--episodes=1", "--trials=1", "--rounds=1"]
    printed = io.StringIO()
    call_command(*tiny, out=tmp_path / "prey.toml", all=tmp_path / "all.toml", stdout=printed)
    chosen = load_config(tmp_path / "prey.toml").world.prey_weights
    candidates = [run.config.world.prey_weights for run in expand(load_config(tmp_path / "all.toml"))]
    assert chosen == parse_config(parse_toml(printed.getvalue())).world.prey_weights != SHIPPED
    assert chosen in candidates
    assert len(candidates) == 3
    with pytest.raises(CommandError, match="must be a new file"):
        call_command(*tiny, out=tmp_path / "prey.toml")
