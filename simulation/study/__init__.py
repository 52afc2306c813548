"""A config's runs, brought to their end and kept in a folder on the way."""

import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from loky import cpu_count

from simulation.analysis.outcomes import RunOutcome
from simulation.config.model import Config
from simulation.config.sweep import PlannedRun, expand
from simulation.study.folder import Folder
from simulation.study.runs import StudyRun
from simulation.study.scheduling import evolve_all

_SAVE_EVERY_SECONDS = 1.0
_MOST_TIME_SAVING = 0.02  # as a share of all time: a long history is saved less often


class Progress(NamedTuple):
    finished_runs: int
    runs: int
    episodes: int  # played so far, by all runs
    total_episodes: int
    latest: StudyRun | None  # the run that has just advanced


class Study:
    def __init__(self, runs: Iterable[StudyRun], folder: Folder | None = None) -> None:
        self.runs, self.folder = list(runs), folder

    @classmethod
    def open(cls, config: Config, path: Path | None = None) -> "Study":
        """With a folder, it starts from what that holds. Raises FolderError if that is another study."""
        if path is None:
            return cls(map(StudyRun, expand(config)))
        folder = Folder(path, config)
        return cls(folder.open(), folder)

    @property
    def state(self) -> str:
        states = {run.state for run in self.runs}
        return next(state for state in ("paused", "failed", "finished") if state in states)

    def outcomes(self) -> list[RunOutcome]:
        return [run.outcome() for run in self.runs]

    def evolve(
        self,
        threads: int | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        *,
        keep_going: bool = False,
    ) -> None:
        """Finish every run, by default on all cores. With `keep_going`, a run that raises fails alone."""
        report = on_progress or (lambda progress: None)
        unfinished = {index: run for index, run in enumerate(self.runs) if run.result is None}
        progress = Progress(
            finished_runs=len(self.runs) - len(unfinished),
            runs=len(self.runs),
            episodes=sum(run.episodes for run in self.runs),
            total_episodes=sum(run.plan.config.total_episodes for run in self.runs),
            latest=None,
        )
        report(progress)
        next_save = 0.0
        try:
            with closing(evolve_all(unfinished, threads or cpu_count())) as events:
                for index, event in events:
                    before = self.runs[index]
                    if isinstance(event, Exception):
                        if not keep_going:
                            raise event
                        self.runs[index] = replace(before, error=str(event).partition("\n")[0] or repr(event))
                        continue
                    run = self.runs[index] = before.after(event)
                    if (started := time.monotonic()) >= next_save:
                        self._save()
                        took = time.monotonic() - started
                        next_save = started + max(_SAVE_EVERY_SECONDS, took / _MOST_TIME_SAVING)
                    progress = progress._replace(
                        finished_runs=progress.finished_runs + (run.result is not None),
                        episodes=progress.episodes + run.episodes - before.episodes,
                        latest=run,
                    )
                    report(progress)
        finally:
            self._save()
            if self.folder:
                self.folder.write_results(self.state, self.outcomes())

    def _save(self) -> None:
        if self.folder:
            self.folder.save(self.runs)


def run_study(
    config: Config,
    *,
    threads: int | None = None,
    folder: Path | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> list[StudyRun]:
    """Every run of a config, finished. A folder gets their checkpoints and results."""
    study = Study.open(config, folder)
    study.evolve(threads, on_progress)
    return study.runs


def run_plans(
    plans: Iterable[PlannedRun],
    *,
    threads: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> list[StudyRun]:
    """Any runs, finished, in the order given."""
    study = Study(map(StudyRun, plans))
    study.evolve(threads, on_progress)
    return study.runs
