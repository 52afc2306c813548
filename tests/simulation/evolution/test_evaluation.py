from simulation.config.model import parse_config
from simulation.evolution import evaluation
from simulation.evolution.evaluation import Evaluator


def test_random_teams_come_round_again_only_once_memory_allows_no_more(monkeypatch):
    evaluator = Evaluator(parse_config({"world": {"cycles": 20}}))
    all_new = evaluator.baseline("random").tallies["energy"]
    monkeypatch.setattr(evaluation, "MAX_GENES", 50 * 3 * evaluator.world.genes)
    limited = evaluator.baseline("random").tallies["energy"]
    assert (limited == all_new).tolist() == [True] * 50 + [False] * 150
