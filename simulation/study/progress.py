"""A study's progress on standard error: a bar in a terminal or notebook, and occasional lines in a log."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress as bars
from rich.console import Console

from simulation.analysis.table import format_number
from simulation.study import Progress

_LOG_EVERY_SECONDS = 30


@contextmanager
def progress_bar() -> Iterator[Callable[[Progress], None]]:
    """Gives the function to pass as a study's `on_progress`."""
    console = Console(stderr=True, markup=False, highlight=False)
    if not (console.is_terminal or console.is_jupyter):
        yield _log_lines(console)
        return
    columns = (
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TextColumn("{task.description}", markup=False),
        bars.TimeElapsedColumn(),
        "left",
        bars.TimeRemainingColumn(),
    )
    bar = bars.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, refresh_per_second=4
    )
    task = bar.add_task("starting", total=None)

    def show(progress: Progress) -> None:
        # Work from before a resume must not count towards the speed, and `reset` takes no sample.
        change = bar.update if progress.latest else bar.reset
        change(task, total=progress.total_episodes, completed=progress.episodes, description=_words(progress))

    with bar:
        yield show


def _log_lines(console: Console) -> Callable[[Progress], None]:
    due = time.monotonic() + _LOG_EVERY_SECONDS

    def show(progress: Progress) -> None:
        nonlocal due
        if time.monotonic() >= due:
            due = time.monotonic() + _LOG_EVERY_SECONDS
            console.print(f"{progress.episodes / progress.total_episodes:4.0%} {_words(progress)}")

    return show


def _words(progress: Progress) -> str:
    if progress.compiling:
        return "compiling the simulator"
    if (run := progress.latest) is None:
        return "starting"
    if progress.runs > 1:
        return f"{progress.finished_runs:,} of {progress.runs:,} runs"
    config, newest = run.plan.config, run.slices[-1][-1]
    words = [f"generation {run.generation:,}"]
    if last_stage := config.curriculum.last_stage:
        words.append(f"stage {newest['stage']}/{last_stage}")
    if config.objective.is_score:
        words.append(f"training best {newest['best']:.0f}")
    else:
        words.append(f"best fitness {format_number(newest['best_fitness'])}")
    return ", ".join(words)
