"""Opens a folder or a bundle of any format, and never changes it."""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Annotated, Any

from pydantic import BaseModel, Field

from simulation.config.plugins import Missing
from simulation.config.sweep import expand, run_title
from simulation.core.run_record import Count, Text
from simulation.storage import layout
from simulation.storage.archive import Archive
from simulation.storage.checks import check_contents, check_figures, check_origin
from simulation.storage.configs import parse_stored
from simulation.storage.episodes import with_episodes
from simulation.storage.errors import StorageError, explaining_faults, refusing
from simulation.storage.files import Files, FolderFiles
from simulation.storage.format_1 import RunArrays
from simulation.storage.limits import MAX_NOTES_CHARACTERS
from simulation.storage.run_files import read_run
from simulation.storage.runs import StoredRun

_RUN_FOLDER = re.compile(rf"([1-9]\d{{0,8}})(?:{re.escape(layout.REPLACED)})?")


class _Versioned(BaseModel, strict=True):
    format: int


class _StudyFile(_Versioned):
    engine_version: Count
    config: dict[str, Any]


class _ExperimentFile(BaseModel, strict=True):
    notes: Annotated[Text, Field(max_length=MAX_NOTES_CHARACTERS)] = ""
    config: dict[str, Any] = {}


class StoredExperiment:
    """Runs are read when asked for, as a study's may not fit in memory together. Raises StorageError."""

    def __init__(self, files: Files) -> None:
        self.files, self.title = files, files.title
        if not is_experiment(files):
            raise StorageError(f"{self.title} is not a bundle or an output folder: it has no {layout.STUDY}.")
        study, described = self._study(), self._described()
        with self._reading(layout.STUDY if study else layout.EXPERIMENT):
            self.config = parse_stored((study or described).config)
            # The config says which runs there are, so none can be repeated or relabelled.
            self.plans = dict(enumerate(expand(self.config), 1))
        self.notes = described.notes
        self.engine_version = study.engine_version if study else None
        self.format_1_runs = None
        if study and study.format == 1:
            self.format_1_runs = RunArrays(files, list(self.plans.values()), study.engine_version)
        if foreign := set(self.held()) - self.plans.keys():
            raise StorageError(f"{self.title} holds runs/{min(foreign)}, which is no run of its config.")

    def held(self) -> list[int]:
        """The numbers of the runs of which it has anything."""
        if self.format_1_runs:
            return sorted(self.format_1_runs.names)
        return sorted({int(match[1]) for match in map(_RUN_FOLDER.fullmatch, self.files.in_runs()) if match})

    def run(self, number: int, *, episodes: bool = True) -> StoredRun:
        """Its figures are checked. A run of which a folder has nothing has not begun."""
        try:
            return self._run(number, episodes)
        except StorageError:  # `evolve` may have replaced the run between two of its files
            return self._run(number, episodes)

    def checked_run(self, number: int, *, origin: bool = False) -> StoredRun:
        """A run that is fit for kernels and pages. `origin` evolves the start of a format 1 file, to compare."""
        run = self.run(number)
        with self._judging(number):
            check_contents(run)
            if origin and self.format_1_runs:
                check_origin(run)
        return run

    def whole_run(self, number: int) -> StoredRun:
        """A checked run, with its episodes recorded if it had none."""
        with self._judging(number):
            return with_episodes(self.checked_run(number))

    def name_of(self, number: int) -> str:
        """The run's file or folder, and its place in the experiment."""
        plan, files = self.plans[number], self.format_1_runs.names if self.format_1_runs else {}
        return (
            f"{files.get(number, layout.run_folder(number))} ({run_title(plan.condition, plan.replication)})"
        )

    def _run(self, number: int, episodes: bool) -> StoredRun:
        plan = self.plans[number]
        with self._judging(number):
            if self.format_1_runs:
                held = number in self.format_1_runs.names
                run = self.format_1_runs.read(number, plan) if held else StoredRun.not_begun(plan)
            else:
                folder = self._folder_of(number)
                exact = not (plan.config.missing or isinstance(self.config.world, Missing))
                run = (
                    read_run(self.files, folder, plan, episodes, exact)
                    if folder
                    else StoredRun.not_begun(plan)
                )
            check_figures(run)
        return run

    def _folder_of(self, number: int) -> str | None:
        folder = layout.run_folder(number)
        for candidate in (folder, folder + layout.REPLACED):
            if f"{candidate}/{layout.RECORD}" in self.files:
                return candidate
        lacks_only_its_record = self.files.sealed or f"{folder}/{layout.HISTORY}" in self.files
        return folder if lacks_only_its_record else None

    def _study(self) -> _StudyFile | None:
        if layout.STUDY not in self.files:
            return None
        with self._reading(layout.STUDY):
            text = self.files.read(layout.STUDY)
            self.files.check_format(_Versioned.model_validate_json(text).format)
            return _StudyFile.model_validate_json(text)

    def _described(self) -> _ExperimentFile:
        if layout.EXPERIMENT not in self.files:
            return _ExperimentFile()
        with self._reading(layout.EXPERIMENT):
            described = _ExperimentFile.model_validate_json(self.files.read(layout.EXPERIMENT))
            if not described.config:
                raise ValueError("it has no config")
            return described

    def _reading(self, name: str) -> AbstractContextManager[None]:
        return refusing(f"{self.title} has a file that cannot be read, {name}")

    def _judging(self, number: int) -> AbstractContextManager[None]:
        advice = "Delete it to evolve that run again." if isinstance(self.files, FolderFiles) else ""
        return refusing(f"{self.title} has a run that is not valid, {self.name_of(number)}", advice)


def is_experiment(files: Files) -> bool:
    return layout.STUDY in files or layout.EXPERIMENT in files


@contextmanager
def open_experiment(path: Path) -> Iterator[StoredExperiment]:
    """An output folder, a bundle, or a zip of a folder."""
    with explaining_faults(path, "read"):
        file = None if path.is_dir() else path.open("rb")
    if file is None:
        yield StoredExperiment(FolderFiles(path))
        return
    with file:
        yield StoredExperiment(Archive(file, str(path)))
