"""Every method with the richest controller, in a cluttered arena."""

import numpy as np
import pytest

from simulation.evolution.driver import Evolution
from simulation.evolution.evaluation import Evaluator
from simulation.methods.base import MethodSettings
from tests.simulation.worlds.khepera.specs import RICH, hunters
from tests.support.configs import tiny_config, undisturbed

TASK = {"controller": RICH, "world.cycles": 60, "world.scattered_obstacles": 2, "objective.closeness": 1}


@pytest.mark.parametrize("learning", [False, True])
@pytest.mark.parametrize("method", MethodSettings.kinds())
def test_a_run_repeats_through_a_pause(method, learning):
    config = tiny_config(TASK | {"method.kind": method, "world.learning": learning})
    first = Evolution(config)
    first.advance(0)
    resumed = Evolution(config, first.checkpoint())
    resumed.advance()
    assert resumed.result().digest == undisturbed(config)[1].digest
    assert resumed.champion.shape == (3, 51 + 2 * 26 + 3 * 26 + 51 * learning)


def test_cma_es_climbs_with_more_weights_than_a_whole_matrix_suits():
    changes = {"method.kind": "cma_es", "method.population": 40, "world.predators": 6, "world.arena_mm": 700}
    evolution = Evolution(tiny_config(TASK | changes | {"objective.score": 0}, generations=40, episodes=4))
    history = evolution.advance()
    assert history["champion"][0].size > 800
    assert history["fresh_fitness"][-4] > 1.1 * history["fresh_fitness"][0]


def test_lesions_silence_signals_and_wipe_memory():
    evaluator = Evaluator(tiny_config(TASK))
    team = hunters(evaluator.world)
    lesions = evaluator.world.lesions(team)
    assert evaluator.record(team, 0).channels["signals"].any()
    assert not evaluator.record(lesions["signals silenced"], 0, detail=True).channels["heard"].any()

    def unexplained(genomes):
        """How far hidden units stray from what the present senses alone would give."""
        channels = evaluator.record(genomes, 0, detail=True).channels
        senses = np.concatenate([channels[name] for name in ("infrared", "light", "mates", "heard")], axis=2)[
            :-1, 0
        ]
        weights = evaluator.world.network.layers(team)[2][0]
        return abs(
            np.tanh((senses @ weights[:, :22].T + weights[:, -1]) / 2) - channels["hidden"][:-1, 0]
        ).max()

    assert unexplained(lesions["memory wiped"]) < 2e-3 < 0.1 < unexplained(team)
