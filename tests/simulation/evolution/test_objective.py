import numpy as np
import pytest

import simulation
from simulation.config.sweep import conditions
from simulation.core.settings import ConfigError
from simulation.core.streams import Stream
from simulation.evolution.driver import Evolution
from simulation.evolution.evaluation import Evaluator
from simulation.methods.base import MethodSettings
from simulation.methods.single_pool import SinglePoolSettings
from tests.support.configs import tiny_config, undisturbed

SMALL = {"world.cycles": 60, "world.arena_mm": 500}


@pytest.mark.parametrize("world", ["khepera", "hexapod"])
def test_fitness_is_the_weighted_sum_and_each_tally_is_a_measure(world):
    config = tiny_config(
        {"world.kind": world, "objective.score": 2, "objective.closeness": 0.3, "objective.energy": -1}
    )
    history, result = undisturbed(config)
    measures = result.measures
    assert measures["fitness"] == pytest.approx(
        2 * result.score + 0.3 * measures["closeness"] - measures["energy"]
    )
    assert measures["energy"] > 0
    for measure in config.objective.measures():
        assert measure in config.world.measures
        assert {measure.name, f"random_{measure.name}", f"scripted_{measure.name}"} <= measures.keys()
        assert np.isfinite(history[f"fresh_{measure.name}"]).all()


@pytest.mark.parametrize("method", MethodSettings.kinds())
def test_every_method_climbs_a_fitness_that_is_never_positive(method):
    changes = {"method.kind": method, "method.population": 24, "objective.score": 0, "objective.energy": -1}
    changes |= {"method.sample_size": 2, "method.period": 4} if method == "pal" else {}
    changes |= {} if method == "cma_es" else {"method.selection": "roulette", "world.mutation_rate": 0.2}
    history = Evolution(tiny_config(SMALL | changes, generations=60)).advance()
    assert history["best_fitness"].max() <= 0
    assert history["mean_fitness"][-5:].mean() > 0.85 * history["mean_fitness"][0]


@pytest.mark.parametrize("selection", ["roulette", "universal"])
def test_with_negative_fitness_shares_count_from_the_lowest(selection):
    breeder = SinglePoolSettings(selection=selection).build(None)
    chosen = breeder._select(np.array([[10.0, -9, 5, 1]]), 20_000, Stream(1))
    assert np.bincount(chosen[0], minlength=4) / 20_000 == pytest.approx(
        np.array([19, 0, 14, 10]) / 43, abs=0.01
    )


def test_the_final_team_is_the_fittest_and_not_the_one_that_scores_most():
    slow = SMALL | {"world.cycles": 300, "world.prey_speed": 0.3}
    _, chasers = Evaluator(tiny_config(slow)).world.scripted()
    teams = np.stack([chasers, 0 * chasers])
    assert Evaluator(tiny_config(slow)).choose(teams).any()
    assert not Evaluator(tiny_config(slow | {"objective.energy": -10})).choose(teams).any()


def test_weights_can_be_swept():
    study = simulation.configure(sweep={"objective.energy": [0, -0.5]})
    assert [(label, config.objective.weights) for label, _, config in conditions(study)] == [
        ("objective.energy = 0.0", {"score": 1}),
        ("objective.energy = -0.5", {"score": 1, "energy": -0.5}),
    ]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"objective": {"score": 0}}, "no weight but 0"),
        (
            {"objective": {"closenes": 1}},
            "objective.closenes is not a setting. Did you mean objective.closeness",
        ),
        (
            {"objective": {"held_in_open": 1}, "world": {"kind": "hexapod"}},
            "objective.held_in_open is not a setting",
        ),
        ({"objective": {"energy": True}}, "objective.energy must be a number"),
        (
            {"objective": {"energy": -1}, "episodes": 1000, "method": {"population": 20_000}},
            "episodes must be at most 500",
        ),
        ({"objective": "score"}, "objective must be a table"),
        (
            {"controller": {"hidden": 2}, "world": {"kind": "hexapod"}},
            "the hexapod world has only one controller",
        ),
        ({"controller": {"hidden": 33}}, "from 0 to 32"),
        (
            {"controller": {"hidden": 32}, "method": {"population": 100_000}},
            "too large for teams of 1,923 genes",
        ),
        ({"world": {"hidden": 2}}, "Did you mean controller.hidden"),
    ],
    ids=str,
)
def test_a_task_that_makes_no_sense_is_refused_by_name(settings, message):
    with pytest.raises(ConfigError, match=message):
        simulation.configure(**settings)


def test_another_world_keeps_chosen_weights_or_refuses_them():
    assert tiny_config({"objective.energy": -1}).changed({"world.kind": "hexapod"}).objective.energy == -1
    with pytest.raises(ConfigError, match=r"objective\.bumps"):
        tiny_config({"objective.bumps": -1}).changed({"world.kind": "hexapod"})
