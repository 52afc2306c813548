"""The output folder of a study. Every file in it is replaced in one step, so a crash leaves each one whole.

study.json      the format, the engine version and the config, by which the folder is recognised
config.toml     the config with every default filled in
results.json    what `--json` prints
runs/           for each run, its checkpoint, history and result (.npz), and its history again (.csv)
tables/, figures/, caveats.txt
"""

import json
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from simulation.analysis.figures.rendering import FIGURE_FORMATS
from simulation.analysis.outcomes import RunOutcome, status_json
from simulation.analysis.report import fair_clock, file_stem
from simulation.analysis.report_files import CAVEATS, single_run_files, study_files
from simulation.analysis.tables.curves import history_table
from simulation.config.errors import shown
from simulation.config.model import Config, dotted, parse_config
from simulation.config.sweep import PlannedRun, expand
from simulation.config_files import to_toml
from simulation.core.arrays import pack, unpack
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.driver import RunResult
from simulation.study.runs import StudyRun

FORMAT = 1
MANIFEST = "study.json"
_RESULTS = "results.json"
_OWN_NAMES = ("config.toml", "runs", "tables", "figures", _RESULTS, CAVEATS)
_MAY_CHANGE = ("name", "generations", "episode_budget", "replications")
_UNFINISHED_WRITE = ".unfinished-"
_RESULT_FIGURES = (
    "generation",
    "score",
    "capture_rate",
    "measures",
    "episodes",
    "robot_steps",
    "seconds",
    "digest",
)


class FolderError(Exception):
    """The folder cannot hold this study. The text says why, and what to do."""


class Folder:
    def __init__(self, path: Path, config: Config) -> None:
        self.path, self.config = Path(path), config
        self.planned = planned = expand(config)
        labels = {
            label: number for number, label in enumerate(dict.fromkeys(p.condition for p in planned), 1)
        }
        self._stems = [
            "runs/"
            + file_stem(f"{labels[plan.condition]:03}", plan.condition[:60], f"r{plan.replication:03}")
            for plan in planned
        ]
        self._saved: list[StudyRun] = []

    def open(self) -> list[StudyRun]:
        """The runs as far as the folder has them. Nothing in it changes unless it suits the config."""
        if self.path.is_file():
            raise self._refusal("is a file")
        if (self.path / MANIFEST).exists():
            self._check_manifest()
        elif taken := [name for name in _OWN_NAMES if (self.path / name).exists()]:
            raise self._refusal(f"holds no study, but has a {taken[0]} that would be overwritten")
        self._saved = [self._load(plan, stem) for plan, stem in zip(self.planned, self._stems, strict=True)]
        manifest = {"format": FORMAT, "engine_version": ENGINE_VERSION, "config": self.config.table()}
        self.write([(MANIFEST, _json(manifest)), ("config.toml", to_toml(self.config).encode())])
        for stale in [*(self.path / "runs").glob(f"{_UNFINISHED_WRITE}*"), self.path / _RESULTS]:
            stale.unlink(missing_ok=True)
        return list(self._saved)

    def save(self, runs: Sequence[StudyRun]) -> None:
        """Store the runs that have advanced since the last time."""
        for index, (run, stem) in enumerate(zip(runs, self._stems, strict=True)):
            if run.checkpoint is not self._saved[index].checkpoint:
                if run.result:
                    self.write([(f"{stem}.csv", history_table(run.history).to_csv().encode())])
                self.write([(f"{stem}.npz", _packed(run))])
                self._saved[index] = run

    def write_results(self, state: str, outcomes: Sequence[RunOutcome]) -> None:
        self.write([(_RESULTS, _json(status_json(state, outcomes)))])

    def write_report(self, runs: Sequence[StudyRun], figure_formats: Sequence[str] = FIGURE_FORMATS) -> None:
        """The tables and figures that the web app offers for the same runs."""
        outcomes, against = [run.outcome() for run in runs], fair_clock(self.config.table())
        if len(runs) == 1:
            files = single_run_files(outcomes[0], runs[0].history, figure_formats)
        else:
            files = study_files(outcomes, against, figure_formats)
        (self.path / CAVEATS).unlink(missing_ok=True)  # the new tables may need none
        for name, data in files:
            path = self.path / name
            if path.match("figures/*.csv") and path.is_file() and path.read_bytes() != data:
                # A figure that is not drawn again must not stay beside numbers that it doesn't show.
                for file_format in set(FIGURE_FORMATS) - set(figure_formats):
                    path.with_suffix(f".{file_format}").unlink(missing_ok=True)
            self.write([(name, data)])

    def write(self, files: Iterable[tuple[str, bytes]]) -> None:
        for name, data in files:
            try:
                _replace_file(self.path / name, data)
            except OSError as error:
                raise FolderError(f"{self.path / name} cannot be written: {error.strerror}.") from None

    def _check_manifest(self) -> None:
        try:
            manifest = json.loads((self.path / MANIFEST).read_bytes())
            if manifest["format"] > FORMAT:
                raise self._refusal("was written by a newer release of predprey")
            if (engine := manifest["engine_version"]) != ENGINE_VERSION:
                raise self._refusal(
                    f"was evolved by engine version {engine}, and this is version {ENGINE_VERSION}"
                )
            stored = parse_config(dict(manifest["config"]))
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise self._refusal(f"has a {MANIFEST} that cannot be read ({error})") from None
        there, here = _identity(stored), _identity(self.config)
        for key in there | here:
            if there.get(key) != here.get(key):
                raise self._refusal(
                    f"holds a different config: {key} is {shown(there.get(key))} there "
                    f"and {shown(here.get(key))} here"
                )
        if stored.replications > self.config.replications:
            raise self._refusal(
                f"holds {stored.replications} replications, more than {self.config.replications}"
            )

    def _load(self, plan: PlannedRun, stem: str) -> StudyRun:
        file = self.path / f"{stem}.npz"
        if not file.exists():
            return StudyRun(plan)
        try:
            run = _unpacked(plan, file.read_bytes())
        except (OSError, ValueError, KeyError) as error:
            raise FolderError(f"{file} is damaged: {error}. Delete it to evolve that run again.") from None
        if run.generation > plan.config.generations:
            raise self._refusal(
                f"holds a run of {run.generation:,} generations, more than {plan.config.generations:,}"
            )
        return run

    def _refusal(self, reason: str) -> FolderError:
        return FolderError(f"{self.path} {reason}. Choose another folder.")


def _identity(config: Config) -> dict[str, Any]:
    """The settings that must stay as they are. The order of the axes counts, as it numbers the conditions."""
    table = config.table() | {
        "sweep": list(config.sweep.items()),
        "conditions": list(config.conditions.items()),
    }
    return {key: value for key, value in dotted(table).items() if key not in _MAY_CHANGE}


def _packed(run: StudyRun) -> bytes:
    arrays = {
        "history": run.history,
        "checkpoint": np.frombuffer(run.checkpoint or b"", np.uint8),
        "seconds": np.array(run.seconds),
    }
    if run.result:
        figures = {name: getattr(run.result, name) for name in _RESULT_FIGURES}
        arrays |= {"team": run.result.team, "result": np.array(json.dumps(figures).encode())}
    return pack(arrays)


def _unpacked(plan: PlannedRun, data: bytes) -> StudyRun:
    arrays = unpack(data)
    result = None
    if "result" in arrays and len(arrays["history"]) == plan.config.generations:
        # A folder records no episodes, so it doesn't keep their numbers.
        result = RunResult(**json.loads(arrays["result"].item()), team=arrays["team"], notable={})
    return StudyRun(
        plan, (arrays["history"],), arrays["checkpoint"].tobytes(), float(arrays["seconds"]), result
    )


def _json(value: Any) -> bytes:
    return f"{json.dumps(value, indent=2)}\n".encode()


def _replace_file(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    unfinished = path.with_name(f"{_UNFINISHED_WRITE}{os.getpid()}")
    try:
        with unfinished.open("wb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        unfinished.replace(path)
    finally:
        unfinished.unlink(missing_ok=True)
