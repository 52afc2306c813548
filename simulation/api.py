"""From a config to results, for scripts and notebooks."""

from collections.abc import Iterator
from contextlib import ExitStack, nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from simulation.analysis.figures.rendering import FIGURE_FORMATS
from simulation.analysis.report import Report
from simulation.analysis.table import counted
from simulation.config.model import Config
from simulation.config_files import new_config
from simulation.evolution.history import figure_rows
from simulation.storage.episodes import with_episodes
from simulation.storage.errors import StorageError, refusing
from simulation.storage.folder import holds_study
from simulation.storage.reading import open_experiment
from simulation.storage.runs import StoredRun
from simulation.storage.saving import save
from simulation.study import run_study
from simulation.study.progress import progress_bar
from simulation.teams.team import Team

Records = list[dict[str, Any]]


def configure(base: Config | str | Path | None = None, /, **settings: Any) -> Config:
    """A config: the defaults, or a preset, TOML file or other config, with `settings` changed.

    `world` and `method` take a dict of the settings to change. `method` also takes the settings of a method
    of your own. Whatever cannot run raises ConfigError.
    """
    return new_config(base, settings)


def evolve(
    config: Config | str | Path,
    *,
    threads: int | None = None,
    out: str | Path | None = None,
    progress: bool = True,
) -> "Results":
    """Finish every run of a config, on all cores by default. A folder `out` keeps them, and resumes them."""
    folder = None if out is None else Path(out)
    config = new_config(config, is_stored=lambda config: holds_study(folder, config))
    if threads is not None and threads < 1:
        raise ValueError(f"threads must be at least 1, not {threads}.")
    with progress_bar() if progress else nullcontext() as show:
        runs = run_study(config, threads=threads, folder=folder, on_progress=show)
    return Results(config, [run.stored() for run in runs], source=folder)


def load(path: str | Path) -> "Results":
    """What an output folder or a bundle holds, finished or not. It evolves nothing, and changes nothing."""
    with open_experiment(Path(path)) as stored:
        runs = [stored.run(number, episodes=False) for number in stored.plans]
    return Results(stored.config, runs, stored.notes, Path(path))


class Results:
    """The runs of a `config`. Tables are lists of dicts, one for each row, as `pandas.DataFrame` takes them."""

    def __init__(
        self, config: Config, runs: list[StoredRun], notes: str = "", source: Path | None = None
    ) -> None:
        """Recorded episodes are most of an experiment's size, so they stay in its `source` until it is saved."""
        self.config, self.notes = config, notes
        self._runs, self._source = runs, source and source.resolve()

    def __len__(self) -> int:
        return len(self._runs)

    def __repr__(self) -> str:
        finished = sum(run.record.finished for run in self._runs)
        unfinished = f", {finished:,} finished" if finished < len(self) else ""
        return f"<Results of {self.config.name!r}: {counted(len(self), 'run')}{unfinished}>"

    def runs(self) -> Records:
        """A row for each run: its condition, replication, state, score, capture rate and other measures."""
        return self.report().table("runs").records()

    def history(self) -> Records:
        """A row for each generation of each run. A champion that was not tested has NaN as fresh figures."""
        rows = []
        for index, run in enumerate(self._runs):
            axes = run.record.axes
            labels = {"run": index, "condition": run.record.condition, **axes}
            labels["replication"] = run.record.replication
            swept = {"episodes": axes["episodes"]} if "episodes" in axes else {}
            rows += [
                labels | row | {"episodes_spent": row["episodes"]} | swept for row in figure_rows(run.history)
            ]
        return rows

    def report(self, **choices: Any) -> Report:
        """The tables, figures and comparisons of the experiment page."""
        return Report([run.outcome() for run in self._runs], **choices)

    def team(self, run: int = 0, *, generation: int | None = None) -> Team:
        """A run's final team, or the champion of one of its generations. Both count from 0."""
        if not -len(self) <= run < len(self):
            raise IndexError(f"The runs are 0 to {len(self) - 1}, and there is no run {run}.")
        chosen = self._runs[run]
        if not (done := chosen.record.generation):
            raise ValueError(f"Run {run} has not begun, so it has no team.")
        if generation is None:
            if chosen.team is None:
                raise ValueError(
                    f"Run {run} is unfinished, so it has no final team. generation=-1 gives its latest champion."
                )
            return Team(chosen.config, chosen.team)
        if not -done <= generation < done:
            raise IndexError(f"The run has generations 0 to {done - 1}, not {generation}.")
        return Team(chosen.config, chosen.history["champion"][generation])

    def save(self, path: str | Path) -> None:
        """As a bundle (.zip), a page that works offline (.html), or else an output folder."""
        save(Path(path), self.config, self.notes, self._whole_runs(), FIGURE_FORMATS)

    def _whole_runs(self) -> Iterator[StoredRun]:
        """With the episodes of the source where it still has them, and otherwise with new recordings."""
        with ExitStack() as stack:
            source = None
            with suppress(StorageError):
                source = stack.enter_context(open_experiment(self._source)) if self._source else None
            for number, run in enumerate(self._runs, 1):
                with suppress(StorageError):
                    kept = source.run(number) if source and number in source.plans else run
                    run = replace(run, episodes=kept.episodes) if kept.record == run.record else run
                with refusing(f"Run {number - 1} cannot be saved"):
                    run = with_episodes(run)
                yield run
