"""What the figures of a study share: how its axes become colours and panels, and how text is fitted."""

import math
import textwrap
from collections.abc import Sequence
from typing import Any, NamedTuple

from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import FuncFormatter

from simulation.analysis.design import BASELINES, Axis, Levels, describe, grouped
from simulation.analysis.figures.rendering import (
    COLOURS,
    MUTED,
    NARROW_WIDTH_INCHES,
    PAGE_WIDTH_INCHES,
    new_figure,
)
from simulation.analysis.table import Table
from simulation.core.measures import Measure

CHARACTER_INCHES = 0.066  # a generous mean width at 8 points
LINE_INCHES = 0.135
_MARKERS = "osD^vP"
_DASHES = ("-", (0, (4, 1.5)), (0, (1, 1)), (0, (5, 1.2, 1, 1.2)))
_MOST_SERIES = 12
_MOST_COMBINED_SERIES = 4


class Series(NamedTuple):
    """One colour of a figure. Its marker and dashes repeat the colour, for print in grey."""

    label: str
    colour: str
    marker: str
    dashes: Any


class Layout(NamedTuple):
    """Which axes are told apart by colour, and which by place: panels, or positions along a plot."""

    colours: list[Axis]
    places: list[Axis]

    @classmethod
    def of(cls, axes: Sequence[Axis], along: Axis | None) -> "Layout":
        """The axis being compared gets the colours, and shares them with other short axes."""
        colours = [along] if along and len(along.levels) <= _MOST_SERIES else []
        places = [axis for axis in axes if axis not in colours]
        while len(places) > 1 and _combinations([*colours, places[-1]]) <= _MOST_COMBINED_SERIES:
            colours.append(places.pop())
        return cls(colours, places[::-1])  # the longest last, so that it runs along each row

    def series(self, rows: Sequence[Levels]) -> dict[tuple[int, ...], Series]:
        """Keyed like `grouped`. A series keeps its look while other conditions are still without results."""
        found = {}
        for rank, (first, *_) in grouped(rows, self.colours).items():
            index = sum(place * _combinations(self.colours[i + 1 :]) for i, place in enumerate(rank))
            found[rank] = Series(
                label=describe(first, self.colours).label,
                colour=COLOURS[index % len(COLOURS)],
                marker=_MARKERS[index % len(_MARKERS)],
                dashes=_DASHES[index % len(_DASHES)],
            )
        return found


class Legend(NamedTuple):
    """Entries above a figure, in as many columns as fit."""

    handles: list[Line2D]
    labels: list[str]
    width: float

    @property
    def rows(self) -> int:
        widest = 0.5 + CHARACTER_INCHES * max(map(len, self._texts()), default=0)
        return math.ceil(len(self.labels) / max(1, int(self.width / widest)))

    @property
    def height(self) -> float:
        return self.rows * 0.18 + 0.08

    def draw(self, figure: Figure) -> None:
        if self.handles:
            columns = math.ceil(len(self.labels) / self.rows)
            spacing = {"columnspacing": 1.2, "borderaxespad": 0.1, "handlelength": 2.4}
            figure.legend(self.handles, self._texts(), loc="upper center", ncols=columns, **spacing)

    def _texts(self) -> list[str]:
        return [fitted(label, self.width - 0.6, lines=1) for label in self.labels]


def fitted(text: str, inches: float, *, lines: int) -> str:
    """Text wrapped to a width. What is too long loses its middle, since names tend to differ at the end."""
    width = max(int(inches / CHARACTER_INCHES), 4)
    text = "".join(character if character.isprintable() else " " for character in text)
    wrapped, kept = textwrap.wrap(text, width), len(text)
    while len(wrapped) > lines:
        kept = min(kept, width * lines) - 1
        wrapped = textwrap.wrap(f"{text[: kept // 2]}…{text[len(text) - kept // 2 :]}", width)
    return "\n".join(wrapped)


def is_narrow(width: float) -> bool:
    """Whether a figure of this many inches needs the arrangement for phones."""
    return width < 0.7 * PAGE_WIDTH_INCHES


def measure_label(measure: Measure) -> str:
    return f"{measure.title} ({measure.unit})" if measure.unit else measure.title


def value_limits(table: Table, measure: Measure) -> tuple[float, float]:
    """From zero, so that heights compare. An interval is cut off where it would dwarf the values."""
    keys = (measure.name, "mean", *BASELINES)
    values = [row[key] for row in table.rows for key in keys if key in row]
    lowest, highest = min(0, *values), max(0, *values)
    reach = max((row["high"] for row in table.rows if row.get("high", math.nan) > highest), default=highest)
    top = min(reach, 1 if measure.is_share else highest + 1.5 * (highest - lowest))
    depth = min((row["low"] for row in table.rows if row.get("low", math.nan) < lowest), default=lowest)
    bottom = max(depth, lowest - 1.5 * (highest - lowest)) if lowest < 0 else 0
    top = top if top > bottom else bottom + 1
    margin = 0.03 * (top - bottom)
    return bottom - margin, top + margin


def time_axis(plot: Axes, *, log: bool, last: float, first: float = 0) -> None:
    """Generations or episodes along the bottom. The logarithmic scale has room for generation 0."""
    if log:
        plot.set_xscale("symlog", linthresh=1, linscale=0.3)
        if last < 100 * max(first, 1):
            plot.locator_params(axis="x", subs=(1, 2, 5))
    else:
        plot.locator_params(axis="x", nbins="auto", integer=True)
    plot.minorticks_off()
    plot.set_xlim(first if log else 0, max(last, first + 1))
    plot.xaxis.set_major_formatter(FuncFormatter(_short_count))


def note_omitted(figure: Figure, shown: int, total: int, things: str) -> None:
    if shown < total:
        text = f"The first {shown} of {total} {things}"
        figure.text(0.995, 0.002, text, ha="right", va="bottom", color=MUTED, size="small")


def note_limits(figure: Figure, finished: int, total: int, unlike: str) -> None:
    """A figure travels without its page, so it says for itself what it lacks, and what does not compare."""
    notes = [
        f"{finished:,} of {total:,} runs finished" if finished < total else "",
        unlike and f"The {unlike} differ",
    ]
    if text := ". ".join(filter(None, notes)):
        figure.text(0.005, 0.002, text, va="bottom", color=MUTED, size="small")


def placeholder(text: str) -> Figure:
    figure = new_figure(height=1.2, width=NARROW_WIDTH_INCHES)
    figure.text(0.5, 0.5, text, ha="center", va="center", color=MUTED)
    return figure


def _combinations(axes: Sequence[Axis]) -> int:
    return math.prod(len(axis.levels) for axis in axes)


def _short_count(value: float, _position: int) -> str:
    for size, suffix in ((1e9, "G"), (1e6, "M"), (1e3, "k")):
        if value >= size:
            return f"{value / size:g}{suffix}"
    return f"{value:g}"
