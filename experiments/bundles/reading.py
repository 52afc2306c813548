"""Opens a bundle, and refuses it unless every part is sound."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO, Any

from pydantic import ValidationError

from experiments.bundles.archive import Archive, BundleError
from experiments.bundles.checks import check_run
from experiments.bundles.records import (
    EPISODE_LABELS,
    EXPERIMENT_FILE,
    BundledRun,
    ExperimentRecord,
    RunFiles,
    RunRecord,
)
from simulation.config.model import Config, parse_config
from simulation.config.sweep import PlannedRun, expand
from simulation.core.arrays import unpack
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.history import from_bytes


class Bundle:
    """Checksums only catch accidents, so making one also checks what the files say. Raises BundleError."""

    def __init__(self, file: IO[bytes]) -> None:
        self._archive = Archive(file)
        with _reading(EXPERIMENT_FILE):
            self.experiment = ExperimentRecord.model_validate_json(self._archive.read(EXPERIMENT_FILE))
            self.config = parse_config(self.experiment.config)
            # The config says which runs there are, so none can be left out, repeated or relabelled.
            expected = {_place(plan.axes, plan.replication): plan for plan in expand(self.config)}
        self.plans = {number: self._checked(number, expected) for number in range(1, len(expected) + 1)}

    def record(self, number: int) -> RunRecord:
        name = RunFiles(number).record
        with _reading(name):
            return RunRecord.model_validate_json(self._archive.read(name))

    def run(self, number: int) -> BundledRun:
        """Runs are read when asked for, as a study's may not fit in memory together."""
        names, archive = RunFiles(number), self._archive
        record = self.record(number)
        history = checkpoint = team = None
        if record.generation:
            checkpoint = archive.read(names.checkpoint)
            with _reading(names.history):
                history = from_bytes(archive.read(names.history))
        if record.state == "finished":
            with _reading(names.team):
                team = unpack(archive.read(names.team)).get("team")
        recorded = [label for label in EPISODE_LABELS if names.episode(label) in archive]
        episodes = {label: archive.read(names.episode(label)) for label in recorded}
        return BundledRun(record, history, checkpoint, team, episodes)

    def _checked(self, number: int, expected: dict[str, PlannedRun]) -> PlannedRun:
        """The plan of a sound run, which is taken off the `expected` ones."""
        names = RunFiles(number)
        for name in (names.history, names.checkpoint, names.team):
            if name in self._archive:
                self._archive.admit_arrays(name)
        run = self.run(number)
        record = run.record
        other_engine = f" (from engine version {record.engine_version}; this is {ENGINE_VERSION})"
        with _reading(f"run {number}{other_engine if record.engine_version != ENGINE_VERSION else ''}"):
            config = parse_config(record.config)
            plan = expected.pop(_place(record.axes, record.replication), None)
            if plan is None or _science(config) != _science(plan.config):
                raise ValueError("its settings are not those that the experiment gives it")
            check_run(run, config)
        return plan._replace(config=config)


def _place(axes: dict[str, Any], replication: int) -> str:
    return json.dumps([axes, replication], sort_keys=True)


def _science(config: Config) -> dict[str, Any]:
    """The settings in which a run must agree with its experiment. It may have been extended alone."""
    return config.table() | {"name": None, "generations": None}


@contextmanager
def _reading(part: str) -> Iterator[None]:
    try:
        yield
    except ValidationError as error:
        problem = error.errors()[0]
        place = ".".join(map(str, problem["loc"]))
        reason = f"{place[:80]!r}: {problem['msg']}" if place else problem["msg"]
        raise BundleError(f"The bundle's {part} is not valid: {reason}.") from None
    except ValueError as error:
        raise BundleError(f"The bundle's {part} is not valid: {str(error).rstrip('.')}.") from None
