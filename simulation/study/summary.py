"""A study's results as a terminal shows them. Names are printed as text, never as markup."""

from collections.abc import Iterator, Sequence

from rich import box
from rich.console import RenderableType
from rich.table import Table as RichTable
from rich.text import Text

from simulation.analysis.caveats import ended_early_note, measure_caveats
from simulation.analysis.comparisons import Comparison, compare_along
from simulation.analysis.design import BASELINES
from simulation.analysis.known_measures import measures_of, objective_measures, unweighed_tallies
from simulation.analysis.outcomes import STAGE, RunOutcome
from simulation.analysis.report import Report
from simulation.analysis.statistics import estimate
from simulation.analysis.table import MISSING, counted, format_number, format_share
from simulation.analysis.tasks import last_stage_of
from simulation.core.measures import FITNESS

_MOST_MEASURES = 5  # the rest are in the JSON and the tables
_MOST_SENTENCES = 6


def summary(name: str, runs: Sequence[RunOutcome]) -> Iterator[RenderableType]:
    yield Text(name, "bold")
    yield from _one_run(runs[0]) if len(runs) == 1 else _many_runs(runs)


def _one_run(run: RunOutcome) -> Iterator[RenderableType]:
    facts = RichTable.grid(padding=(0, 2))
    facts.add_column()
    facts.add_column(overflow="fold")
    left_out = (STAGE, *unweighed_tallies([run.config]))
    measures = [measure for measure in measures_of([run]) if measure not in left_out]
    for measure in measures[: _MOST_MEASURES + len(objective_measures([run.config]))]:
        if (value := run.results.get(measure.name)) is not None:
            text, unit = (format_share, "") if measure.is_share else (format_number, measure.unit)
            baselines = [
                f"{title.lower()} {text(run.measures[key])}"
                for baseline, title in BASELINES.items()
                if (key := f"{baseline}_{measure.name}") in run.measures
            ]
            aside = f" {unit}".rstrip() + (f" ({', '.join(baselines)})" if baselines else "")
            facts.add_row(Text(measure.title), Text.assemble(text(value), (aside, "dim")))
    speed = f" at {run.robot_steps / run.seconds / 1e6:.0f} M robot-steps/s" if run.seconds else ""
    facts.add_row("Evolution", f"{counted(run.generation, 'generation')}, {counted(run.episodes, 'episode')}")
    if last_stage := last_stage_of(run.config):
        facts.add_row("Curriculum", f"stage {len(run.stage_starts)} of {last_stage}")
    facts.add_row("Time", f"{run.seconds:.1f} s{speed}")
    yield facts
    if run.ended_early:
        yield Text(ended_early_note(len(run.stage_starts), last_stage), "yellow")
    if run.digest:
        yield Text(f"Digest {run.digest}", "dim")


def _many_runs(runs: Sequence[RunOutcome]) -> Iterator[RenderableType]:
    report = Report(runs)
    yield Text("Means over the finished runs, on fresh episodes.", "dim")
    with_fitness = bool(objective_measures([run.config for run in runs]))
    yield _conditions(report, with_fitness)
    comparisons = [comparison for comparison in report.comparisons if min(comparison.sizes) > 1]
    if len(comparisons) > _MOST_SENTENCES:
        comparisons = _overall(report)
    yield from (Text(comparison.sentence(report.measure)) for comparison in comparisons[:_MOST_SENTENCES])
    if (more := len(comparisons) - _MOST_SENTENCES) > 0:
        yield Text(f"The tables that --out writes have {more:,} more.", "dim")
    caveats = report.caveats + (measure_caveats(report.design, FITNESS) if with_fitness else [])
    yield from (Text(caveat, "yellow") for caveat in caveats)


def _overall(report: Report) -> list[Comparison]:
    """Each axis averaged over the others, the shortest axis first."""
    design = report.design
    found = (each for axis in reversed(design.axes) for each in compare_along(design, "score", axis))
    return [comparison for comparison in found if comparison.overall and min(comparison.sizes) > 1]


def _conditions(report: Report, with_fitness: bool) -> RichTable:
    """Fewer columns than the exported summary, to fit a terminal."""
    table = RichTable(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    table.add_column("Condition", overflow="fold")
    for title in ("Runs", "Score", "95% interval", "Captures", *([FITNESS.title] if with_fitness else [])):
        table.add_column(title, justify="right", no_wrap=True)
    for condition in report.design.conditions:
        score, captures, fitness = (
            estimate([*condition.values(name).values()]) for name in ("score", "capture_rate", "fitness")
        )
        table.add_row(
            Text(report.design.name(condition) or "all runs"),
            str(score.n),
            format_number(score.mean) if score.n else MISSING,
            f"{format_number(score.low)} to {format_number(score.high)}" if score.n > 1 else MISSING,
            f"{captures.mean:.0%}" if score.n else MISSING,
            *([format_number(fitness.mean) if fitness.n else MISSING] if with_fitness else []),
        )
    return table
