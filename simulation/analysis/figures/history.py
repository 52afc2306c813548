"""One run's history: a plot for each measure, above one clock."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from simulation.analysis.figures.curves import Clock, columns_of
from simulation.analysis.figures.plotting import Legend, fitted, measure_label, placeholder, time_axis
from simulation.analysis.figures.rendering import COLOURS, MUTED, RULE, new_figure
from simulation.analysis.table import Table
from simulation.core.arrays import Array
from simulation.core.measures import Measure

_MOST_MARKED_PUNCTUATIONS = 100  # more would merge into a bar
_TRAINING_MEANS = {"score": "mean", "capture_rate": "capture_rate", "fitness": "mean_fitness"}
_FIRST_INCHES, _OTHER_INCHES, _AXIS_INCHES = 2.4, 1.1, 0.46


def draw_history(
    table: Table, measures: Sequence[Measure], last_stage: int, clock: Clock, width: float
) -> Figure:
    """The best training score has a plot of its own, as one lucky episode can dwarf every mean."""
    if not table.rows:
        return placeholder("No generation has finished yet.")
    names = [column.key for column in table.columns]
    data = dict(zip(names, columns_of(table.rows, *names), strict=True))
    x = data[clock.column.key]
    heights = [_FIRST_INCHES, *[_OTHER_INCHES] * (len(measures) + bool(last_stage))]
    figure = new_figure(height=sum(heights), width=width, by_hand=True)
    figure.subplots_adjust(left=0.8 / width, right=0.98, bottom=_AXIS_INCHES / sum(heights), hspace=0.14)
    plots = list(figure.subplots(len(heights), sharex=True, height_ratios=heights))

    lines: list[Line2D] = []
    for plot, measure, inches in zip(plots, measures, heights, strict=False):
        lines += _draw_measure(plot, x, data, measure.name)
        plot.set_ylabel(fitted(measure_label(measure), inches - 0.1, lines=2))
    plots[len(measures)].plot(x, data["best"], color=COLOURS[0], linewidth=0.5)
    plots[len(measures)].set_ylabel("Best team's\nscore")
    if 0 < len(marked := x[data["punctuated"] > 0]) <= _MOST_MARKED_PUNCTUATIONS:
        on_top = {"transform": plots[0].get_xaxis_transform(), "color": MUTED, "markersize": 4}
        lines += plots[0].plot(marked, np.full(len(marked), 0.98), "|", label="Punctuation", **on_top)
    for plot in plots:
        plot.set_ylim(plot.get_ylim() if plot.dataLim.y0 < 0 else (0, None))
        plot.grid(axis="y")
    if last_stage:
        lines.append(_draw_stages(plots, x, data["stage"], last_stage))

    plots[-1].set_xlabel(clock.column.title)
    time_axis(plots[-1], log=clock.log, first=x[0], last=x[-1])
    figure.align_ylabels()
    named = {str(line.get_label()): line for line in lines}
    legend = Legend(list(named.values()), list(named), width)
    figure.subplots_adjust(top=0.985 - legend.height / figure.get_figheight())
    legend.draw(figure)
    return figure


def _draw_measure(plot: Axes, x: Array, data: Mapping[str, Array], name: str) -> list[Line2D]:
    lines = []
    if (training := _TRAINING_MEANS.get(name, "")) in data:
        lines += plot.plot(
            x, data[training], color=COLOURS[0], linewidth=0.8, label="Population, in training"
        )
    fresh = data.get(f"fresh_{name}", np.full(len(x), np.nan))
    tested = ~np.isnan(fresh)
    champion: dict[str, Any] = {
        "color": COLOURS[1],
        "markersize": 2.5,
        "label": "Champion, on fresh episodes",
    }
    return lines + plot.plot(x[tested], fresh[tested], "o-", **champion)


def _draw_stages(plots: Sequence[Axes], x: Array, stages: Array, last_stage: int) -> Line2D:
    """The stages in the last plot, and in all of them a shade for as long as training was easier."""
    plots[-1].step(x, stages, where="post", color=COLOURS[2])
    plots[-1].set(ylabel=f"Stage\n(of {last_stage})", ylim=(0, 1.05 * last_stage))
    plots[-1].locator_params(axis="y", integer=True, nbins=3)
    end = x[min(int(np.count_nonzero(stages < last_stage)), len(x) - 1)]
    for plot in plots:
        plot.axvspan(0, end, color=RULE, alpha=0.5, linewidth=0, zorder=0)
    return Line2D([], [], color=RULE, linewidth=6, label="Training on an easier task")
