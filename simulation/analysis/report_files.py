"""A study's whole report as files: what `evolve --out` leaves, and what the page's zip holds."""

from collections.abc import Iterator, Sequence

from simulation.analysis.figures.rendering import FIGURE_FORMATS
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.report import ALONG_BASELINES, TABLE_FORMATS, BaseReport, Report, RunReport
from simulation.evolution.history import History

NamedFile = tuple[str, bytes]

CAVEATS = "caveats.txt"

# Score, capture rate and the world's first own measure. The others are in the tables.
_MEASURES_WITH_FIGURES = 3


def study_files(
    runs: Sequence[RunOutcome], against: str, formats: Sequence[str] = FIGURE_FORMATS
) -> Iterator[NamedFile]:
    """Tables for every measure and axis, and the main figures in these formats, each with its CSV."""
    overview = Report(runs)
    yield from table_files(overview, "runs")
    if overview.caveats:
        yield CAVEATS, "".join(f"{caveat}\n" for caveat in overview.caveats).encode()
    for place, measure in enumerate(overview.measures):
        report = Report(runs, measure=measure, against=against)
        for name in report.tables:
            if name in ("summary", "milestones"):
                yield from table_files(report, name)
            elif name not in ("comparisons", "runs") and place < _MEASURES_WITH_FIGURES:
                yield from figure_files(report, name, formats)
        for along in report.alongs:
            compared = Report(runs, measure=measure, along=along)
            if compared.comparisons:
                yield from table_files(compared, "comparisons")
                if place == 0 and along != ALONG_BASELINES:
                    yield from figure_files(compared, "comparisons", formats)


def single_run_files(
    run: RunOutcome, history: History, formats: Sequence[str] = FIGURE_FORMATS
) -> Iterator[NamedFile]:
    yield from table_files(Report([run]), "runs")
    yield from figure_files(RunReport(history, run.config), "history", formats)


def table_files(report: BaseReport, name: str) -> Iterator[NamedFile]:
    for file_format in TABLE_FORMATS:
        yield f"tables/{report.stem(name)}.{file_format}", report.file(name, file_format)


def figure_files(report: BaseReport, name: str, formats: Sequence[str]) -> Iterator[NamedFile]:
    for file_format in (*formats, "csv"):
        yield f"figures/{report.stem(name)}.{file_format}", report.file(name, file_format)
