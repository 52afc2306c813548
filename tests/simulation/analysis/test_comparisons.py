import math
from dataclasses import replace

import numpy as np
import pytest
from scipy import stats

from simulation.analysis.report import Report
from simulation.config.model import parse_config
from simulation.study import run_study
from simulation.study.summary import summary
from tests.support.outcomes import study

LOW, HIGH = [10, 20, 30, 40], [21, 29, 42, 48]


def only_comparison(runs, **choices):
    report = Report(runs, **choices)
    (comparison,) = report.comparisons
    return comparison, comparison.sentence(report.measure)


def test_conditions_of_one_experiment_are_paired_by_replication_not_by_order():
    runs = study({"old": LOW}) + study({"new": HIGH})[::-1]
    comparison, sentence = only_comparison(runs)
    assert comparison.difference.p == pytest.approx(stats.ttest_rel(HIGH, LOW).pvalue)
    assert sentence == (
        "Score was 10.0 higher for new than for old, a medium effect "
        "(95% interval 7.09 to 12.9, Holm-corrected p = 0.002, 4 paired replications)."
    )


def test_a_lower_result_is_put_in_words_with_a_positive_interval():
    _, sentence = only_comparison(study({"old": HIGH, "new": LOW}))
    assert "10.0 lower for new than for old, a medium effect (95% interval 7.09 to 12.9," in sentence


def test_separate_experiments_get_welchs_test():
    runs = study({"old": LOW}, experiment=1) + study({"new": [*HIGH, 35]}, experiment=2)
    comparison, sentence = only_comparison(runs)
    assert comparison.difference.p == pytest.approx(stats.ttest_ind([*HIGH, 35], LOW, equal_var=False).pvalue)
    assert "no clear difference between new and old" in sentence
    assert "5 and 4 replications" in sentence


def test_too_few_replications_give_no_verdict_however_far_apart():
    comparison, sentence = only_comparison(study({"old": [1, 2], "new": [900, 902]}))
    assert (comparison.verdict, comparison.difference.mean) == ("no verdict", 899.5)
    assert math.isnan(comparison.difference.p)
    assert "takes 3 finished replications of each, and there are 2 paired" in sentence


def test_a_failed_run_takes_its_partner_out_of_the_test_and_is_disclosed():
    runs = study({"old": LOW, "new": HIGH})
    runs[1] = replace(runs[1], state="failed", score=None)
    report = Report(runs)
    assert report.comparisons[0].sizes == (3, 3)
    assert report.comparisons[0].difference.mean == pytest.approx((11 + 12 + 8) / 3)
    assert "Only 7 of 8 runs have finished (1 failed)" in report.caveats[0]
    assert [(row["n"], row["left_out"]) for row in report.table("summary").records()] == [(3, 1), (4, 0)]


@pytest.mark.parametrize(
    ("without", "reason"),
    [
        (range(4), "the measure does not apply to any finished run of old."),
        (range(8), "the measure does not apply to any finished run of either."),
        ([0, 5], "the measure applies to only 2 paired of the 4 paired that have finished."),
    ],
)
def test_no_verdict_blames_the_measure_where_finished_runs_lack_it(without, reason):
    runs = study({"old": LOW, "new": HIGH})
    others = study({"third": LOW})  # so that some run has the measure
    for index in without:
        runs[index] = replace(runs[index], measures={})
    report = Report(runs + others, measure="stability_index")
    assert report.comparisons[0].verdict == "no verdict"
    assert report.comparisons[0].sentence(report.measure).endswith(reason)


def test_a_difference_of_shares_has_an_interval_within_the_whole():
    comparison, _ = only_comparison(
        study({"old": [0, 900, 0], "new": [1000, 0, 950]}), measure="capture_rate"
    )
    assert (comparison.difference.low, comparison.difference.high) == (-1, 1)


def test_identical_results_are_called_the_same():
    comparison, sentence = only_comparison(study({"old": LOW, "new": LOW}))
    assert comparison.verdict == "no verdict"
    assert "was the same for new and old in all 4 paired replications" in sentence


def test_other_axes_are_held_fixed_or_averaged_within_each_replication():
    runs = [
        *study({False: LOW, True: HIGH}, "world.learning", {"world.prey": 1}),
        *study({False: LOW, True: [13, 21, 36, 42]}, "world.learning", {"world.prey": 2}),
    ]
    overall, one, two = Report(runs, along="world.learning").comparisons
    assert [(each.context, each.difference.mean) for each in (overall, one, two)] == [
        ("averaged over prey", 6.5),
        ("prey = 1", 10),
        ("prey = 2", 3),
    ]
    assert (overall.first, overall.second, overall.sizes) == ("learning on", "learning off", (4, 4))
    assert one.p_holm == pytest.approx(3 * one.difference.p)


def test_an_average_leaves_out_settings_without_the_measure_but_not_failed_ones():
    def overall(**with_one_prey):
        runs = study({False: LOW, True: HIGH}, "world.learning", {"world.prey": 1}, **with_one_prey)
        for prey in (2, 3):
            runs += study({False: LOW, True: HIGH}, "world.learning", {"world.prey": prey})
        return Report(runs, measure="stability_index", along="world.learning").comparisons[0]

    unmeasured = overall(measures={})
    assert (unmeasured.context, unmeasured.verdict) == ("averaged over prey where it applies", "higher")
    assert unmeasured.difference.mean == pytest.approx(10 / 2000)
    assert overall(state="failed").verdict == "no verdict"


def test_the_terminal_sums_up_every_axis_of_a_large_study():
    runs = [
        run
        for prey in range(1, 8)
        for run in study({False: LOW, True: HIGH}, "world.learning", {"world.prey": prey})
    ]
    lines = [str(line) for line in summary("Large", runs)]
    said = [line for line in lines if line.startswith("Averaged")]
    assert (len(said), lines[-1]) == (6, "The tables that --out writes have 1 more.")
    assert said[0].startswith("Averaged over prey, score was 10.0 higher for lifetime learning on")
    assert said[1].startswith("Averaged over lifetime learning, score was the same for prey = 2 and prey = 1")


def test_a_short_axis_compares_every_pair_and_a_long_one_each_level_with_the_first():
    def pairs(levels):
        runs = study(dict.fromkeys(range(levels), LOW), "seed")
        return [(each.first[-1], each.second[-1]) for each in Report(runs).comparisons]

    assert pairs(3) == [("1", "0"), ("2", "0"), ("2", "1")]
    assert pairs(7) == [(str(level), "0") for level in range(1, 7)]


def test_a_single_condition_is_compared_with_the_baselines():
    random, scripted = Report(study({"only": LOW})).comparisons
    assert (random.second, random.difference.mean) == ("the random team", 24)
    assert (scripted.second, scripted.difference.mean) == ("the scripted team", 20)


def test_any_measure_of_a_result_can_be_compared():
    runs = [replace(run, measures={"my_measure": run.score * 2}) for run in study({"old": LOW, "new": HIGH})]
    _, sentence = only_comparison(runs, measure="my_measure")
    assert sentence.startswith("My measure was 20.0 higher for new")


@pytest.fixture(scope="module")
def scores_of_one_method():
    config = parse_config(
        {
            "generations": 3,
            "episodes": 1,
            "test_episodes": 100,
            "replications": 60,
            "world": {"kind": "hexapod"},
            "method": {"kind": "team_genome", "population": 16},
        }
    )
    return np.array([run.result.score for run in run_study(config, threads=1)])


@pytest.mark.parametrize("second_experiment", [1, 2], ids=["paired", "Welch"])
def test_a_method_seldom_differs_from_itself_on_independent_seeds(scores_of_one_method, second_experiment):
    generator, trials = np.random.default_rng(1), 600
    found = 0
    for _ in range(trials):
        a, b = generator.choice(scores_of_one_method, (2, 10), replace=False).tolist()
        runs = study({"a": a}, experiment=1) + study({"b": b}, experiment=second_experiment)
        found += Report(runs).comparisons[0].verdict in ("higher", "lower")
    assert 0.015 < found / trials < 0.075


def test_holms_correction_keeps_false_findings_rare_over_a_whole_table():
    generator, trials = np.random.default_rng(1), 200
    corrected = uncorrected = 0
    for _ in range(trials):
        comparisons = Report(study(dict(enumerate(generator.normal(300, 50, (5, 8)))), "seed")).comparisons
        corrected += any(each.verdict != "unclear" for each in comparisons)
        uncorrected += any(each.difference.p < 0.05 for each in comparisons)
    assert corrected / trials < 0.08 < 0.2 < uncorrected / trials
