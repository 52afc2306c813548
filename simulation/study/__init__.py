"""A config's runs, brought to their end and kept in a folder on the way."""

import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from loky import cpu_count

from simulation.analysis.outcomes import RunOutcome
from simulation.config.model import Config
from simulation.config.sweep import PlannedRun, expand
from simulation.storage.folder import Folder, open_folder
from simulation.study.runs import StudyRun
from simulation.study.scheduling import WillCompile, evolve_all
from simulation.study.shards import Shard

_SAVE_EVERY_SECONDS = 1.0
_MOST_TIME_SAVING = 0.02  # as a share of all time: a long history is saved less often


class Progress(NamedTuple):
    finished_runs: int
    runs: int
    episodes: int  # played so far, by all runs
    total_episodes: int
    latest: StudyRun | None  # the run that has just advanced
    compiling: bool = False  # whether a run is about to wait for its kernel


class Study:
    def __init__(
        self, runs: Iterable[StudyRun], folder: Folder | None = None, shard: Shard | None = None
    ) -> None:
        self.runs, self.folder = list(runs), folder
        numbers = shard.runs(folder.config) if shard and folder else range(1, len(self.runs) + 1)
        self._own = [number - 1 for number in numbers]
        self._unsaved: set[int] = set()

    @classmethod
    @contextmanager
    def open(cls, config: Config, path: Path | None = None, shard: Shard | None = None) -> Iterator["Study"]:
        """With a folder, it holds that and starts from what is there. Raises StorageError if it cannot."""
        if path is None:
            yield cls(map(StudyRun, expand(config)))
            return
        with open_folder(Path(path), config) as folder:
            yield cls(map(StudyRun.resumed, folder.runs.values()), folder, shard)

    def outcomes(self) -> list[RunOutcome]:
        """A shard leaves out the runs of other shards, unless its folder happens to hold them."""
        own = set(self._own)
        return [run.outcome() for index, run in enumerate(self.runs) if index in own or run.generation]

    def evolve(
        self,
        threads: int | None = None,
        on_progress: Callable[[Progress], None] | None = None,
        *,
        keep_going: bool = False,
    ) -> None:
        """Finish every run, by default on all cores. With `keep_going`, a run that raises fails alone."""
        report = on_progress or (lambda progress: None)
        own = {index: self.runs[index] for index in self._own}
        unfinished = {index: run for index, run in own.items() if run.result is None}
        progress = Progress(
            finished_runs=len(own) - len(unfinished),
            runs=len(own),
            episodes=sum(run.episodes for run in own.values()),
            total_episodes=sum(run.plan.config.total_episodes for run in own.values()),
            latest=None,
        )
        report(progress)
        next_save = 0.0
        try:
            with closing(evolve_all(unfinished, threads or cpu_count())) as events:
                for index, event in events:
                    if isinstance(event, WillCompile):
                        report(progress._replace(compiling=True))
                        continue
                    before = self.runs[index]
                    self._unsaved.add(index)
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
                self.folder.write_results(self.outcomes())

    def _save(self) -> None:
        if self.folder is None:
            return
        for index in sorted(self._unsaved):
            self.folder.save(index + 1, self.runs[index].stored())
            self._unsaved.remove(index)


def run_study(
    config: Config,
    *,
    threads: int | None = None,
    folder: Path | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> list[StudyRun]:
    """Every run of a config, finished. A folder gets their checkpoints and results, and keeps its report true."""
    with Study.open(config, folder) as study:
        study.evolve(threads, on_progress)
        if study.folder and study.folder.owed_figure_formats is not None:
            study.folder.write_report(study.folder.owed_figure_formats)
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
