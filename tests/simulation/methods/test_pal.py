import itertools

import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.config_files import load_config
from simulation.core.settings import ConfigError
from simulation.core.streams import Stream
from simulation.evolution.driver import Evolution
from simulation.methods.base import Evaluation
from simulation.worlds.base import build_world


def pal(predators=3, **method):
    config = parse_config(
        {"world": {"kind": "hexapod", "predators": predators}, "method": {"kind": "pal"} | method}
    )
    built = config.method.build(build_world(config.world, Stream()))
    return built, built.start(Stream())


def test_a_punctuation_plays_n_times_i_times_s_to_the_n_minus_1_episodes():
    rows = Evolution(load_config("blumenthal-parker", ["generations=66"])).advance()
    played = np.diff(rows["episodes"], prepend=0)
    assert rows["generation"][rows["punctuated"]].tolist() == [0, 64]
    assert set(played[rows["punctuated"]]) == {4 * 64 * 8**3}
    assert set(played[~rows["punctuated"]]) == {4 * 64}


def test_the_papers_run_is_47_million_episodes():
    assert load_config("blumenthal-parker").total_episodes == 320 * 131_072 + (20_480 - 320) * 256


def test_every_genome_meets_every_combination_of_the_same_samples():
    method, state = pal(population=6, sample_size=2)
    teams = method.ask(state, 0, Stream(1)).teams.reshape(3, 6, 4, 3)
    samples = [set(teams[pool - 1, :, :, pool].ravel()) for pool in range(3)]
    assert [len(sample) for sample in samples] == [2, 2, 2]
    for pool, place in itertools.product(range(3), range(6)):
        members = [{6 * pool + place} if other == pool else samples[other] for other in range(3)]
        assert set(map(tuple, teams[pool, place])) == set(itertools.product(*members))


def test_alphas_have_the_best_mean_and_stay_until_the_next_punctuation():
    method, state = pal(population=6, sample_size=2, combinations="sampled")
    scores = np.ones((3, 6, 2))
    scores[:, 0], scores[[0, 1, 2], [3, 4, 5]] = (9, 0), (5, 5)
    after = method.tell(
        state, method.ask(state, 0, Stream()), Evaluation(scores.ravel(), np.zeros(scores.size)), 0, Stream()
    )
    assert np.array_equal(after["champion"], state["pools"][[0, 1, 2], [3, 4, 5]])
    trial = method.ask(after, 1, Stream())
    assert np.array_equal(trial.genomes[trial.teams[0]], [after["pools"][0, 0], *after["champion"][1:]])
    later = method.tell(after, trial, Evaluation(np.arange(18.0), np.zeros(18)), 1, Stream())
    assert np.array_equal(later["champion"], after["champion"])


def test_exploding_combinations_are_refused_with_the_count_and_the_cheaper_setting():
    with pytest.raises(
        ConfigError, match=r"1,073,741,824 teams.*method.combinations = sampled \(4,096 teams\)"
    ):
        pal(predators=8)
