"""A study's results as a terminal shows them. Names are printed as text, never as markup."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from simulation.analysis.design import BASELINES
from simulation.analysis.known_measures import measures_of
from simulation.analysis.report import Report
from simulation.analysis.tables import Table, format_number
from simulation.outcomes import RunOutcome

_MOST_SENTENCES = 6


def summary(name: str, runs: Sequence[RunOutcome]) -> Iterator[RenderableType]:
    yield Text(name, "bold")
    yield from _one_run(runs[0]) if len(runs) == 1 else _many_runs(runs)


def _one_run(run: RunOutcome) -> Iterator[RenderableType]:
    facts = RichTable.grid(padding=(0, 2))
    facts.add_column()
    facts.add_column(overflow="fold")
    for measure in measures_of([run]):
        if (value := run.results[measure.name]) is not None:
            baselines = [
                f"{title.lower()} {format_number(run.measures[key])}"
                for baseline, title in BASELINES.items()
                if (key := f"{baseline}_{measure.name}") in run.measures
            ]
            aside = f" {measure.unit}".rstrip() + (f" ({', '.join(baselines)})" if baselines else "")
            facts.add_row(measure.title, Text.assemble(format_number(value), (aside, "dim")))
    speed = f", {run.robot_steps / run.seconds / 1e6:.1f} M robot-steps/s" if run.seconds else ""
    facts.add_row(
        "Evolution", f"{run.generation:,} generations, {run.episodes:,} episodes, {run.seconds:.1f} s{speed}"
    )
    yield facts
    if run.digest:
        yield Text(f"Digest {run.digest}", "dim")


def _many_runs(runs: Sequence[RunOutcome]) -> Iterator[RenderableType]:
    report = Report(runs)
    table = report.table("summary")
    yield Text(table.caption, "dim")
    yield _printed(table)
    comparisons = [comparison for comparison in report.comparisons if min(comparison.sizes) > 1]
    if len(comparisons) > _MOST_SENTENCES:
        comparisons = [comparison for comparison in comparisons if comparison.overall]
    yield from (Text(comparison.sentence(report.measure)) for comparison in comparisons[:_MOST_SENTENCES])
    yield from (Text(caveat, "yellow") for caveat in report.caveats)


def _printed(table: Table) -> RichTable:
    printed = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for column in table.brief_columns:
        printed.add_column(Text(column.title), justify="right" if column.numeric else "left", overflow="fold")
    for row in table.cells():
        printed.add_row(*map(Text, row))
    return printed
