"""Fitness, tallies and a curriculum's stages in reports."""

import io
import math
from dataclasses import replace

import pytest
from rich.console import Console

import simulation
from simulation.analysis.report import Report, RunReport
from simulation.analysis.report_files import study_files
from simulation.analysis.tasks import stage_title
from simulation.study import run_study
from simulation.study.summary import summary
from tests.support.configs import CURRICULUM, SHORT, WEIGHED, tiny_config, undisturbed
from tests.support.outcomes import outcome

SAMPLES = ([10, 21, 30], [110, 119, 132])


def tallied(first, second):
    """Two conditions with these changes to their configs, whose fitness and energy differ clearly."""
    return [
        outcome(
            value,
            replication,
            {"condition": name},
            config={"world": {"kind": "khepera"}} | changes,
            measures={"fitness": -value, "energy": value},
        )
        for name, changes, sample in zip("ab", (first, second), SAMPLES, strict=True)
        for replication, value in enumerate(sample, 1)
    ]


def printed(runs):
    console = Console(file=io.StringIO(), width=200)
    for part in summary("Tiny", runs):
        console.print(part)
    return console.file.getvalue()


@pytest.fixture(scope="module")
def results():
    sweep = {"objective.energy": [-1, -2]}
    return simulation.evolve(
        tiny_config(SHORT | WEIGHED | CURRICULUM, replications=2, sweep=sweep), threads=1, progress=False
    )


def test_fitness_gets_a_verdict_only_under_one_objective():
    light, heavy = ({"objective": {"score": 1, "energy": weight}} for weight in (-1, -2))
    same = Report(tallied(light, light), measure="fitness")
    assert ([one.verdict for one in same.comparisons], same.caveats) == (["lower"], [])

    swept = Report(tallied(light, heavy), measure="fitness")
    [comparison] = swept.comparisons
    assert comparison.verdict == "no verdict"
    assert math.isnan(comparison.difference.mean)
    assert "their objectives differ" in comparison.sentence(swept.measure)
    assert "different objectives" in swept.caveats[0]
    assert "objectives differ" in swept.table("summary").caption
    assert b"The objectives differ" in swept.file("final", "svg")
    assert Report(tallied(light, heavy), measure="energy").comparisons[0].verdict == "higher"


@pytest.mark.parametrize("measure", ["score", "energy", "fitness"])
def test_tallies_of_different_worlds_get_no_verdict(measure):
    report = Report(tallied({}, {"world": {"kind": "hexapod"}}), measure=measure)
    assert "their worlds differ" in report.comparisons[0].sentence(report.measure)
    assert report.measure.unit == ""


def test_runs_from_before_tallies_are_left_out_of_their_curves_and_results():
    old, new = outcome(10, 1), outcome(20, 2, measures={"energy": 9})
    extended = replace(new, tested={**new.tested, "energy": [None, None, 3, 4]})
    report = Report([old, extended], measure="energy")
    points = [(row["generation"], row["n"], row["mean"]) for row in report.table("curves").records()]
    assert points == [(2, 1, 3), (3, 1, 4), (4, 1, 9)]
    assert "did not count energy, finished 1 of these runs" in report.caveats[0]


def test_negative_values_lie_within_a_figure():
    figure = Report(tallied({}, {}), measure="fitness").figure("final")
    bottom, top = figure.axes[0].get_ylim()
    assert bottom < -132
    assert top > 0


def test_a_tallys_curve_is_the_historys_and_ends_with_the_result(results):
    first = [row["fresh_energy"] for row in results.history() if row["run"] == 0]
    rows = results.report(measure="energy").table("replications").records()
    assert [row["energy"] for row in rows[:4]] == [*first, results.runs()[0]["energy"]]
    assert len(set(first)) > 1


def test_a_study_shows_how_far_its_curricula_came(results):
    report = results.report(measure="stage")
    assert [row["mean"] for row in report.table("curves").records()[:4]] == [0, 1, 2, 2]
    assert [row["stage"] for row in results.runs()] == [2] * 4
    assert "4 ended before the curriculum reached the full task" in report.caveats[0]


def test_a_stage_is_named_by_its_settings():
    config = tiny_config(CURRICULUM)
    assert stage_title(config, 1) == "Stage 1 of 4: prey speed 0.6"
    assert stage_title(config, 4) == "Stage 4 of 4: the full task"


def test_only_weighed_tallies_get_more_files_than_a_summary(results):
    files = dict(study_files(results.report().design.runs, "generations", []))
    assert {
        "figures/final-fitness.csv",
        "figures/curves-energy.csv",
        "figures/curves-stage.csv",
    } <= files.keys()
    assert [name for name in files if "bumps" in name] == [
        "tables/summary-bumps.csv",
        "tables/summary-bumps.tex",
    ]
    assert b"different objectives" in files["caveats.txt"]


def test_a_runs_figure_has_its_fitness_its_stages_and_the_chosen_tally():
    config = tiny_config(SHORT | WEIGHED | CURRICULUM)
    history, _ = undisturbed(config)
    report = RunReport(history, config.table(), measure="bumps")
    plots = report.figure("history").axes
    assert [plot.get_ylabel().split()[0] for plot in plots] == [
        "Bumps",
        "Fitness",
        "Score",
        "Capture",
        "Best",
        "Stage",
    ]
    assert plots[1].get_ylim()[0] < history["mean_fitness"].min() < 0
    assert [row["fresh_bumps"] for row in report.table("history").records()] == history[
        "fresh_bumps"
    ].tolist()


def test_the_terminal_shows_fitness_and_stages_only_where_there_are_any(results):
    runs = results.report().design.runs
    for words in ("Fitness", "Energy", "stage 2 of 4", "never trained on the full task"):
        assert words in printed(runs[:1])
    assert "Fitness" in printed(runs)
    assert "different objectives" in printed(runs)
    [plain] = run_study(tiny_config(SHORT), threads=1)
    assert "Fitness" not in printed([plain.outcome()])
