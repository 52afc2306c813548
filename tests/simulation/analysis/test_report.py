import csv
import io
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from simulation.analysis.figures.plotting import CHARACTER_INCHES, fitted
from simulation.analysis.report import Report, UnknownChoice
from simulation.analysis.report_files import study_files
from tests.support.outcomes import AWKWARD_NAMES, outcome, study

TWO = study({"old": [100, 200, 300], "new": [400, 440, 600]})
AWKWARD = study({name: [10 + place, 20, 35] for place, name in enumerate(AWKWARD_NAMES)})


def csv_rows(report, name):
    return list(csv.DictReader(io.StringIO(report.file(name, "csv").decode())))


def svg_texts(report, name):
    svg = ElementTree.fromstring(report.file(name, "svg"))
    return [node.text for node in svg.iter("{http://www.w3.org/2000/svg}text")]


def test_the_summary_has_each_conditions_mean_interval_and_baselines():
    margin = 4.302653 * 100 / 3**0.5
    assert Report(TWO).table("summary").records()[0] == pytest.approx(
        {"condition": "old", "n": 3, "left_out": 0, "mean": 200, "sd": 100}
        | {"low": 200 - margin, "high": 200 + margin, "random": 1, "scripted": 5, "episodes_spent": 400}
    )


@pytest.mark.parametrize("measure", ["capture_rate", "wall_share"])
def test_every_interval_of_a_share_has_a_width_and_stays_within_the_whole(measure):
    runs = study({"always": [1000] * 3, "mostly": [1000, 990, 700], "never": [0] * 3})
    report = Report(
        [replace(run, measures={"wall_share": run.capture_rate}) for run in runs], measure=measure
    )
    for name in {"summary", "final", "curves"} & set(report.tables):
        assert {0 <= row["low"] < row["high"] <= 1 for row in report.table(name).records()} == {True}
    assert report.figure("final").axes[0].get_ylim() == pytest.approx((-0.03, 1.03))


def test_curves_average_the_runs_and_end_with_the_final_teams():
    rows = [row for row in Report(TWO).table("curves").records() if row["condition"] == "old"]
    assert [(row["generation"], row["mean"]) for row in rows] == list(enumerate([0, 50, 100, 150, 200]))
    assert rows[2]["high"] == pytest.approx(100 + 4.302653 * 50 / 3**0.5)


def test_curves_include_runs_under_way_but_not_failed_ones():
    begun = {"generation": [0, 1], "episodes": [100, 200], "score": [0, 75]}
    runs = [
        outcome(100),
        replace(outcome(0, 2), state="running", score=None, tested=begun),
        replace(outcome(900, 3), state="failed", score=None),
    ]
    rows = Report(runs).table("curves").records()
    assert [(row["n"], row["mean"]) for row in rows] == [(2, 0), (2, 50), (1, 50), (1, 75), (1, 100)]


def test_the_table_by_generation_has_a_row_per_run_and_their_mean():
    table = Report(TWO[:3]).table("milestones")
    assert [column.title for column in table.columns] == ["Replication", "0", "1", "2", "4"]
    assert [list(row.values()) for row in table.records()[-2:]] == [
        [3, 0, 75, 150, 300],
        ["Mean", 0, 50, 100, 200],
    ]


def test_the_final_figure_shows_every_run_and_mean_of_its_csv():
    report = Report(TWO)
    drawn = {y for line in report.figure("final").axes[0].lines for y in line.get_ydata()}
    rows = csv_rows(report, "final")
    assert drawn == {float(row[key]) for row in rows for key in ("score", "mean")}
    assert len(rows) == len(TWO)


@pytest.mark.parametrize(
    ("against", "column"), [("generations", "generation"), ("episodes", "episodes_spent")]
)
def test_the_curves_figure_draws_the_points_of_its_csv(against, column):
    report = Report(TWO, against=against)
    drawn = [point for line in report.figure("curves").axes[0].lines for point in line.get_xydata().tolist()]
    assert drawn == [[float(row[column]), float(row["mean"])] for row in csv_rows(report, "curves")]


def test_a_sweep_of_four_axes_gets_a_panel_per_group_and_a_colour_per_approach():
    runs = [
        outcome(100, 1, {"world.predators": n, "world.prey": prey, "method.kind": kind, "world.learning": on})
        for prey in (1, 2)
        for n in (2, 3, 4)
        for kind in ("single_pool", "multiple_pools")
        for on in (False, True)
    ]
    figure = Report(runs).figure("curves")
    assert [len(plot.lines) for plot in figure.axes] == [4] * 6
    assert figure.legends[0].get_texts()[1].get_text() == "Single pool, lifetime learning on"


def test_swept_tables_are_labelled_by_number():
    runs = [outcome(1, 1, {"world.gaits": [[0, stride]]}) for stride in (5, 7)]
    assert [row["world.gaits"] for row in Report(runs).table("summary").records()] == ["#1", "#2"]


@pytest.mark.parametrize(
    ("change", "warning"),
    [
        ({"generation": 8}, "extended alone"),
        ({"episodes": 4000}, "from 400 to 4,000 episodes"),
        ({"config": {"world": {"kind": "hexapod"}}}, "different worlds"),
    ],
)
def test_an_unfair_comparison_is_disclosed(change, warning):
    assert Report(TWO).caveats == []
    (caveat,) = Report([replace(TWO[0], **change), *TWO[1:]]).caveats
    assert warning in caveat


@pytest.mark.parametrize(("ending", "start"), [("svg", b"<?xml"), ("pdf", b"%PDF"), ("png", b"\x89PNG")])
def test_a_figure_with_awkward_names_is_saved_with_the_same_bytes_each_time(ending, start):
    file = Report(AWKWARD).file("final", ending)
    assert file.startswith(start)
    assert file == Report(AWKWARD).file("final", ending)


@pytest.mark.parametrize("name", ["curves", "replications", "final", "comparisons"])
def test_names_stay_text_in_figures(name):
    text = " ".join(svg_texts(Report(AWKWARD), name))
    assert [name for name in AWKWARD_NAMES if name not in text] == []


def test_a_figure_says_when_runs_are_missing_from_it():
    assert "5 of 6 runs finished" in svg_texts(Report([replace(TWO[0], state="failed"), *TWO[1:]]), "final")


def test_a_column_of_numbers_has_one_number_of_decimals():
    table = Report(study({"a": [0.04, 0.06], "b": [200, 201]})).table("summary")
    assert [row[:4] for row in table.cells()] == [["a", "2", "0.1", "0.014"], ["b", "2", "200.5", "0.707"]]


def test_a_column_too_small_for_any_decimals_reads_as_zero():
    table = Report(study({"a": [1e-9, 2e-9], "b": [-1e-9, -3e-9]})).table("summary")
    assert [row[2] for row in table.cells()] == ["0", "0"]


def test_names_cannot_become_formulas_in_a_spreadsheet_but_negative_numbers_stay_numbers():
    rows = csv_rows(Report(AWKWARD), "summary")
    assert [row["condition"] for row in rows] == ["'=1+1", *AWKWARD_NAMES[1:-1], "'@sum"]
    assert float(rows[0]["low"]) < 0


def test_names_are_escaped_in_latex():
    latex = Report(AWKWARD).file("summary", "tex").decode()
    assert r"50\% \& up\_ & 3 & 22.0" in latex
    assert r"\$x{\textasciicircum} & " in latex


def test_a_study_with_no_results_yet_still_has_every_file():
    waiting = [
        replace(run, state="queued", score=None, capture_rate=None, tested={}, measures={}) for run in TWO
    ]
    files = dict(study_files(waiting, "generations", ["svg"]))
    assert b"No run has finished" in files["figures/final-score.svg"]
    assert b"No run has finished yet (6 queued)" in files["caveats.txt"]


def test_the_files_of_a_study_have_different_names_and_each_figure_has_its_csv():
    runs = [replace(run, axes={**run.axes, "world.prey": prey}) for prey in (1, 2) for run in TWO]
    names = [name for name, _ in study_files(runs, "episodes", [])]
    assert len(set(names)) == len(names)
    assert {
        "figures/curves-score-by-episodes.csv",
        "figures/final-stability_index.csv",
        "figures/comparisons-score-world-prey.csv",
        "tables/comparisons-score-baselines.tex",
        "tables/summary-capture_rate.tex",
    } <= set(names)


def test_an_unknown_choice_names_the_known_ones():
    with pytest.raises(
        UnknownChoice, match="measure must be one of score, capture_rate, stability_index, not 'x'"
    ):
        Report(TWO, measure="x")


@settings(max_examples=100, derandomize=True, deadline=None)
@given(st.text(max_size=300), st.floats(0.3, 5), st.integers(1, 3))
def test_any_label_is_fitted_to_its_space(text, inches, lines):
    label = fitted(text, inches, lines=lines).split("\n")
    assert len(label) <= lines
    assert all(len(line) <= inches / CHARACTER_INCHES and line.isprintable() for line in label)
