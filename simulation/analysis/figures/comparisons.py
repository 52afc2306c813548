"""The differences between conditions, as a forest plot."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from simulation.analysis.design import Levels
from simulation.analysis.figures.plotting import (
    CHARACTER_INCHES,
    LINE_INCHES,
    fitted,
    is_narrow,
    note_omitted,
    placeholder,
)
from simulation.analysis.figures.rendering import COLOURS, INK, MUTED, RULE, new_figure
from simulation.analysis.labels import label_of
from simulation.analysis.table import Table
from simulation.core.measures import Measure

MOST_COMPARISONS = 100
_PLOT_INCHES = 2.6  # what labels beside the plot must leave for it
_VERDICT_LOOKS: dict[str, dict[str, Any]] = {
    "Clear after Holm's correction": {"color": COLOURS[0], "marker": "o"},
    "Unclear, or not tested": {"color": MUTED, "marker": "d"},
}


def draw_comparisons(table: Table, measure: Measure, width: float) -> Figure:
    """Each difference with its interval, beside a line at zero."""
    known = [row for row in table.rows if not math.isnan(row["difference"])]
    if not (rows := known[:MOST_COMPARISONS]):
        unlike = next(filter(None, (row["unlike"] for row in table.rows)), "")
        return placeholder(
            f"Not comparable: the {unlike} differ." if unlike else "There is nothing to compare yet."
        )
    narrow = is_narrow(width)
    room = width - (0.2 if narrow else _PLOT_INCHES)
    pairs = [" − ".join(_terms(row)) for row in rows]
    one_pair = len(set(pairs)) == 1 and len(rows) > 1
    labels = [
        fitted(label_of(row["context"]), room, lines=2) if one_pair else _pair_label(row, room, narrow)
        for row in rows
    ]
    row_height = (0.24 if narrow else 0.06) + LINE_INCHES * max(label.count("\n") + 1 for label in labels)
    figure = new_figure(height=(1.15 if narrow else 0.95) + row_height * len(rows), width=width)
    plot = figure.add_subplot()
    if narrow:
        _label_above(plot, labels, row_height)
    else:
        _label_beside(plot, labels)
    _draw_intervals(plot, rows)
    plot.spines["left"].set_visible(False)
    plot.set_xlabel(fitted(f"Difference in {measure.title.lower()}, with its 95% interval", 2.8, lines=2))
    if one_pair:
        plot.set_title(fitted(pairs[0], 2.8, lines=2))
    figure.legend(loc="outside upper right", ncols=1 if narrow else 2)
    note_omitted(figure, len(rows), len(known), "comparisons")
    return figure


def _draw_intervals(plot: Axes, rows: Sequence[Levels]) -> None:
    clear = np.array([row["verdict"] in ("higher", "lower") for row in rows])
    mean, low, high = np.array([(row["difference"], row["low"], row["high"]) for row in rows]).T
    for (label, look), chosen in zip(_VERDICT_LOOKS.items(), (clear, ~clear), strict=True):
        if chosen.any():
            y = np.flatnonzero(chosen)
            plot.hlines(y, low[chosen], high[chosen], color=look["color"], linewidth=1.2)
            plot.plot(mean[chosen], y, linestyle="", markersize=4, label=label, **look)


def _label_beside(plot: Axes, labels: list[str]) -> None:
    plot.axvline(0, color=INK, linewidth=0.7)
    plot.set_yticks(range(len(labels)), labels)
    plot.set_ylim(len(labels) - 0.4, -0.6)
    plot.tick_params(axis="y", length=0)
    plot.grid(axis="x")


def _label_above(plot: Axes, labels: list[str], row_height: float) -> None:
    """Upright lines would strike the labels through, so each row has its own mark at zero."""
    y, reach = np.arange(len(labels)), 0.06 / row_height
    across = plot.get_yaxis_transform()
    plot.hlines(y, 0, 1, transform=across, color=RULE, linewidth=0.5, zorder=0)
    plot.vlines(np.zeros_like(y), y - reach, y + reach, color=INK, linewidth=0.7)
    for place, label in enumerate(labels):
        plot.text(0, place - 1.2 * reach, label, transform=across, va="bottom", in_layout=False)
    plot.set(yticks=[], ylim=(len(labels) - 1 + 2 * reach, 2 * reach - 1))


def _terms(row: Levels) -> list[str]:
    """Without brackets, "predators = 3 − predators = 2" reads as an equation."""
    return [f"({name})" if " = " in name else name for name in map(label_of, (row["first"], row["second"]))]


def _pair_label(row: Levels, inches: float, narrow: bool) -> str:
    """On one line if it fits, and otherwise broken before the minus sign."""
    first, second = _terms(row)
    parts = [f"{label_of(row['context'])}: {first}".removeprefix(": "), f"− {second}"]
    separator = " " if sum(map(len, parts)) * CHARACTER_INCHES < inches else "\n"
    return separator.join(fitted(part, inches, lines=2 if narrow else 1) for part in parts)
