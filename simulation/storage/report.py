"""A folder's tables and figures. They never outlive the runs that they show."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from pathlib import Path

from simulation.analysis.figures.rendering import FIGURE_FORMATS
from simulation.analysis.known_measures import measures_of
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.report import TABLE_FORMATS, Report, RunReport, fair_clock
from simulation.analysis.report_files import CAVEATS, NamedFile, single_run_files, study_files
from simulation.config.model import Config
from simulation.evolution.history import History


def report_files(
    config: Config, outcomes: Sequence[RunOutcome], first_history: History, figure_formats: Sequence[str]
) -> Iterator[NamedFile]:
    """The tables and figures that the web app offers for the same runs."""
    if len(outcomes) == 1:
        return single_run_files(outcomes[0], first_history, figure_formats)
    return study_files(outcomes, fair_clock(config.table()), figure_formats)


def written_report(folder: Path, outcomes: Sequence[RunOutcome]) -> list[Path]:
    """The files there that report on these runs. Each comes with a CSV; a user's own files are not among them."""
    outputs = {*Report(outcomes).tables, *RunReport.tables}
    measures = {measure.name for measure in measures_of(outcomes)}
    found = [folder / CAVEATS]
    for kind, formats in (("tables", TABLE_FORMATS), ("figures", (*FIGURE_FORMATS, "csv"))):
        for table in (folder / kind).glob("*.csv"):
            if _is_named_for(table.stem, outputs, measures):
                found += [table.with_suffix(f".{ending}") for ending in formats]
    return [path for path in found if path.is_file()]


def outdated(written: Sequence[Path], folder: Path, files: Mapping[str, bytes]) -> list[Path]:
    """What new files leave no room for. A figure in another format stays only if its numbers are the same."""

    def is_current(table: Path) -> bool:
        return table.is_file() and table.read_bytes() == files.get(table.relative_to(folder).as_posix())

    return [path for path in written if not is_current(path.with_suffix(".csv"))]


def _is_named_for(stem: str, outputs: Collection[str], measures: Collection[str]) -> bool:
    output, *choices = stem.split("-")
    return output in outputs and (not choices or choices[0] in measures)
