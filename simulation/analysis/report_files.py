"""A study's whole report as files: what `evolve --out` leaves, and what the page's zip holds."""

from collections.abc import Iterable, Iterator, Sequence

from simulation.analysis.caveats import measure_caveats, study_caveats
from simulation.analysis.figures.rendering import FIGURE_FORMATS
from simulation.analysis.known_measures import objective_measures, unweighed_tallies
from simulation.analysis.outcomes import STAGE, RunOutcome
from simulation.analysis.report import ALONG_BASELINES, TABLE_FORMATS, BaseReport, Report, RunReport
from simulation.core.measures import SCORE, Measure
from simulation.evolution.history import History

NamedFile = tuple[str, bytes]

CAVEATS = "caveats.txt"
_TABLES, _MAIN_FIGURES = ("summary", "milestones"), ("curves", "replications", "final")


def study_files(
    runs: Sequence[RunOutcome], against: str, formats: Sequence[str] = FIGURE_FORMATS
) -> Iterator[NamedFile]:
    """Tables for every measure and axis, and the main figures in these formats, each with its CSV.

    A tally that no objective weighs gets only its summary.
    """
    overview, configs = Report(runs), [run.config for run in runs]
    aside = unweighed_tallies(configs)
    measures = [measure for measure in overview.measures.values() if measure not in aside]
    figures = _figures(measures, weighed=objective_measures(configs))
    caveats = study_caveats(overview.design)
    yield from table_files(overview, "runs")
    for measure in overview.measures.values():
        report = Report(runs, measure=measure.name, against=against)
        caveats += measure_caveats(report.design, measure)
        if measure in aside:
            yield from table_files(report, "summary")
            continue
        for name in report.tables:
            if name in _TABLES:
                yield from table_files(report, name)
            elif name in figures.get(measure, ()):
                yield from figure_files(report, name, formats)
        yield from _comparison_files(runs, measure, overview.alongs, formats)
    if caveats:
        yield CAVEATS, "".join(f"{caveat}\n" for caveat in caveats).encode()


def _figures(measures: Sequence[Measure], weighed: Sequence[Measure]) -> dict[Measure, Sequence[str]]:
    """All for the score, capture rate, fitness and the world's first own measure, and curves for what explains them."""
    explaining = [*weighed, STAGE]
    main = [*[measure for measure in measures if measure not in explaining][:3], *weighed[:1]]
    return {**dict.fromkeys(explaining, ("curves",)), **dict.fromkeys(main, _MAIN_FIGURES)}


def _comparison_files(
    runs: Sequence[RunOutcome], measure: Measure, alongs: Iterable[str], formats: Sequence[str]
) -> Iterator[NamedFile]:
    for along in alongs:
        compared = Report(runs, measure=measure.name, along=along)
        if compared.comparisons:
            yield from table_files(compared, "comparisons")
            if measure.name == SCORE.name and along != ALONG_BASELINES:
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
