"""The tables of learning over time. Figures are drawn from these rows and from nothing else."""

from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from simulation.analysis.design import ConditionRuns, Design
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.statistics import estimate_columns
from simulation.analysis.table import Column, Table
from simulation.analysis.tables.results import INTERVAL, REPLICATION
from simulation.core.arrays import Array
from simulation.core.measures import Measure
from simulation.evolution.history import FIGURES, History, figure_names, figure_rows

GENERATION = Column("generation", "Generation")
EPISODES = Column("episodes_spent", "Episodes spent")
MILESTONES = 10
_ABANDONED = ("failed", "cancelled")


class Curves(NamedTuple):
    """The learning curves of one condition's runs, on the generations at which any of them was tested."""

    condition: ConditionRuns
    replications: list[int]
    generations: list[int]
    episodes: list[int]
    values: Array  # [runs, generations], NaN where a run has no value
    shares: bool

    def points(self) -> list[dict[str, Any]]:
        return [
            {**self.condition.levels, "generation": generation, "episodes_spent": episodes, **mean._asdict()}
            for generation, episodes, mean in zip(
                self.generations,
                self.episodes,
                estimate_columns(self.values, shares=self.shares),
                strict=True,
            )
        ]


def curves_table(design: Design, measure: Measure) -> Table:
    columns = [*design.columns, GENERATION, EPISODES, Column("n", "Runs"), Column("mean", "Mean"), *INTERVAL]
    return Table(columns, [point for curves in _curves(design, measure) for point in curves.points()])


def replications_table(design: Design, measure: Measure) -> Table:
    rows = []
    for curves in _curves(design, measure):
        points = curves.points()
        for replication, values in zip(curves.replications, curves.values.tolist(), strict=True):
            rows += [
                {**point, "replication": replication, measure.name: value}
                for point, value in zip(points, values, strict=True)
                if value == value  # not NaN
            ]
    value = Column(measure.name, measure.title)
    columns = [*design.columns, REPLICATION, GENERATION, EPISODES, value, Column("mean", "Condition's mean")]
    return Table(columns, rows)


def milestones_table(design: Design, measure: Measure) -> Table:
    """A row per run and a column per milestone, like Table 1 of Blumenthal and Parker."""
    all_curves = list(_curves(design, measure))
    milestones = _milestones(all_curves)
    rows = []
    for curves in all_curves:
        means = [mean.mean for mean in estimate_columns(curves.values)]
        for name, values in [*zip(curves.replications, curves.values.tolist(), strict=True), ("Mean", means)]:
            at = {
                f"generation_{generation}": v
                for generation, v in zip(curves.generations, values, strict=True)
            }
            rows.append({**curves.condition.levels, "replication": name, **at})
    columns = [*design.columns, REPLICATION, *(Column(f"generation_{at}", f"{at:,}") for at in milestones)]
    return Table(columns, rows)


def history_table(history: History) -> Table:
    """Every generation of one run."""
    names = [EPISODES.key if name == "episodes" else name for name in figure_names(history)]
    rows = [row | {EPISODES.key: row["episodes"]} for row in figure_rows(history)]
    columns = [
        Column(name, name.replace("_", " ").capitalize(), brief=place < len(FIGURES))
        for place, name in enumerate(names)
    ]
    return Table(columns, rows)


def _curves(design: Design, measure: Measure) -> Iterator[Curves]:
    for condition in design.conditions:
        kept = [run for run in condition.runs if run.state not in _ABANDONED]
        found = {run.replication: curve for run in kept if (curve := _curve(run, measure.name))}
        if not found:
            continue
        replications, curves = list(found), list(found.values())
        generations, first = np.unique(np.concatenate([curve[0] for curve in curves]), return_index=True)
        episodes = np.concatenate([curve[1] for curve in curves])[first]
        values = np.full((len(curves), len(generations)), np.nan)
        for row, curve in zip(values, curves, strict=True):
            row[np.searchsorted(generations, curve[0])] = curve[2]
        yield Curves(
            condition, replications, generations.tolist(), episodes.tolist(), values, measure.is_share
        )


def _curve(run: RunOutcome, measure: str) -> list[tuple[Any, ...]]:
    """A run's tested generations, their episodes and their values; a finished run's end with its result.

    It is empty for a run that has no curve of this measure.
    """
    if not (values := run.curve_of(measure)):
        return []
    points = list(zip(run.tested["generation"], run.tested["episodes"], values, strict=True))
    if run.finished:
        points.append((run.generation, run.episodes, run.results.get(measure)))
    return list(zip(*(point for point in points if point[-1] is not None), strict=True))


def _milestones(all_curves: list[Curves]) -> list[int]:
    """Generation 0, the ends of the runs, and the latest powers of two, at which every run is tested."""
    if not all_curves:
        return []
    ends = sorted({curves.generations[-1] for curves in all_curves})[-MILESTONES // 2 :]
    powers = [1 << exponent for exponent in range((ends[-1] - 1).bit_length())]
    return sorted({0, *powers[-(MILESTONES - 1 - len(ends)) :], *ends})
