"""What a setting declares with `only_if` is held against what evolution does."""

import pytest

from simulation.config.effects import settings_of, unmet_requirements
from simulation.config.model import parse_config
from simulation.evolution.driver import Evolution

SMALL = parse_config(
    {
        "generations": 3,
        "episodes": 2,
        "test_episodes": 100,
        "world": {"cycles": 40, "arena_mm": 250, "hold_cycles": 4},
        "method": {"population": 12},
    }
)
LEARNING = {"world.learning": True}
ISLANDS = {"method.kind": "islands", "method.period": 1}
PAL = {"method.kind": "pal", "method.sample_size": 2}
CMA_ES = {"method.kind": "cma_es"}
HEXAPODS = {"world.kind": "hexapod", "objective.closeness": 1}
ZERO_SPEED = {"world.hold_rule": "zero_speed"}

# A setting, another value for it, settings under which it counts, and each way of switching it off.
CASES = [
    ("generations", 2, {}, [{"episode_budget": 48}]),
    ("world.learning", True, {}, [{"world.predators": 0}]),
    ("world.learning_rate", 5, LEARNING, [{"world.learning": False}]),
    (
        "world.inherit_learning",
        False,
        LEARNING,
        [
            {"world.learning": False},
            {"world.learning_rate": 0},
            *({"method.kind": kind} for kind in ("team_genome", "best_partner", "islands")),
            PAL,
            CMA_ES,
        ],
    ),
    ("world.light_range", 0.2, {}, [{"world.predators": 0}]),
    ("world.wall_ramp_mm", 90, {"world.arena_mm": 400}, [{"world.arena": "wrapped"}]),
    ("world.shadows", False, {}, [{"world.predators": 1}]),
    ("world.hold_cycles", 8, {}, [ZERO_SPEED]),
    ("world.still_speed", 0.9, ZERO_SPEED, [{"world.hold_rule": "confined"}]),
    ("world.mutation_rate", 0.9, {}, [{"world.mutation_step": 0}, {"world.predators": 0}]),
    ("world.mutation_step", 9, {}, [{"world.mutation_rate": 0}, CMA_ES]),
    ("world.prey_weights", [1] * 17, {}, [{"world.prey_speed": 0}]),
    ("method.parent_share", 0.9, {}, [{"method.selection": "roulette"}]),
    ("method.tournament_size", 9, {"method.selection": "tournament"}, [{"method.selection": "universal"}]),
    ("method.period", 2, ISLANDS, [{"method.islands": 1}]),
    ("method.clones", True, ISLANDS, [{"world.predators": 1}]),
    ("method.only_captures", False, ISLANDS | HEXAPODS, [{"objective.score": 0}]),
    ("method.half_life", 1, ISLANDS | {"method.first_mutations": 8}, [{"method.last_mutations": 8}]),
    ("method.combinations", "sampled", PAL, [{"world.predators": 2}, {"method.sample_size": 1}]),
]


def what_evolves(config):
    history = Evolution(config).advance()
    return [history[name].tobytes() for name in history.dtype.names]


@pytest.mark.parametrize(("key", "other", "counts", "switches"), CASES, ids=[case[0] for case in CASES])
def test_a_setting_changes_a_run_only_while_its_requirements_are_met(key, other, counts, switches):
    for switch in [{}, *switches]:
        config = SMALL.changed(counts | switch)
        assert bool(unmet_requirements(settings_of(config)[key], config)) == bool(switch)
        assert (what_evolves(config) == what_evolves(config.changed({key: other}))) == bool(switch), switch
