"""Learning curves: a study's means with intervals, and its single runs."""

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
from simulation.analysis.figures.rendering import new_figure
from simulation.analysis.table import Column, Table
from simulation.core.arrays import Array
from simulation.core.measures import Measure

MOST_PANELS = 40


class Clock(NamedTuple):
    """What the horizontal axis counts, and on which scale."""

    column: Column
    log: bool


def draw_curves(table: Table, layout: Layout, measure: Measure, clock: Clock, width: float) -> Figure:
    def draw(plot: Axes, rows: Sequence[Levels], series: Series) -> None:
        x, mean, low, high = columns_of(rows, clock.column.key, "mean", "low", "high")
        plot.fill_between(x, low, high, color=series.colour, alpha=0.15, linewidth=0)
        plot.plot(x, mean, color=series.colour, linestyle=series.dashes)

    return _panels(table, layout, measure, clock, width, draw)


def draw_replications(table: Table, layout: Layout, measure: Measure, clock: Clock, width: float) -> Figure:
    def draw(plot: Axes, rows: Sequence[Levels], series: Series) -> None:
        replication, x, value, mean = columns_of(rows, "replication", clock.column.key, measure.name, "mean")
        runs = np.split(np.column_stack([x, value]), np.flatnonzero(np.diff(replication)) + 1)
        plot.add_collection(LineCollection(runs, color=series.colour, alpha=0.4, linewidth=0.5))
        _, first = np.unique([row["generation"] for row in rows], return_index=True)
        plot.plot(
            x[first], mean[first], color=series.colour, linestyle=series.dashes, linewidth=1.7, zorder=3
        )

    return _panels(table, layout, measure, clock, width, draw)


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
    (x,) = columns_of(table.rows, clock.column.key)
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


def columns_of(rows: Sequence[Levels], *keys: str) -> list[Array]:
    return [np.array([row[key] for row in rows], dtype=float) for key in keys]
