import numpy as np
import pytest

from simulation.core.arrays import pack, unpack
from simulation.core.settings import ConfigError
from simulation.core.streams import Stream
from simulation.evolution.driver import Evolution
from simulation.methods.base import Evaluation
from simulation.worlds.base import build_world
from tests.support.configs import tiny_config

LIMIT = 10


def config_of(population, **settings):
    changes = {"method.kind": "cma_es", "method.population": population, "world.predators": 1}
    return tiny_config(changes | {"world.cycles": 100}, **settings)


def searched(score, generations, population=20):
    """The state after evolving on a function of the genes, in place of a world."""
    config = config_of(population)
    method = config.method.build(build_world(config.world, Stream()))
    state = method.start(Stream())
    for generation in range(generations):
        stream = Stream().child(generation)
        trial = method.ask(state, generation, stream)
        scores = score(trial.genomes)
        state = method.tell(state, trial, Evaluation(scores, scores), generation, stream)
    return state


def test_it_reaches_an_optimum_at_the_limit_without_drifting_past_it():
    state = searched(lambda genes: genes.sum(axis=1), 200)
    assert state["champion"].mean() > 0.95 * LIMIT
    assert abs(state["_mean"]).max() <= LIMIT
    assert np.mean(abs(state["samples"]) > LIMIT) < 0.4


def test_it_finds_an_optimum_inside_the_range():
    state = searched(lambda genes: -((genes - 9) ** 2).sum(axis=1), 300)
    assert state["champion"] == pytest.approx(9, abs=0.05)


def test_the_scale_of_the_scores_changes_nothing():
    small, large = (searched(lambda genes, by=by: by * genes.sum(axis=1), 20) for by in (1, 1024))
    assert np.array_equal(small["samples"], large["samples"])


def test_a_checkpoint_whose_mean_is_far_out_of_range_goes_on_from_within_it():
    first = Evolution(config_of(8))
    first.advance()
    saved = unpack(first.checkpoint())
    drifted = saved | {name: saved[name] + 100 for name in ("method._mean", "method.samples")}
    resumed = Evolution(config_of(8, generations=4), pack(drifted))
    assert len(resumed.advance()) == 1
    assert np.all(unpack(resumed.checkpoint())["method._mean"] == LIMIT)


@pytest.mark.parametrize("population", [2, 3])
def test_too_few_teams_are_refused_with_the_range(population):
    with pytest.raises(ConfigError, match=rf"from 4 to .* not {population}\.") as refusal:
        config_of(population)
    assert refusal.value.key == "method.population"


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("population", [4, 5])
def test_the_fewest_teams_still_climb(population):
    assert searched(lambda genes: genes.sum(axis=1), 300, population)["champion"].mean() > LIMIT / 2
