"""A study's tables and figures for one measure and axis: what pages, downloads and Python all use."""

import re
from abc import ABC, abstractmethod
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from simulation.analysis.comparisons import Comparison, compare_along, compare_with_baselines
from simulation.analysis.design import Design
from simulation.analysis.figures.rendering import FIGURE_FORMATS, PAGE_WIDTH_INCHES, paper_style, render
from simulation.analysis.known_measures import measures_of, score_of
from simulation.analysis.outcomes import TESTED_COLUMNS, RunOutcome
from simulation.analysis.table import Table
from simulation.analysis.tables import curves as curve_tables
from simulation.analysis.tables import results as result_tables
from simulation.evolution.history import History

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLE_FORMATS = ("csv", "tex")
ALONG_BASELINES = "baselines"
CLOCKS = {"generations": curve_tables.GENERATION, "episodes": curve_tables.EPISODES}
OVER_TIME = ("curves", "replications", "milestones")  # the outputs that need the runs' learning curves
_CAPTIONS = {
    "curves": "The champion's {measure} on fresh episodes: the mean over runs, with its 95% interval. "
    "The last point is the final team.",
    "replications": "The champion's {measure} on fresh episodes in each run (thin), and the mean (bold).",
    "milestones": "The champion's {measure} on fresh episodes, by generation.",
    "final": "The final team's {measure} on fresh episodes: each run (dots), and each condition's mean with "
    "its 95% interval.",
    "summary": "The final team's {measure} on fresh episodes, over the finished runs of each condition, and "
    "the episodes that one run spent on evolution.",
    "comparisons": "Differences in {measure}, by two-sided t-tests over runs. Holm's correction covers all "
    "the tests shown together; each 95% interval stands alone.",
    "runs": "Every run, with its results on fresh episodes.",
    "history": "Each generation's training figures, and the champion's on fresh episodes.",
}
# The axes that a study is most likely to be about.
_LIKELY_SUBJECTS = ("experiment", "condition", "method.kind")
_UNEQUAL_COST = 1.1


class UnknownChoice(ValueError):
    """A report was asked for a measure, axis, table or format that it doesn't have."""


class BaseReport(ABC):
    """Tables by name. A figure is drawn from the table of the same name."""

    tables: Sequence[str]
    figures: Sequence[str]

    def __init__(self, against: str, log: bool) -> None:
        self.against, self.log = _chosen("against", against, CLOCKS), log

    @abstractmethod
    def _table(self, name: str) -> Table: ...

    @abstractmethod
    def _draw(self, name: str, table: Table, width: float) -> "Figure": ...

    @abstractmethod
    def caption(self, name: str) -> str: ...

    @abstractmethod
    def stem(self, name: str) -> str:
        """A file name, without its ending, that tells this output from those of other choices."""

    def table(self, name: str) -> Table:
        return replace(self._table(_chosen("table", name, self.tables)), caption=self.caption(name))

    def figure(self, name: str, *, width: float = PAGE_WIDTH_INCHES) -> "Figure":
        """A figure that is laid out for at most `width` inches."""
        table = self.table(_chosen("figure", name, self.figures))
        with paper_style():
            return self._draw(name, table, width)

    def formats(self, name: str) -> tuple[str, ...]:
        _chosen("table", name, self.tables)
        return (*FIGURE_FORMATS, *TABLE_FORMATS) if name in self.figures else TABLE_FORMATS

    def file(
        self, name: str, file_format: str, *, themed: bool = False, width: float = PAGE_WIDTH_INCHES
    ) -> bytes:
        """An output as a file. A `themed` SVG is for pages: it follows them into the dark theme."""
        if _chosen("format", file_format, self.formats(name)) in FIGURE_FORMATS:
            return render(lambda: self.figure(name, width=width), file_format, themed=themed)
        table = self.table(name)
        return (table.to_csv() if file_format == "csv" else table.to_latex()).encode()

    def _clock_words(self) -> list[str]:
        return ["by-episodes" if self.against == "episodes" else "", "log" if self.log else ""]


class Report(BaseReport):
    """`along` is the key of the axis to compare, or "baselines". Curves run `against` one of CLOCKS."""

    def __init__(
        self,
        runs: Sequence[RunOutcome],
        *,
        measure: str = "score",
        along: str | None = None,
        against: str = "generations",
        log: bool = False,
    ) -> None:
        super().__init__(against, log)
        self.design = Design(runs)
        self.measures = {known.name: known for known in measures_of(runs)}
        self.measure = self.measures[_chosen("measure", measure, self.measures)]
        self.alongs = {axis.key: axis.title for axis in self.design.axes} | {ALONG_BASELINES: "Baselines"}
        keys = [axis.key for axis in self.design.axes]
        self._subject = next((key for key in _LIKELY_SUBJECTS if key in keys), keys[-1] if keys else "")
        self.along = _chosen("along", along or self._subject or ALONG_BASELINES, self.alongs)
        over_time = ["curves", "replications"] if measure in TESTED_COLUMNS else []
        self.figures = [*over_time, "final", "comparisons"]
        self.tables = [*self.figures, "summary", *(["milestones"] if over_time else []), "runs"]

    @cached_property
    def comparisons(self) -> list[Comparison]:
        axis, name = self.design.axis(self.along), self.measure.name
        found = compare_along(self.design, name, axis) if axis else compare_with_baselines(self.design, name)
        return [one.between_shares() for one in found] if self.measure.is_share else found

    @property
    def caveats(self) -> list[str]:
        """What a reader must know before trusting the numbers."""
        runs = self.design.runs
        finished = [run for run in runs if run.finished]
        found = []
        if missing := Counter(run.state for run in runs if not run.finished):
            states = ", ".join(f"{count:,} {state}" for state, count in sorted(missing.items()))
            found.append(
                f"Only {len(finished):,} of {len(runs):,} runs have finished ({states}). The others are left "
                "out of final results and tests; curves include runs under way, as far as they have come."
                if finished
                else f"No run has finished yet ({states}). Curves show runs under way, as far as they have come."
            )
        if any(
            len({run.generation for run in one.runs if run.finished}) > 1 for one in self.design.conditions
        ):
            found.append("Some runs were extended alone, so replications of one condition differ in length.")
        spent = [run.episodes for run in finished]
        if len(self.design.conditions) > 1 and spent and max(spent) > _UNEQUAL_COST * min(spent):
            found.append(
                f"Runs spent from {min(spent):,} to {max(spent):,} episodes on evolution, so these "
                "comparisons are not at equal cost. An episode budget that pays for many generations of each "
                "would level them."
            )
        if len({run.config["world"]["kind"] for run in runs}) > 1:
            found.append("These runs are from different worlds, whose scores count different things.")
        return found

    def caption(self, name: str) -> str:
        return _CAPTIONS[name].format(measure=self.measure.title.lower())

    def stem(self, name: str) -> str:
        recoloured = name in self.figures and self.along not in (self._subject, ALONG_BASELINES)
        along = self.along if name == "comparisons" or recoloured else ""
        clock = self._clock_words() if name in ("curves", "replications") else []
        return file_stem(name, "" if name == "runs" else self.measure.name, along, *clock)

    def _table(self, name: str) -> Table:
        if name == "runs":
            return result_tables.runs_table(self.design, list(self.measures.values()))
        if name == "comparisons":
            return result_tables.comparisons_table(self.comparisons, self.measure)
        make = {
            "curves": curve_tables.curves_table,
            "replications": curve_tables.replications_table,
            "milestones": curve_tables.milestones_table,
            "final": result_tables.final_table,
            "summary": result_tables.summary_table,
        }
        return make[name](self.design, self.measure)

    def _draw(self, name: str, table: Table, width: float) -> "Figure":
        from simulation.analysis.figures.plotting import note_unfinished

        figure, runs = self._plot(name, table, width), self.design.runs
        note_unfinished(figure, sum(run.finished for run in runs), len(runs))
        return figure

    def _plot(self, name: str, table: Table, width: float) -> "Figure":
        from simulation.analysis.figures import comparisons as comparison_figures
        from simulation.analysis.figures import curves as curve_figures
        from simulation.analysis.figures import plotting
        from simulation.analysis.figures import results as result_figures

        if name == "comparisons":
            return comparison_figures.draw_comparisons(table, self.measure, width)
        coloured = self.design.axis(self.along) or self.design.axis(self._subject)
        layout = plotting.Layout.of(self.design.axes, coloured)
        if name == "final":
            return result_figures.draw_final(table, layout, self.measure, width)
        draw = curve_figures.draw_curves if name == "curves" else curve_figures.draw_replications
        return draw(table, layout, self.measure, curve_figures.Clock(CLOCKS[self.against], self.log), width)


class RunReport(BaseReport):
    """The history of one run, whose config is given as a table."""

    tables = figures = ("history",)

    def __init__(
        self, history: History, config: Mapping[str, Any], *, against: str = "generations", log: bool = False
    ) -> None:
        super().__init__(against, log)
        self.history, self.score = history, score_of({config["world"]["kind"]})

    def caption(self, name: str) -> str:
        return _CAPTIONS[name]

    def stem(self, name: str) -> str:
        return file_stem(name, *self._clock_words())

    def _table(self, name: str) -> Table:
        return curve_tables.history_table(self.history)

    def _draw(self, name: str, table: Table, width: float) -> "Figure":
        from simulation.analysis.figures.curves import Clock, draw_history

        return draw_history(table, self.score, Clock(CLOCKS[self.against], self.log), width)


def fair_clock(config: Mapping[str, Any]) -> str:
    """What curves run against unless the reader says otherwise: whatever the config's runs have in common."""
    return "episodes" if config["episode_budget"] else "generations"


def file_stem(*parts: str) -> str:
    """Words of any origin as a name that every file system takes."""
    return "-".join(re.findall(r"[a-z0-9_]+", " ".join(parts).lower()))


def _chosen(what: str, value: str, options: Collection[str]) -> str:
    if value not in options:
        raise UnknownChoice(f"{what} must be one of {', '.join(options)}, not {value[:60]!r}.")
    return value
