import numpy as np
import pytest

from simulation import ConfigError, Team
from simulation.teams.probes import probe_range, probed_config
from tests.support.configs import tiny_config
from tests.support.teams import chasers


@pytest.mark.parametrize("slower", [{"prey_speed": 0.4}, {"speed_mm_s": 40}, {"cycle_s": 0.02}])
def test_a_slower_prey_is_not_held_by_nobody_where_the_config_states_the_default_time(slower):
    alone = Team(tiny_config({"world.predators": 0, "world.cycles": 1000, "world.hold_cycles": 20}), [])
    assert alone.under(**slower).scores.capture_rate == 0
    assert alone.under(**slower, hold_cycles=20).scores.capture_rate > 0


def test_a_time_to_hold_of_the_users_own_is_kept():
    assert chasers({"world.hold_cycles": 35}).under(prey_speed=0.4).config.world.cycles_to_hold == 35


def test_a_world_in_which_nobody_could_score_is_refused_and_not_suggested():
    team = chasers({"world.cycles": 30})
    for prey_speed, words in [(0, "cannot be told from a free one"), (0.8, "no episode could score")]:
        with pytest.raises(ConfigError, match=words):
            team.probe({"prey_speed": [prey_speed]})
    speeds = [row["value"] for row in team.probe().records() if row["setting"] == "prey_speed"]
    assert speeds == [1.0, 1.4, 1.6, 2.0]


@pytest.mark.parametrize(
    "changes",
    [
        {},
        {"world.arena_mm": 260, "world.cycles": 25, "world.speed_mm_s": 200},
        {"world.hold_rule": "zero_speed", "world.predators": 12},
        {"world.kind": "hexapod", "world.field": 333},
    ],
)
def test_a_range_holds_only_values_that_can_be_probed_and_nearly_all_of_them(changes):
    config = tiny_config(changes)
    for name in config.world.probes().keys() - {"starts", "arena"}:
        span = probe_range(config, name)
        values = np.linspace(span.minimum, span.maximum, 9)
        for value in values.round() if span.type == "integer" else values:
            probed_config(config, {name: value.item()})
        for beyond in (span.minimum * 0.98 - 0.001, span.maximum * 1.02 + 0.001):
            with pytest.raises(ConfigError):
                probed_config(config, {name: beyond})


@pytest.mark.parametrize("changes", [{}, {"world.learning": True, "episodes": 25}])
def test_no_interval_passes_the_whole_or_has_no_width(changes):
    config = chasers().config.changed(changes)
    team = Team(config, np.tile(chasers().genomes, config.world.genes // 33))
    extremes = team.under(hold_cycles=10).probe({"hold_cycles": [1, 200], "arena_mm": [100_000]}).records()
    assert {0, 1} <= {row["capture_rate"] for row in extremes}
    for row in extremes + team.ablate().records():
        assert 0 <= row["capture_rate_low"] <= row["capture_rate"] <= row["capture_rate_high"] <= 1
        for key in ("capture_rate", "score", "change"):
            assert row[f"{key}_low"] is None or row[f"{key}_low"] < row[f"{key}_high"]
