"""The design of a study, read from its runs: which settings vary, and which runs share their values."""

import math
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from simulation.analysis.labels import Labelled, SettingLabels, joined
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.table import Column

Levels = Mapping[str, Any]  # a value for each of some axes, by key

BASELINES = {"random": "Random team", "scripted": "Scripted team"}


@dataclass(frozen=True)
class Axis:
    key: str
    levels: tuple[Hashable, ...]
    labels: SettingLabels = field(compare=False)

    @cached_property
    def ranks(self) -> dict[Hashable, int]:
        return {level: rank for rank, level in enumerate(self.levels)}

    @property
    def title(self) -> str:
        return self.labels.title

    @property
    def column(self) -> Column:
        return Column(self.key, self.labels.heading, self.labels.value, numeric=False)

    @property
    def has_long_names(self) -> bool:
        """Whether its levels need quotation marks to stand in a sentence."""
        return any(isinstance(level, str) and " " in self.labels.value(level) for level in self.levels)


@dataclass
class ConditionRuns:
    levels: Levels
    runs: list[RunOutcome] = field(default_factory=list)

    def values(self, measure: str) -> dict[int, float]:
        """The measure in each finished run that has it, by replication."""
        found = ((run.replication, run.results.get(measure)) for run in self.runs if run.finished)
        return {number: value for number, value in found if value is not None and math.isfinite(value)}


class Design:
    """Axes come with the longest first, and conditions in the order of their levels."""

    def __init__(self, runs: Sequence[RunOutcome]) -> None:
        self.runs = runs
        keys = sorted({key for run in runs for key in run.axes})
        labels = {key: SettingLabels(key, (run.config for run in runs)) for key in keys}
        columns = {key: _levels([run.axes.get(key) for run in runs], labels[key]) for key in keys}
        axes = [Axis(key, tuple(dict.fromkeys(columns[key])), labels[key]) for key in keys]
        self.axes = sorted((axis for axis in axes if len(axis.levels) > 1), key=_axis_order)
        found: dict[tuple[int, ...], ConditionRuns] = {}
        for index, run in enumerate(runs):
            levels = {axis.key: columns[axis.key][index] for axis in self.axes}
            found.setdefault(_rank(levels, self.axes), ConditionRuns(levels)).runs.append(run)
        self.conditions = [found[rank] for rank in sorted(found)]

    @property
    def columns(self) -> list[Column]:
        return [axis.column for axis in self.axes]

    def axis(self, key: str) -> Axis | None:
        return next((axis for axis in self.axes if axis.key == key), None)

    def name(self, condition: ConditionRuns) -> str:
        return describe(condition.levels, self.axes).label


def describe(levels: Levels, axes: Iterable[Axis]) -> Labelled:
    return joined(", ", *(axis.labels.phrase(levels[axis.key]) for axis in axes))


def condition_name(run: RunOutcome) -> Labelled:
    """A run's condition as it is stored, with a label in the words that the settings declare."""
    phrases = [
        labels.phrase(value).label
        for key, value in run.axes.items()
        if (labels := SettingLabels(key, [run.config])).is_brief(value)
    ]
    # A long table goes by a number that only the stored name has.
    return Labelled(run.condition, ", ".join(phrases) if len(phrases) == len(run.axes) else "")


def grouped(rows: Iterable[Levels], axes: Sequence[Axis]) -> dict[tuple[int, ...], list[Levels]]:
    """Rows that agree on these axes, in the order of the axes' levels."""
    groups: dict[tuple[int, ...], list[Levels]] = {}
    for row in rows:
        groups.setdefault(_rank(row, axes), []).append(row)
    return dict(sorted(groups.items()))


def _rank(levels: Levels, axes: Sequence[Axis]) -> tuple[int, ...]:
    return tuple(axis.ranks[levels[axis.key]] for axis in axes)


def _axis_order(axis: Axis) -> tuple[int, bool, bool]:
    """Numbers, which make good positions, before names and switches, which make good colours."""
    first = axis.levels[0]
    return -len(axis.levels), isinstance(first, bool), isinstance(first, str)


def _levels(values: list[Any], labels: SettingLabels) -> list[Hashable]:
    """A swept list goes by its number. People read the list itself if it is brief."""
    lists: dict[str, Labelled] = {}

    def numbered(value: Any) -> Labelled:
        if (text := repr(value)) not in lists:
            lists[text] = Labelled(
                f"#{len(lists) + 1}", labels.value(value) if labels.is_brief(value) else ""
            )
        return lists[text]

    return [numbered(value) if isinstance(value, list | tuple | dict) else value for value in values]
