"""Final results by condition, with every run visible, and the differences between conditions."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from simulation.analysis.design import BASELINES, Axis, Levels, grouped, level_text
from simulation.analysis.plotting import (
    CHARACTER_INCHES,
    LINE_INCHES,
    Layout,
    Legend,
    Series,
    fitted,
    measure_label,
    note_omitted,
    placeholder,
    value_limits,
)
from simulation.analysis.rendering import COLOURS, INK, MUTED, PAGE_WIDTH_INCHES, RULE, new_figure
from simulation.analysis.tables import Table
from simulation.measures import Measure

MOST_POSITIONS = 48
MOST_COMPARISONS = 100
_LABEL_INCHES = 4.4
_BASELINE_DASHES: dict[str, Any] = {"random": "dotted", "scripted": "solid"}
_VERDICT_LOOKS: dict[str, dict[str, Any]] = {
    "Clear after Holm's correction": {"color": COLOURS[0], "marker": "o"},
    "Unclear, or not tested": {"color": MUTED, "marker": "d"},
}


def draw_final(table: Table, layout: Layout, measure: Measure) -> Figure:
    if not table.rows:
        return placeholder("No run has finished with this measure yet.")
    series = layout.series(table.rows)
    # With nothing else to tell apart by place, each colour gets a labelled place and needs no legend.
    places = layout.places or layout.colours
    groups = list(grouped(table.rows, places).values())
    shown = groups[:MOST_POSITIONS]
    slots = list(series) if layout.places else []
    slot = 0.84 / max(len(slots), 1) if len(slots) > 1 else 0.6
    width = min(max(1 + len(shown) * max(1.1, 0.35 * len(slots)), 3.4), PAGE_WIDTH_INCHES)
    legend = _final_legend(table, [series[rank] for rank in slots if series[rank].label], width)

    figure = new_figure(height=3.0 + legend.height, width=width)
    figure.set_layout_engine("constrained", rect=(0, 0, 1, 3.0 / figure.get_figheight()))
    plot = figure.add_subplot()
    marks: dict[tuple[int, ...], list[tuple[float, list[Levels]]]] = {rank: [] for rank in series}
    for position, group in enumerate(shown):
        for rank, rows in grouped(group, layout.colours).items():
            offset = (slots.index(rank) - (len(slots) - 1) / 2) * slot if slots else 0
            marks[rank].append((position + offset, rows))
    roomy = width / len(shown) * slot > 0.25
    for rank, conditions in marks.items():
        if conditions:
            _draw_conditions(plot, conditions, series[rank], measure, slot, size=5 if roomy else 3.2)

    plot.set(xlim=(-0.5, len(shown) - 0.5), ylabel=fitted(measure_label(measure), 2.5, lines=2))
    plot.set_ylim(value_limits(table, measure))
    _label_places(plot, [group[0] for group in shown], places, (width - 0.7) / len(shown))
    plot.grid(axis="y")
    if len(slots) > 1:
        plot.vlines(np.arange(0.5, len(shown) - 1), *plot.get_ylim(), color=RULE, linewidth=0.5, zorder=0)
    legend.draw(figure)
    note_omitted(figure, len(shown), len(groups), "groups")
    return figure


def draw_comparisons(table: Table, measure: Measure) -> Figure:
    """A forest plot: each difference with its interval, beside a line at zero."""
    known = [row for row in table.rows if not math.isnan(row["difference"])]
    if not (rows := known[:MOST_COMPARISONS]):
        return placeholder("There is nothing to compare yet.")
    pairs = [f"{row['first']} − {row['second']}" for row in rows]
    one_pair = len(set(pairs)) == 1 and len(rows) > 1
    labels = [
        fitted(row["context"], _LABEL_INCHES, lines=2) if one_pair else _pair_label(row) for row in rows
    ]
    row_height = 0.06 + LINE_INCHES * max(label.count("\n") + 1 for label in labels)
    figure = new_figure(height=0.95 + row_height * len(rows))
    plot = figure.add_subplot()
    plot.axvline(0, color=INK, linewidth=0.7)
    clear = np.array([row["verdict"] in ("higher", "lower") for row in rows])
    mean, low, high = np.array([(row["difference"], row["low"], row["high"]) for row in rows]).T
    for (label, look), chosen in zip(_VERDICT_LOOKS.items(), (clear, ~clear), strict=True):
        if chosen.any():
            y = np.flatnonzero(chosen)
            plot.hlines(y, low[chosen], high[chosen], color=look["color"], linewidth=1.2)
            plot.plot(mean[chosen], y, linestyle="", markersize=4, label=label, **look)
    plot.set_yticks(range(len(rows)), labels)
    plot.set_ylim(len(rows) - 0.4, -0.6)
    plot.tick_params(axis="y", length=0)
    plot.spines["left"].set_visible(False)
    plot.grid(axis="x")
    plot.set_xlabel(fitted(f"Difference in {measure.title.lower()}, with its 95% interval", 2.8, lines=2))
    if one_pair:
        plot.set_title(fitted(pairs[0], 2.8, lines=2))
    figure.legend(loc="outside upper right", ncols=2)
    note_omitted(figure, len(rows), len(known), "comparisons")
    return figure


def _pair_label(row: Levels) -> str:
    """On one line if it fits, and otherwise broken before the minus sign."""
    parts = [f"{row['context']}: {row['first']}".removeprefix(": "), f"− {row['second']}"]
    separator = " " if sum(map(len, parts)) * CHARACTER_INCHES < _LABEL_INCHES else "\n"
    return separator.join(fitted(part, _LABEL_INCHES, lines=1) for part in parts)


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
    values = [[level_text(group[axis.key]) for axis in axes] for group in groups]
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
    plot.set_xlabel(" / ".join(axis.title for axis in axes))
