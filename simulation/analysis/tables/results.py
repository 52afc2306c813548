"""The tables of a study's final results. Figures are drawn from these rows and from nothing else."""

from collections.abc import Sequence
from statistics import fmean
from typing import Any

from simulation.analysis.comparisons import Comparison
from simulation.analysis.design import BASELINES, ConditionRuns, Design
from simulation.analysis.statistics import estimate
from simulation.analysis.table import Column, Table, format_p
from simulation.core.measures import Measure

REPLICATION = Column("replication", "Replication", str)
INTERVAL = [Column("low", "95% low"), Column("high", "95% high")]
_BASELINES = [Column(name, title.removesuffix(" team")) for name, title in BASELINES.items()]


def runs_table(design: Design, measures: Sequence[Measure]) -> Table:
    """Everything about every run, including those that did not finish."""
    titles = {measure.name: measure.title for measure in measures}
    names = dict.fromkeys([*titles, *sorted({name for run in design.runs for name in run.measures})])
    columns = [
        *design.columns,
        REPLICATION,
        Column.text("state", "State"),
        Column("generation", "Generations run"),
        *(Column(name, titles.get(name, name), brief=index < 3) for index, name in enumerate(names)),
        Column("episodes_spent", "Episodes spent", brief=False),
        Column("robot_steps", "Robot-steps", brief=False),
        Column("seconds", "Seconds", brief=False),
        Column.text("digest", "Digest", brief=False),
    ]
    rows = [
        {**vars(run), **run.results, "episodes_spent": run.episodes, **condition.levels}
        for condition in design.conditions
        for run in condition.runs
    ]
    return Table(columns, rows)


def summary_table(design: Design, measure: Measure) -> Table:
    rows = [{**condition.levels, **_summary(condition, measure)} for condition in design.conditions]
    columns = [
        *design.columns,
        Column("n", "Runs"),
        Column("left_out", "Left out", brief=any(row["left_out"] for row in rows)),
        Column("mean", "Mean"),
        Column("sd", "SD"),
        *INTERVAL,
        *_baselines_in(rows),
        Column("episodes_spent", "Episodes spent"),
    ]
    return Table(columns, rows)


def final_table(design: Design, measure: Measure) -> Table:
    rows = []
    for condition in design.conditions:
        shared = {**condition.levels, **_summary(condition, measure)}
        values = condition.values(measure.name)
        rows += [{**shared, "replication": number, measure.name: value} for number, value in values.items()]
    columns = [
        *design.columns,
        REPLICATION,
        Column(measure.name, measure.title),
        Column("mean", "Condition's mean"),
        *INTERVAL,
        *_baselines_in(rows),
    ]
    return Table(columns, rows)


def comparisons_table(comparisons: Sequence[Comparison], measure: Measure) -> Table:
    rows = [
        {
            **vars(comparison),
            **comparison.difference._asdict(),
            "difference": comparison.difference.mean,
            "test": "paired" if comparison.paired else "Welch",
            "n_first": comparison.sizes[0],
            "n_second": comparison.sizes[1],
            "verdict": comparison.verdict,
            "sentence": comparison.sentence(measure),
        }
        for comparison in comparisons
    ]
    unpaired = not all(comparison.paired for comparison in comparisons)
    columns = [
        Column.text("context", "Where", brief=any(comparison.context for comparison in comparisons)),
        Column.text("first", "A"),
        Column.text("second", "B"),
        Column.text("test", "Test", brief=unpaired),
        Column("n_first", "n (A)" if unpaired else "Pairs"),
        Column("n_second", "n (B)", brief=unpaired),
        Column("difference", "A - B"),
        *INTERVAL,
        Column("effect_size", "Hedges' g", "{:.2f}".format),
        Column("t", "t", brief=False),
        Column("df", "df", brief=False),
        Column("p", "p", format_p, brief=False),
        Column("p_holm", "Holm p", format_p),
        Column.text("verdict", "Verdict", brief=False),
        Column.text("sentence", "In words", brief=False),
    ]
    return Table(columns, rows)


def baseline_means(condition: ConditionRuns, measure: str) -> dict[str, float]:
    samples = {baseline: condition.values(f"{baseline}_{measure}") for baseline in BASELINES}
    return {baseline: fmean(values.values()) for baseline, values in samples.items() if values}


def _summary(condition: ConditionRuns, measure: Measure) -> dict[str, Any]:
    values = condition.values(measure.name)
    spent = [run.episodes for run in condition.runs if run.replication in values]
    return {
        **estimate(list(values.values()), shares=measure.is_share)._asdict(),
        **baseline_means(condition, measure.name),
        "left_out": len(condition.runs) - len(values),
        "episodes_spent": round(fmean(spent)) if spent else None,
    }


def _baselines_in(rows: Sequence[dict[str, Any]]) -> list[Column]:
    return [column for column in _BASELINES if any(column.key in row for row in rows)]
