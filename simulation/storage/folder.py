"""An output folder that is being written. One process holds it at a time, and a crash leaves every run whole."""

import itertools
import shutil
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from filelock import FileLock, Timeout

from simulation.analysis.figures.rendering import FIGURE_FORMATS
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.report_files import CAVEATS, NamedFile
from simulation.config.model import Config
from simulation.config.sweep import expand
from simulation.config_files import to_toml
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.history import empty
from simulation.storage import config_copy, layout
from simulation.storage.archive import has_manifest
from simulation.storage.configs import study_difference
from simulation.storage.episodes import with_episodes
from simulation.storage.errors import StorageError, explaining_faults, refusing
from simulation.storage.files import DRAFT, FolderFiles, durable, replacing
from simulation.storage.reading import StoredExperiment, is_experiment
from simulation.storage.report import outdated, report_files, written_report
from simulation.storage.run_files import run_files
from simulation.storage.runs import StoredRun
from simulation.storage.writing import description_files, history_csv, results_file

_LOCK = ".lock"
_OWN_NAMES = ("runs", "tables", "figures", layout.RESULTS, CAVEATS)


class Folder:
    """Get one from `open_folder`. `runs` is what it holds, by number, without the episodes."""

    def __init__(self, path: Path, config: Config) -> None:
        """Reads, and changes nothing. Raises StorageError unless the folder suits the config."""
        self.path, self.config = path, config
        self.plans = dict(enumerate(expand(config), 1))
        self._tables = dict(enumerate(layout.history_tables(list(self.plans.values())), 1))
        self._stored = self._existing()
        self._found = {number: self._read(number) for number in self._stored.plans} if self._stored else {}
        self.runs = {number: self._continued(number) for number in self.plans}
        self._report: list[Path] = []  # as it was found, until a run changes
        # Those of a report that a change has made out of date. None while no report is owed.
        self.owed_figure_formats: list[str] | None = None

    def outcomes(self) -> list[RunOutcome]:
        return [run.outcome() for run in self.runs.values()]

    def save(self, number: int, run: StoredRun) -> None:
        """Replace one run. A finished one gets its episodes, if it has none."""
        self._withdraw_results()
        self._write_run(number, run)
        self.runs[number] = replace(run, episodes={})

    def write_results(self, outcomes: Sequence[RunOutcome]) -> None:
        self._write([results_file(outcomes)])

    def write_report(self, figure_formats: Sequence[str] = FIGURE_FORMATS) -> None:
        outcomes = self.outcomes()
        history = self.runs[1].history if len(self.runs) == 1 else empty()
        files = dict(report_files(self.config, outcomes, history, figure_formats))
        with explaining_faults(self.path, "written"):
            for path in outdated(self._report, self.path, files):
                path.unlink(missing_ok=True)
        self._write(files.items())
        self._report, self.owed_figure_formats = written_report(self.path, outcomes), None

    def _existing(self) -> StoredExperiment | None:
        files = FolderFiles(self.path)
        if self.path.is_file():
            raise self._refusal("is a file")
        if self.path.suffix.lower() in layout.FILE_ENDINGS and not self.path.exists():
            raise StorageError(
                f"{self.path} would be a folder. Name a folder, and make the file from it with predprey export."
            )
        if not is_experiment(files):
            taken = [name for name in _OWN_NAMES if (self.path / name).exists()]
            if layout.CONFIG in files and not config_copy.updated(files.read(layout.CONFIG), self.config):
                taken.append(layout.CONFIG)
            if taken:
                raise self._refusal(f"holds no study, but has a {taken[0]} that would be overwritten")
            return None
        stored = StoredExperiment(files)
        self._check_engine(stored.engine_version)
        if difference := study_difference(stored.config, self.config):
            raise StorageError(
                f"{self.path} holds a different config: {difference}. Choose another folder, or go on with its "
                f"own, {self.path / layout.CONFIG}."
            )
        if (held := stored.config.replications) > self.config.replications:
            raise self._refusal(f"holds {held} replications, more than {self.config.replications}")
        return stored

    def _read(self, number: int) -> StoredRun:
        assert self._stored
        if self._stored.format_1_runs:  # it is about to be labelled with the config, for good
            return self._stored.checked_run(number, origin=True)
        run = self._stored.run(number, episodes=False)
        self._check_engine(run.record.engine_version if run.record.generation else None)
        return run

    def _continued(self, number: int) -> StoredRun:
        plan, run = self.plans[number], self._found.get(number)
        if run and self.config.missing:  # its own record knows more than a plan that lacks the plug-in
            return run
        if self._stored is None or run is None or not run.record.generation:
            return StoredRun.not_begun(plan)
        extended_alone = run.config.generations > self._stored.plans[number].config.generations
        if extended_alone and run.config.generations > plan.config.generations:
            return run
        if (done := run.record.generation) > plan.config.generations:
            raise self._refusal(f"holds a run of {done:,} generations, more than {plan.config.generations:,}")
        return run.replanned(plan)

    def _begin(self, notes: str | None) -> None:
        """Bring the folder to this config and to today's format, in an order that a crash cannot spoil."""
        stored = self._stored
        older = stored.format_1_runs.names if stored and stored.format_1_runs else {}
        self._tidy()
        if self._found:
            self._report = written_report(self.path, [run.outcome() for run in self._found.values()])
        lengths = [[run.config.generations for run in each.values()] for each in (self._found, self.runs)]
        if lengths[0] != lengths[1]:
            self._withdraw_results()
        for number, before in self._found.items():
            resized = before.config.generations != self.runs[number].config.generations
            if number in older or (resized and before.record.generation):
                self._write_run(number, self.runs[number])
            elif resized:
                _remove(self.path / layout.run_folder(number))
        self._write(
            description_files(self.config, (stored.notes if stored else "") if notes is None else notes)
        )
        self._write_config()
        self._record_plans()
        for name in older.values():
            _remove(self.path / name)
        if stored and has_manifest(stored.files):  # that of an unpacked bundle, which would soon be untrue
            _remove(self.path / layout.MANIFEST)
        self._found = {}

    def _record_plans(self) -> None:
        """Only a plug-in can work out its runs' settings, so even those that have not begun get a record."""
        for number, run in self.runs.items():
            if (
                run.config.plugins
                and not self.config.missing
                and not (self.path / layout.run_folder(number)).exists()
            ):
                self._write_run(number, run)

    def _tidy(self) -> None:
        """After a crash."""
        for draft in [*self.path.glob(f"{DRAFT}*"), *self.path.glob(f"*/{DRAFT}*")]:
            _remove(draft)
        for replaced in list(self.path.glob(f"runs/*{layout.REPLACED}")):
            if replaced.with_suffix("").exists():
                _remove(replaced)
            else:
                replaced.rename(replaced.with_suffix(""))

    def _write_config(self) -> None:
        path, fresh = self.path / layout.CONFIG, to_toml(self.config).encode()
        before = path.read_bytes() if path.exists() else None
        after = fresh if before is None else config_copy.updated(before, self.config)
        if after is None:  # its user has made another config of it
            names = (path.with_name(f"config-{count}.toml") for count in itertools.count(1))
            path.rename(next(name for name in names if not name.exists()))
        if after != before:
            self._write([(layout.CONFIG, after or fresh)])

    def _withdraw_results(self) -> None:
        """Whatever was made from the runs goes before one of them changes."""
        if self._report:
            endings = {path.suffix for path in self._report}
            self.owed_figure_formats = [name for name in FIGURE_FORMATS if f".{name}" in endings]
        with explaining_faults(self.path, "written"):
            for path in [*self._report, self.path / layout.RESULTS]:
                path.unlink(missing_ok=True)
        self._report = []

    def _write_run(self, number: int, run: StoredRun) -> None:
        folder = self.path / layout.run_folder(number)
        draft, replaced = folder.with_name(DRAFT + folder.name), folder.with_suffix(layout.REPLACED)
        if run.record.finished:
            with refusing(f"{folder} cannot be written"):
                run = with_episodes(run)
            self._write([(self._tables[number], history_csv(run))])
        with explaining_faults(folder, "written"):
            if not run.record.finished:
                _remove(self.path / self._tables[number])
            try:
                for name, data in run_files(run).items():
                    with durable(draft / name) as file:
                        file.write(data)
                if folder.exists():
                    _remove(replaced)
                    folder.rename(replaced)
                draft.rename(folder)
            finally:
                _remove(draft)
            _remove(replaced)

    def _write(self, files: Iterable[NamedFile]) -> None:
        for name, data in files:
            path = self.path / name
            with explaining_faults(path, "written"):
                path.parent.mkdir(exist_ok=True)
            with replacing(path) as file:
                file.write(data)

    def _check_engine(self, version: int | None) -> None:
        if version not in (None, ENGINE_VERSION):
            raise self._refusal(
                f"was evolved by engine version {version}, and this is version {ENGINE_VERSION}"
            )

    def _refusal(self, reason: str) -> StorageError:
        return StorageError(f"{self.path} {reason}. Choose another folder.")


@contextmanager
def open_folder(path: Path, config: Config, notes: str | None = None) -> Iterator[Folder]:
    """Hold a folder for a config, new or as it was left. One that is refused stays exactly as it is."""
    if not (path / _LOCK).exists():
        Folder(path, config)  # so that a refusal leaves no lock behind
    with explaining_faults(path, "written"):
        path.mkdir(parents=True, exist_ok=True)
        lock = FileLock(path / _LOCK)
        try:
            lock.acquire(blocking=False)
        except Timeout:
            raise StorageError(
                f"{path} is being written by another process. Wait for that to end, or choose another folder: "
                "each shard needs its own."
            ) from None
    try:
        folder = Folder(path, config)
        with explaining_faults(path, "written"):
            folder._begin(notes)
        yield folder
    finally:
        lock.release()


def holds_study(path: Path | None, config: Config) -> bool:
    """Whether the folder holds this study, of whatever length and replications."""
    with suppress(StorageError, ValueError):
        return path is not None and not study_difference(StoredExperiment(FolderFiles(path)).config, config)
    return False


def _remove(path: Path) -> None:
    if path.is_dir():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)
