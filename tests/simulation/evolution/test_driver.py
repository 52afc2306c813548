import itertools
import pickle
from typing import Literal

import numpy as np
import pytest

from simulation.config.model import parse_config
from simulation.core.arrays import pack, unpack
from simulation.evolution import history
from simulation.evolution.checkpoint import CheckpointError, check_genomes
from simulation.evolution.driver import Evolution
from simulation.methods.base import Trial
from simulation.methods.single_pool import SinglePool, SinglePoolSettings
from simulation.worlds.khepera.world import KheperaWorld

SMALL = parse_config(
    {"generations": 4, "episodes": 2, "test_episodes": 100, "world": {"cycles": 100, "arena_mm": 300}}
)


def digest_of(evolution):
    evolution.advance()
    return evolution.result().digest


def test_a_generation_that_is_stopped_half_way_leaves_no_trace():
    config = SMALL.changed({"generations": 1, "episodes": 300, "world.cycles": 1000})
    evolution, asked = Evolution(config), itertools.count()
    before = evolution.checkpoint()
    assert len(evolution.advance(should_stop=lambda: next(asked) > 0)) == 0
    assert unpack(evolution.checkpoint())["counts"].tolist() == [0, 0, 0]
    assert np.array_equal(unpack(evolution.checkpoint())["method.pools"], unpack(before)["method.pools"])


def test_no_time_at_all_still_makes_one_generation_and_a_result_changes_nothing():
    evolution = Evolution(SMALL)
    assert evolution.advance(seconds=0)["generation"].tolist() == [0]
    assert evolution.result().generation == 1
    assert digest_of(evolution) == digest_of(Evolution(SMALL))


def test_the_reported_score_is_the_final_teams_on_fresh_episodes():
    evolution = Evolution(SMALL)
    rows, result = evolution.advance(), evolution.result()
    assert any(np.array_equal(result.team, champion) for champion in rows["champion"])
    assert result.score == np.mean([episode.score for episode in evolution.evaluator.recordings(result.team)])
    assert result.robot_steps == 4 * 100 * 2 * 100 * 4


def test_the_papers_generations_are_among_those_tested():
    assert all(map(history.is_tested, [0, 64, 128, 256, 512, 1024, 2048, 5120, 10240, 20480]))
    assert [sum(map(history.is_tested, range(length))) for length in (500, 20_480)] == [56, 98]


@pytest.mark.parametrize("method", ["single_pool", "multiple_pools"])
@pytest.mark.parametrize("learning", [False, True])
def test_a_prey_alone_can_be_run_as_a_control(method, learning):
    changes = {
        "world.predators": 0,
        "world.arena_mm": 1000,
        "world.learning": learning,
        "method.kind": method,
    }
    evolution = Evolution(SMALL.changed(changes))
    evolution.advance()
    assert Evolution(evolution.config, evolution.checkpoint()).result().score == 0


def test_a_score_of_nan_stops_the_run(monkeypatch):
    play = KheperaWorld.play
    monkeypatch.setattr(
        KheperaWorld, "play", lambda *given: (found := play(*given))._replace(scores=found.scores * np.nan)
    )
    with pytest.raises(FloatingPointError, match="scored nan in generation 0"):
        Evolution(SMALL).advance()


@pytest.mark.parametrize("teams", [[[0, 1, 2]], [[0, 0, -1]], [[0, 1]], [0, 1, 1]], ids=str)
def test_a_method_that_asks_for_impossible_teams_is_told_so(teams):
    class Careless(SinglePool):
        def ask(self, state, generation, stream):
            return Trial(state["pool"][:2], np.array(teams))

    class CarelessSettings(SinglePoolSettings):
        kind: Literal["careless"] = "careless"

        def build(self, world):
            return Careless(self, world)

    with pytest.raises(ValueError, match=r"must be \[teams, 3\] numbers of its 2 genomes"):
        Evolution(SMALL.model_copy(update={"method": CarelessSettings()})).advance()


def altered(**arrays):
    return pack(unpack(Evolution(SMALL).checkpoint()) | arrays)


@pytest.mark.parametrize(
    ("make", "reason"),
    [
        (lambda: Evolution(SMALL).checkpoint()[:-40], "cannot be read"),
        (lambda: pickle.dumps([1]), "cannot be read"),
        (lambda: altered(format=np.array(2)), "not in format 1"),
        (lambda: altered(counts=np.array([-1, 0, 0])), "impossible"),
        (lambda: altered(seconds=np.array(np.nan)), "seconds does not fit"),
        (lambda: Evolution(SMALL.changed({"world.predators": 2})).checkpoint(), "does not belong"),
        (lambda: Evolution(SMALL.changed({"method.kind": "single_pool"})).checkpoint(), "does not belong"),
    ],
)
def test_a_foreign_or_damaged_checkpoint_is_refused(make, reason):
    with pytest.raises(CheckpointError, match=reason):
        Evolution(SMALL, make())


def test_genomes_that_evolution_could_not_have_made_are_refused():
    team = Evolution(SMALL).champion
    check_genomes(SMALL, team[None])
    for wrong in (team[1:], team.astype(float), team * 2, team * np.nan):
        with pytest.raises(CheckpointError):
            check_genomes(SMALL, wrong)
