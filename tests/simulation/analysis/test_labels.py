import csv
import io
from dataclasses import replace

import pytest

from simulation.analysis.design import condition_name
from simulation.analysis.labels import SettingLabels
from simulation.analysis.report import Report
from simulation.config.model import Config
from simulation.core.settings import describe
from tests.support.outcomes import outcome, study

RUNS = [
    run
    for rule in ("confined", "zero_speed")
    for side in (800.0, 1200.0)
    for run in study(
        {"single_pool": [10, 20, 30], "multiple_pools": [50, 70, 75]},
        "method.kind",
        {"world.hold_rule": rule, "world.arena_mm": side},
    )
]


@pytest.mark.parametrize(
    ("name", "file_format"),
    [(name, "tex") for name in Report(RUNS).tables] + [(name, "svg") for name in Report(RUNS).figures],
)
def test_people_read_labels(name, file_format):
    text = Report(RUNS).file(name, file_format).decode()
    assert "Multiple pools" in text
    assert "zero speed" in text
    assert [key for key in ("_pool", "_speed", "arena mm", "hold rule") if key in text.lower()] == []


def test_a_panels_title_keeps_the_value_of_every_setting():
    runs = [
        replace(run, axes={**run.axes, "world.robot_falloff_mm": falloff, "episode_budget": budget})
        for falloff in (10.5, 20.25)
        for budget in (1_000_000, 30_000_000)
        for run in RUNS
    ]
    titles = [" ".join(plot.get_title().split()) for plot in Report(runs).figure("curves").axes]
    assert len(set(titles)) == len(titles) == 8
    assert [title for title in titles if "…" in title] == []


def test_sentences_use_labels_and_units():
    report = Report(RUNS)
    overall, first, *_ = (comparison.sentence(report.measure) for comparison in report.comparisons)
    assert overall.startswith("Averaged over arena side and immobilised means, score was 45.0 higher")
    assert first.startswith(
        "With arena side = 800 mm, immobilised means = confined, "
        'score was 45.0 higher for "Multiple pools" than for "Single pool"'
    )


def test_programs_read_keys_and_values():
    report = Report(RUNS)
    assert report.table("summary").records()[-1].items() >= RUNS[-1].axes.items()
    record = report.table("comparisons").records()[-1]
    *_, row = csv.DictReader(io.StringIO(report.table("comparisons").to_csv()))
    expected = {"first": "multiple_pools", "second": "single_pool", "context": "arena mm = 1200, zero_speed"}
    assert record.items() >= expected.items()
    assert row.items() >= expected.items()
    assert type(record["first"]) is str


def test_a_name_that_a_user_gave_is_left_as_it_is():
    report = Report(study({"multiple_pools": [1], "my_idea": [2]}))
    assert [row[0] for row in report.table("summary").cells()] == ["multiple_pools", "my_idea"]


def test_what_a_missing_plug_in_declared_goes_by_its_key():
    configs = [{"method": {"kind": "not_installed"}}]
    assert SettingLabels("method.kind", configs).value("not_installed") == "Not installed"
    assert SettingLabels("method.step_size", configs).phrase(2).label == "step size = 2"


def test_a_stored_condition_gets_a_label():
    run = outcome(1, axes={"condition": "A", "method.kind": "cma_es"}, condition="A, method = cma_es")
    assert (condition_name(run), condition_name(run).label) == ("A, method = cma_es", "A, CMA-ES")
    numbered = replace(run, axes={"world.gaits": [[0, 5]] * 31}, condition="gaits = #2")
    assert condition_name(numbered).label == "gaits = #2"
    brief = replace(run, axes={"world.obstacles": [[300.0, 400.0, 50.0]]}, condition="obstacles = #2")
    assert condition_name(brief).label == "discs = [[300, 400, 50]] mm"


def test_a_swept_list_reads_as_itself_if_it_is_brief_and_its_number_has_no_unit():
    speeds = ([], [1.0, 1.0, 0.7], [0.125] * 12)
    report = Report([outcome(1, axes={"world.predator_speeds": each}) for each in speeds])
    assert [report.design.name(condition) for condition in report.design.conditions] == [
        f"unequal speeds = {text}" for text in ("none", "[1, 1, 0.7]", "#3")
    ]
    summary = report.table("summary")
    assert [row[0] for row in summary.cells()] == ["none", "[1, 1, 0.7]", "#3"]
    assert [row["world.predator_speeds"] for row in csv.DictReader(io.StringIO(summary.to_csv()))] == [
        "#1",
        "#2",
        "#3",
    ]


@pytest.mark.parametrize("key", ["condition", *(setting.name for setting in describe(Config))])
def test_no_axis_is_confused_with_another_column(key):
    report = Report(study({7: [1, 2, 3], 9: [4, 5, 7]}, key))
    for name in set(report.tables) - {"comparisons"}:
        table = report.table(name)
        assert len({column.key for column in table.columns}) == len(table.columns)
        assert len({column.title for column in table.columns}) == len(table.columns)
        assert {row[key] for row in table.records()} == {7, 9}
    assert {row["episodes_spent"] for row in report.table("summary").records()} == {400}
