import json
from functools import reduce

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from experiments.presenters import curves
from experiments.selectors.outcomes import outcomes
from simulation.analysis.report import Report
from simulation.config.model import parse_config
from simulation.evolution.history import FIGURES, is_tested, joined, row_type
from simulation.study import run_study
from tests.support.factories import evolved


def history_of(length):
    history, random = np.zeros(length, row_type(np.zeros(1), ["fitness", "energy"])), np.random.default_rng(0)
    history["generation"] = np.arange(length)
    history["episodes"] = 2300 * (history["generation"] + 1)
    for name in ("best", "mean", "capture_rate", "fresh_score", "fresh_capture_rate", "fresh_energy"):
        history[name] = random.random(length) * (1 if "rate" in name else 1000)
    history["fresh_score"][[not is_tested(generation) for generation in range(length)]] = np.nan
    history["punctuated"] = history["generation"] % 40 == 39
    history["stage"] = np.minimum(history["generation"] // 7, 5)
    history["best_fitness"], history["mean_fitness"] = -history["best"], history["mean"]
    return history


@settings(derandomize=True, deadline=None, max_examples=60)
@given(st.integers(1, 3000), st.lists(st.integers(0, 3000), max_size=8))
def test_a_curve_does_not_depend_on_the_pieces_that_its_history_came_in(length, cuts):
    history = history_of(length)
    curve = reduce(curves.extended, np.split(history, sorted(cuts)), {})
    assert curve == curves.extended({}, history)
    generations = curve["training"]["generation"]
    assert (generations[0], generations[-1]) == (0, length - 1)
    assert len(generations) <= curves.MAX_POINTS + 1
    assert curve["training"]["best"] == history["best"][generations].round(curves.DECIMALS).tolist()
    assert curve["fresh"]["generation"] == list(filter(is_tested, range(length)))
    assert curve["stages"]["generation"] == list(range(7, length, 7))[:5]


def test_a_curve_from_before_tallies_goes_on_without_nan():
    history = history_of(30)
    history["stage"], history["best_fitness"] = 0, history["best"]
    old = history[:5][[name for name, _ in FIGURES]]
    stored = {name: curves.extended({}, old)[name] for name in ("training", "fresh", "punctuated")}
    curve = curves.extended(stored, history[5:])
    assert curve == curves.extended({}, joined([old, history[5:]]))
    assert curve["tallies"]["energy"][:6] == [None] * 5 + [history["fresh_energy"][5]]
    assert "NaN" not in json.dumps([curve, curves.for_page(curve)])


def test_a_short_run_keeps_every_generation_and_punctuation():
    curve = curves.extended({}, history_of(curves.MAX_POINTS))
    assert curve["training"]["generation"] == list(range(curves.MAX_POINTS))
    assert curve["punctuated"]["generation"] == [39, 79, 119, 159, 199]


def test_a_hundred_times_the_generations_hardly_enlarge_the_curve():
    short, long = (len(json.dumps(curves.extended({}, history_of(length)))) for length in (200, 20_480))
    assert long < 1.5 * short


def test_the_app_exports_the_curves_of_the_command_line_digit_for_digit(owner):
    experiment = evolved(owner, {"world.prey": 3, "world.arena_mm": 400}, replications=2)
    alone = [run.outcome() for run in run_study(parse_config(experiment.config), threads=1)]
    in_app = outcomes(experiment, curves=True)
    assert Report(in_app).file("replications", "csv") == Report(alone).file("replications", "csv")
