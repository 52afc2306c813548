import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.core.streams import Stream
from simulation.worlds.base import build_world


def parents_of(scores, **method):
    """For each gene of each child, the place of the parent that it came from."""
    method = {"population": len(scores)} | method
    config = parse_config({"world": {"kind": "hexapod", "bit_flip_rate": 0}, "method": method})
    pool = np.arange(len(scores), dtype=np.uint16)[:, None].repeat(18, axis=1)
    breeder = config.method.build(build_world(config.world, Stream()))
    return breeder.breed(pool[None], np.array([scores], float), Stream(1))[0]


def test_truncation_gives_each_of_ten_pairs_of_the_best_twenty_ten_children():
    children = parents_of(range(100), selection="truncation")
    assert np.bincount(children.ravel(), minlength=100).tolist() == [0] * 80 + [5 * 18] * 20


def test_ties_do_not_favour_the_first_genomes():
    assert parents_of([0] * 100, selection="truncation").max() > 50


def test_roulette_picks_in_proportion_to_the_score():
    shares = np.bincount(parents_of([0, 1, 3] * 1000, selection="roulette").ravel() % 3) / (3000 * 18)
    assert shares == pytest.approx([0, 0.25, 0.75], abs=0.03)
    assert shares[0] == 0


@pytest.mark.parametrize("seed", range(5))
def test_universal_sampling_gives_each_genome_its_share_to_within_one(seed):
    scores = np.random.default_rng(seed).integers(0, 9, 60) ** 2
    children = parents_of(scores, selection="universal")
    picks = np.bincount(children.ravel(), minlength=60) / 18
    assert abs(picks - 60 * scores / scores.sum()).max() < 1
    assert abs(np.diff(children[:, 0].astype(int))).mean() > 10  # not in the order of the wheel


@pytest.mark.parametrize("selection", ["roulette", "universal"])
def test_a_wheel_picks_evenly_when_nobody_scores(selection):
    assert parents_of([0] * 1000, selection=selection).mean() == pytest.approx(500, abs=30)


@pytest.mark.parametrize("size", [2, 5])
def test_a_tournament_winner_is_the_best_of_its_entrants(size):
    ranks = parents_of(range(1000), selection="tournament", tournament_size=size) / 1000
    assert ranks.mean() == pytest.approx(size / (size + 1), abs=0.025)


@pytest.mark.parametrize("selection", ["truncation", "roulette", "universal", "tournament"])
def test_the_elite_passes_on_unchanged_in_a_pool_of_any_size(selection):
    children = parents_of([3, 9, 1, 7, 2], selection=selection, elitism=2)
    assert children.shape == (5, 18)
    assert children[:2].tolist() == [[1] * 18, [3] * 18]
