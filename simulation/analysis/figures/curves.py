"""Learning curves: a study's means with intervals, its single runs, and one run's history."""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from simulation.analysis.design import Levels, describe, grouped
from simulation.analysis.figures.plotting import (
    LINE_INCHES,
    Layout,
    Legend,
    Series,
    fitted,
    is_narrow,
    measure_label,
    note_omitted,
    placeholder,
    time_axis,
    value_limits,
)
from simulation.analysis.figures.rendering import COLOURS, MUTED, new_figure
from simulation.analysis.table import Column, Table
from simulation.core.arrays import Array
from simulation.core.measures import CAPTURE_RATE, Measure

MOST_PANELS = 40
_MOST_MARKED_PUNCTUATIONS = 100  # more would merge into a bar


class Clock(NamedTuple):
    """What the horizontal axis counts, and on which scale."""

    column: Column
    log: bool


def draw_curves(table: Table, layout: Layout, measure: Measure, clock: Clock, width: float) -> Figure:
    def draw(plot: Axes, rows: Sequence[Levels], series: Series) -> None:
        x, mean, low, high = _columns(rows, clock.column.key, "mean", "low", "high")
        plot.fill_between(x, low, high, color=series.colour, alpha=0.15, linewidth=0)
        plot.plot(x, mean, color=series.colour, linestyle=series.dashes)

    return _panels(table, layout, measure, clock, width, draw)


def draw_replications(table: Table, layout: Layout, measure: Measure, clock: Clock, width: float) -> Figure:
    def draw(plot: Axes, rows: Sequence[Levels], series: Series) -> None:
        replication, x, value, mean = _columns(rows, "replication", clock.column.key, measure.name, "mean")
        runs = np.split(np.column_stack([x, value]), np.flatnonzero(np.diff(replication)) + 1)
        plot.add_collection(LineCollection(runs, color=series.colour, alpha=0.4, linewidth=0.5))
        _, first = np.unique([row["generation"] for row in rows], return_index=True)
        plot.plot(
            x[first], mean[first], color=series.colour, linestyle=series.dashes, linewidth=1.7, zorder=3
        )

    return _panels(table, layout, measure, clock, width, draw)


def draw_history(table: Table, score: Measure, clock: Clock, width: float) -> Figure:
    """One run. The best training score has a plot of its own, as one lucky episode can dwarf every mean."""
    if not table.rows:
        return placeholder("No generation has finished yet.")
    names = [column.key for column in table.columns]
    data = dict(zip(names, _columns(table.rows, *names), strict=True))
    x, tested = data[clock.column.key], ~np.isnan(data["fresh_score"])
    figure = new_figure(height=4.6, width=width, by_hand=True)
    figure.subplots_adjust(left=0.8 / width, right=0.98, bottom=0.1, hspace=0.14)
    scores, captures, best = figure.subplots(3, sharex=True, height_ratios=(2.2, 1, 1))
    for plot, training, fresh in (
        (scores, "mean", "fresh_score"),
        (captures, "capture_rate", "fresh_capture_rate"),
    ):
        handles = plot.plot(
            x, data[training], color=COLOURS[0], linewidth=0.8, label="Population, in training"
        )
        champion = {"color": COLOURS[1], "markersize": 2.5, "label": "Champion, on fresh episodes"}
        handles += plot.plot(x[tested], data[fresh][tested], "o-", **champion)
    best.plot(x, data["best"], color=COLOURS[0], linewidth=0.5)
    if 0 < len(marked := x[data["punctuated"] > 0]) <= _MOST_MARKED_PUNCTUATIONS:
        on_top = {"transform": scores.get_xaxis_transform(), "color": MUTED, "markersize": 4}
        handles += scores.plot(marked, np.full(len(marked), 0.98), "|", label="Punctuation", **on_top)
    labels = (fitted(measure_label(score), 2.0, lines=2), CAPTURE_RATE.title, "Best team's\nscore")
    for plot, label in zip(figure.axes, labels, strict=True):
        plot.set(ylabel=label, ylim=(0, None))
        plot.grid(axis="y")
    best.set_xlabel(clock.column.title)
    time_axis(best, log=clock.log, first=x[0], last=x[-1])
    figure.align_ylabels()
    legend = Legend(handles, [str(handle.get_label()) for handle in handles], width)
    figure.subplots_adjust(top=0.985 - legend.height / figure.get_figheight())
    legend.draw(figure)
    return figure


def _panels(
    table: Table,
    layout: Layout,
    measure: Measure,
    clock: Clock,
    width: float,
    draw: Callable[[Axes, Sequence[Levels], Series], None],
) -> Figure:
    if not table.rows:
        return placeholder("No run has a learning curve yet.")
    series = layout.series(table.rows)
    panels = list(grouped(table.rows, layout.places).values())
    named = [one for one in series.values() if one.label]
    handles = [Line2D([], [], color=one.colour, linestyle=one.dashes) for one in named]
    legend = Legend(handles, [one.label for one in named], width)
    titles = [[describe(rows[0], [axis]).label for axis in layout.places] for rows in panels[:MOST_PANELS]]
    columns = min(len(titles), 2) if is_narrow(width) else _columns_for(len(titles), layout)
    figure, plots = _grid(titles, legend.height, columns, width)

    for plot, rows in zip(plots, panels, strict=False):
        for rank, series_rows in grouped(rows, layout.colours).items():
            draw(plot, series_rows, series[rank])
    # Equal limits set by hand look like shared axes, which take time in the square of the number of panels.
    (x,) = _columns(table.rows, clock.column.key)
    limits = value_limits(table, measure)
    for plot in plots:
        time_axis(plot, log=clock.log, first=x.min(), last=x.max())
        plot.set_ylim(limits)
    height = figure.get_figheight()
    figure.supxlabel(clock.column.title, x=0.5 + 0.21 / width, y=0.04 / height)
    figure.supylabel(fitted(measure_label(measure), height - 0.2, lines=1), x=0.056 / width)
    legend.draw(figure)
    note_omitted(figure, len(plots), len(panels), "panels")
    return figure


def _columns_for(panels: int, layout: Layout) -> int:
    """A column per level of the last axis, where that makes a tidy grid."""
    last = len(layout.places[-1].levels) if layout.places else 1
    if 3 <= last <= 5:
        return min(last, panels)
    return min(range(min(panels, 3 if panels > 4 else 2), min(panels, 5) + 1), key=lambda n: -panels % n)


def _grid(
    settings: list[list[str]], legend_height: float, columns: int, full_width: float
) -> tuple[Figure, list[Axes]]:
    """A panel for each list of settings, which make its title. Lengths are in inches."""
    left, right, bottom, gap = 0.62, 0.16, 0.44, 0.2
    width = (full_width - left - right - gap * (columns - 1)) / columns
    titles = [_title(parts, width + gap) for parts in settings]
    title_height = 0.1 + LINE_INCHES * max(len(title.splitlines()) for title in titles)
    rows = math.ceil(len(titles) / columns)
    height = min(max(0.75 * width, 1.1), 2.5 if rows == 1 else 1.7)
    total = bottom + rows * (height + title_height) + legend_height
    figure = new_figure(height=total, width=full_width, by_hand=True)
    plots = []
    for index, title in enumerate(titles):
        row, column = divmod(index, columns)
        x, y = left + column * (width + gap), bottom + (rows - 1 - row) * (height + title_height)
        plot = figure.add_axes((x / full_width, y / total, width / full_width, height / total))
        plot.set_title(title, y=1, pad=3)
        plot.tick_params(length=2, labelleft=column == 0, labelbottom=index + columns >= len(titles))
        plot.grid(axis="y")
        plots.append(plot)
    return figure, plots


def _title(parts: list[str], inches: float) -> str:
    """On one line, or else broken between settings, so that none loses its value."""
    if fitted(text := ", ".join(parts), inches, lines=1) == text:
        return text
    return "\n".join(fitted(part, inches, lines=3 if len(parts) == 1 else 2) for part in parts)


def _columns(rows: Sequence[Levels], *keys: str) -> list[Array]:
    return [np.array([row[key] for row in rows], dtype=float) for key in keys]
