"""A study's tables and figures for one measure and axis: what pages, downloads and Python all use."""

import re
from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from simulation.analysis.caveats import measure_caveats, study_caveats, unlike_in
from simulation.analysis.comparisons import Comparison, compare_along, compare_with_baselines
from simulation.analysis.design import Design
from simulation.analysis.figures.rendering import FIGURE_FORMATS, PAGE_WIDTH_INCHES, paper_style, render
from simulation.analysis.known_measures import measures_of, objective_measures, score_of, tallies_of
from simulation.analysis.outcomes import STAGE, RunOutcome
from simulation.analysis.table import Table
from simulation.analysis.tables import curves as curve_tables
from simulation.analysis.tables import results as result_tables
from simulation.analysis.tasks import last_stage_of
from simulation.core.measures import CAPTURE_RATE, SCORE
from simulation.evolution.history import History

if TYPE_CHECKING:
    from matplotlib.figure import Figure

TABLE_FORMATS = ("csv", "tex")
ALONG_BASELINES = "baselines"
CLOCKS = {"generations": curve_tables.GENERATION, "episodes": curve_tables.EPISODES}
OVER_TIME = ("curves", "replications", "milestones")  # the outputs that need the runs' learning curves
_CAPTIONS = {
    "curves": "{over_time}: the mean over runs, with its 95% interval. The last point is the final team.",
    "replications": "{over_time} in each run (thin), and the mean (bold).",
    "milestones": "{over_time}, by generation.",
    "final": "{final}: each run (dots), and each condition's mean with its 95% interval.",
    "summary": "{final}, over the finished runs of each condition, and "
    "the episodes that one run spent on evolution.",
    "comparisons": "Differences in {measure}, by two-sided t-tests over runs. Holm's correction covers all "
    "the tests shown together; each 95% interval stands alone.",
    "runs": "Every run, with its results on fresh episodes.",
    "history": "Each generation's training figures, and the champion's on fresh episodes.",
}
# The axes that a study is most likely to be about.
_LIKELY_SUBJECTS = ("experiment", "condition", "method.kind")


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
        with_curves = (SCORE, CAPTURE_RATE, STAGE, *tallies_of([run.config for run in runs]))
        over_time = ["curves", "replications"] if any(one.name == measure for one in with_curves) else []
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
        return [*study_caveats(self.design), *measure_caveats(self.design, self.measure)]

    def caption(self, name: str) -> str:
        measure = self.measure.title.lower()
        over_time, final = (
            f"The {team}'s {measure} on fresh episodes" for team in ("champion", "final team")
        )
        if self.measure == STAGE:
            over_time, final = "The curriculum's stage", "The curriculum's stage at the end"
        caption = _CAPTIONS[name].format(measure=measure, over_time=over_time, final=final)
        if self._unlike and name != "runs":
            return f"{caption} The {self._unlike} differ, so not all values compare."
        return caption

    @cached_property
    def _unlike(self) -> str:
        return unlike_in(self.design, self.measure)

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
        from simulation.analysis.figures.plotting import note_limits

        figure, runs = self._plot(name, table, width), self.design.runs
        note_limits(figure, sum(run.finished for run in runs), len(runs), self._unlike)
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
    """The history of one run, whose config is given as a table.

    Its figure leads with `measure`, and always has the score, the capture rate and an objective's fitness.
    """

    tables = figures = ("history",)

    def __init__(
        self,
        history: History,
        config: Mapping[str, Any],
        *,
        measure: str | None = None,
        against: str = "generations",
        log: bool = False,
    ) -> None:
        super().__init__(against, log)
        self.history, self._last_stage = history, last_stage_of(config)
        always = [*objective_measures([config])[:1], score_of([config]), CAPTURE_RATE]
        known = {one.name: one for one in (*always, *tallies_of([config]))}
        first = known[_chosen("measure", measure or always[0].name, known)]
        self._plotted = list(dict.fromkeys([first, *always]))
        self._chosen_name = "" if first == always[0] else first.name

    def caption(self, name: str) -> str:
        return _CAPTIONS[name]

    def stem(self, name: str) -> str:
        return file_stem(name, self._chosen_name, *self._clock_words())

    def _table(self, name: str) -> Table:
        return curve_tables.history_table(self.history)

    def _draw(self, name: str, table: Table, width: float) -> "Figure":
        from simulation.analysis.figures.curves import Clock
        from simulation.analysis.figures.history import draw_history

        return draw_history(
            table, self._plotted, self._last_stage, Clock(CLOCKS[self.against], self.log), width
        )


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
