import numpy as np

from simulation.evolution.evaluation import EpisodeScores


def test_the_typical_best_and_worst_episodes_are_so_by_fitness():
    scores, captured = np.array([9, 0, 4, 1], np.float32), np.ones(4, bool)
    assert EpisodeScores(scores, captured).notable() == {"typical": 2, "best": 0, "worst": 1}
    weighed = EpisodeScores(scores, captured, tallies={"fitness": np.array([-3.0, 2.0, 7.0, 0.0])})
    assert weighed.notable() == {"typical": 1, "best": 2, "worst": 0}
