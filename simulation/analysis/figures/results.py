"""Final results by condition, with every run visible."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from simulation.analysis.design import BASELINES, Axis, Levels, grouped
from simulation.analysis.figures.plotting import (
    CHARACTER_INCHES,
    Layout,
    Legend,
    Series,
    fitted,
    is_narrow,
    measure_label,
    note_omitted,
    placeholder,
    value_limits,
)
from simulation.analysis.figures.rendering import MUTED, NARROW_WIDTH_INCHES, RULE, new_figure
from simulation.analysis.table import Table
from simulation.core.measures import Measure

MOST_POSITIONS = 48
_NARROW_SLOTS = 20  # conditions that fit side by side on a phone
_BASELINE_DASHES: dict[str, Any] = {"random": "dotted", "scripted": "solid"}


def draw_final(table: Table, layout: Layout, measure: Measure, widest: float) -> Figure:
    if not table.rows:
        return placeholder("No run has finished with this measure yet.")
    series = layout.series(table.rows)
    # With nothing else to tell apart by place, each colour gets a labelled place and needs no legend.
    places = layout.places or layout.colours
    groups = list(grouped(table.rows, places).values())
    shown = groups[:MOST_POSITIONS]
    slots = list(series) if layout.places else []
    width = min(max(1 + len(shown) * max(1.1, 0.35 * len(slots)), NARROW_WIDTH_INCHES), widest)
    legend = _final_legend(table, [series[rank] for rank in slots if series[rank].label], width)
    # Where a page has one long plot, a phone has several below each other.
    plots = math.ceil(len(shown) * max(len(slots), 3) / _NARROW_SLOTS) if is_narrow(widest) else 1
    per_plot = math.ceil(len(shown) / plots)
    lines = [shown[first : first + per_plot] for first in range(0, len(shown), per_plot)]
    height = max(3.0, 2.3 * len(lines))
    figure = new_figure(height=height + legend.height, width=width)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, height / figure.get_figheight()))
    for number, line in enumerate(lines, 1):
        plot = figure.add_subplot(len(lines), 1, number)
        plot.set(xlim=(-0.5, per_plot - 0.5), ylim=value_limits(table, measure))
        plot.set_ylabel(fitted(measure_label(measure), height / len(lines) - 0.5, lines=2))
        _draw_groups(plot, line, layout, series, measure, inches=width / per_plot)
        _label_places(plot, [group[0] for group in line], places, (width - 0.7) / per_plot)
    legend.draw(figure)
    note_omitted(figure, len(shown), len(groups), "groups")
    return figure


def _draw_groups(
    plot: Axes,
    groups: Sequence[Sequence[Levels]],
    layout: Layout,
    series: dict[tuple[int, ...], Series],
    measure: Measure,
    inches: float,
) -> None:
    """Each group gets a position, `inches` wide, in which each colour has a slot."""
    slots = list(series) if layout.places else []
    slot = 0.84 / len(slots) if len(slots) > 1 else 0.6
    marks: dict[tuple[int, ...], list[tuple[float, list[Levels]]]] = {rank: [] for rank in series}
    for position, group in enumerate(groups):
        for rank, rows in grouped(group, layout.colours).items():
            offset = (slots.index(rank) - (len(slots) - 1) / 2) * slot if slots else 0
            marks[rank].append((position + offset, rows))
    size = 5 if inches * slot > 0.25 else 3.2
    for rank, conditions in marks.items():
        if conditions:
            _draw_conditions(plot, conditions, series[rank], measure, slot, size)
    plot.grid(axis="y")
    if len(slots) > 1:
        plot.vlines(np.arange(0.5, len(groups) - 1), *plot.get_ylim(), color=RULE, linewidth=0.5, zorder=0)


def _draw_conditions(
    plot: Axes,
    conditions: list[tuple[float, list[Levels]]],
    series: Series,
    measure: Measure,
    slot: float,
    size: float,
) -> None:
    """A condition's runs on the left of its slot, in order of replication, and its mean on the right."""
    dots = [
        (centre + slot * (0.4 * (index + 0.5) / len(rows) - 0.36), row[measure.name])
        for centre, rows in conditions
        for index, row in enumerate(rows)
    ]
    look: dict[str, Any] = {"color": series.colour, "linestyle": "", "markeredgewidth": 0}
    plot.plot(*zip(*dots, strict=True), marker="o", markersize=0.72 * size, alpha=0.7, **look)
    centres = np.array([centre for centre, _ in conditions])
    summary = {
        key: [rows[0].get(key, math.nan) for _, rows in conditions]
        for key in ("mean", "low", "high", *BASELINES)
    }
    plot.vlines(centres + 0.22 * slot, summary["low"], summary["high"], color=series.colour, linewidth=1.1)
    plot.plot(centres + 0.22 * slot, summary["mean"], marker=series.marker, markersize=1.2 * size, **look)
    for name, dashes in _BASELINE_DASHES.items():
        ends = centres - slot / 2, centres + slot / 2
        plot.hlines(summary[name], *ends, color=MUTED, linewidth=0.9, linestyles=dashes, zorder=1)


def _final_legend(table: Table, series: list[Series], width: float) -> Legend:
    entries = [
        (Line2D([], [], color=one.colour, marker=one.marker, markersize=4, linestyle=""), one.label)
        for one in series
    ]
    entries += [
        (
            Line2D([], [], color=MUTED, linewidth=0.9, linestyle=_BASELINE_DASHES[column.key]),
            BASELINES[column.key],
        )
        for column in table.columns
        if column.key in BASELINES
    ]
    return Legend([handle for handle, _ in entries], [label for _, label in entries], width)


def _label_places(plot: Axes, groups: Sequence[Levels], axes: Sequence[Axis], inches: float) -> None:
    values = [[axis.labels.value(group[axis.key]) for axis in axes] for group in groups]
    longest = max((len(word) for texts in values for text in texts for word in text.split()), default=0)
    plot.tick_params(axis="x", length=0)
    joined = [" / ".join(texts) for texts in values]
    if max(map(len, joined)) * CHARACTER_INCHES < inches:
        plot.set_xticks(range(len(groups)), joined)
    elif longest * CHARACTER_INCHES < inches:
        labels = [
            "\n".join(fitted(text, inches, lines=3 // len(axes) or 1) for text in texts) for texts in values
        ]
        plot.set_xticks(range(len(groups)), labels)
    else:
        labels = [fitted(text, 1.7, lines=1) for text in joined]
        plot.set_xticks(range(len(groups)), labels, rotation=40, ha="right", rotation_mode="anchor")
    width = inches * len(groups)
    plot.set_xlabel(fitted(" / ".join(axis.labels.heading for axis in axes), max(width, 2.6), lines=3))
