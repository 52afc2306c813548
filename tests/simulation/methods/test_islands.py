import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.core.settings import ConfigError
from simulation.core.streams import Stream
from simulation.evolution.driver import Evolution
from simulation.methods.base import Evaluation
from simulation.methods.islands import Islands
from simulation.worlds.base import build_world


def config_of(world=(), **method):
    return parse_config({"world": dict(world), "method": {"kind": "islands", "population": 9} | method})


def islands(world=(), **method):
    config = config_of(world, **method)
    built = config.method.build(build_world(config.world, Stream()))
    return built, built.start(Stream())


def told(method, state, wins_of_islands, generation=0):
    trial = method.ask(state, generation, Stream(1))
    wins = np.repeat(np.array(wins_of_islands, float), method.settings.population)
    return method.tell(state, trial, Evaluation(fitness=wins, scores=-wins), generation, Stream(2))


def marked(state):
    """Every gene of an island is that island's number."""
    return state | {"pools": np.indices(state["pools"].shape, np.float32)[0]}


def test_the_strongest_quarter_replaces_the_weakest_at_the_end_of_a_period_only():
    method, state = islands({"mutation_rate": 0}, islands=8, period=5)
    wins = [3, 9, 0, 5, 8, 4, 1, 6]
    within, after = (told(method, marked(state), wins, generation) for generation in (3, 4))
    assert [set(pool.ravel()) for pool in within["pools"]] == [{island} for island in range(8)]
    assert after["pools"][:, 0, 0].tolist() == [0, 1, 4, 3, 4, 5, 1, 7]
    assert after["standings"][[2, 6]].tolist() == after["standings"][[4, 1]].tolist()


def test_one_lucky_generation_does_not_outweigh_an_islands_record():
    method, state = islands({"mutation_rate": 0}, islands=2)
    state = marked(state)
    for generation, wins in enumerate([[1, 2]] * 10 + [[5, 2]]):
        state = told(method, state, wins, generation)
    assert (state["champion"] == 1).all()


def test_the_champion_is_the_median_of_the_leading_island():
    method, state = islands(islands=3)
    state = told(method, state, [1, 3, 2])
    assert np.array_equal(state["champion"].ravel(), np.median(state["pools"][1], axis=0))


def test_clones_share_one_genome():
    method, state = islands(clones=True)
    trial = method.ask(state, 0, Stream())
    assert trial.teams.tolist() == [[genome] * 3 for genome in range(4 * 9)]
    assert len(np.unique(told(method, state, [1, 2, 3, 4])["champion"], axis=0)) == 1


@pytest.mark.parametrize(("generation", "mutations"), [(0, 6), (9, 6), (10, 3), (20, 1.5), (10**5, 0.5)])
def test_mutations_halve_and_spare_the_elite(generation, mutations):
    world = {"mutation_rate": 1, "mutation_step": 0.3}
    cooling = {"first_mutations": 6, "last_mutations": 0.5, "half_life": 10}
    method, state = islands(world, islands=2, population=200, elitism=1, **cooling)
    pools = told(method, state | {"pools": 0 * state["pools"]}, [1, 1], generation)["pools"]
    assert not pools[:, 0].any()
    assert pools[:, 1:].var(axis=(1, 2)) == pytest.approx(mutations * 0.3**2 / 3, rel=0.05)


def test_an_episode_without_a_capture_wins_nothing(monkeypatch):
    evaluations, tell = [], Islands.tell
    monkeypatch.setattr(Islands, "tell", lambda *given: evaluations.append(given[3]) or tell(*given))
    config = config_of({"kind": "hexapod", "capture_distance": 40}, population=100)
    [row] = Evolution(config.changed({"generations": 1, "episodes": 1})).advance()
    [evaluation] = evaluations
    captured = evaluation.scores > 500
    assert 0 < captured.mean() == pytest.approx(row["capture_rate"])
    assert np.array_equal(evaluation.fitness, np.where(captured, evaluation.scores, 0))


def test_an_objective_of_misses_alone_is_selected_by_as_it_is():
    config = config_of({"kind": "hexapod"}).changed({"objective.captured_score": -1, "generations": 2})
    histories = [
        Evolution(config.changed({"method.only_captures": only})).advance() for only in (True, False)
    ]
    assert histories[0].tobytes() == histories[1].tobytes()


def test_more_genomes_than_one_pool_may_hold_are_refused():
    with pytest.raises(ConfigError, match="at most 100,000, not 1,000 × 101") as refusal:
        config_of(islands=1000, population=101)
    assert refusal.value.key == "method.islands"


def test_mutations_that_would_have_to_rise_are_refused():
    with pytest.raises(ConfigError, match=r"at least method.last_mutations \(1\), not 0.25"):
        config_of(first_mutations=0.25)


@pytest.mark.parametrize("elitism", [0, 3, 20])
@pytest.mark.parametrize("world", [{"mutation_rate": 1}, {"kind": "hexapod", "bit_flip_rate": 0.1}], ids=str)
def test_a_quarter_of_each_island_mutates_however_large_the_elite(world, elitism):
    method, state = islands(world, population=40, elitism=elitism, first_mutations=0.25, last_mutations=0.25)
    pools = told(method, state | {"pools": 0 * state["pools"]}, [1, 1, 1, 1])["pools"]
    assert pools.any(axis=2).sum(axis=1).tolist() == [10] * 4
