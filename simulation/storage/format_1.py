"""Reads the runs of an output folder in format 1: one .npz file each, which doesn't say whose it is.

A bundle in format 1 needs nothing from here. It lacks only study.json and the checksums in each record.
"""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Any

from pydantic_core import to_json

from simulation.config.sweep import PlannedRun
from simulation.core.arrays import unpack
from simulation.evolution import history
from simulation.storage import layout
from simulation.storage.configs import kind_difference, parse_stored
from simulation.storage.errors import StorageError
from simulation.storage.files import Files
from simulation.storage.run_files import parse_record
from simulation.storage.runs import StoredRun, place_of

_RUN_FILE = re.compile(r"(\d{3,4})-(?:.*-)?r(\d{3,7})\.npz")  # by the numbers of condition and replication
_UNREADABLE = (StorageError, ValueError, LookupError, TypeError, RecursionError)


class RunArrays:
    def __init__(self, files: Files, plans: Sequence[PlannedRun], engine_version: int) -> None:
        self._files, self._engine_version = files, engine_version
        conditions = layout.condition_numbers(plans)
        numbers = {(conditions[plan.condition], plan.replication): n for n, plan in enumerate(plans, 1)}
        self.names: dict[int, str] = {}
        for match in filter(None, map(_RUN_FILE.fullmatch, sorted(files.in_runs()))):
            name, number = f"runs/{match[0]}", numbers.get((int(match[1]), int(match[2])))
            if number is None:
                raise StorageError(f"{files.title} holds {name}, which is no run of its config.")
            if self.names.setdefault(number, name) != name:
                raise StorageError(f"{files.title} holds {self.names[number]} and {name} for one run.")

    def read(self, number: int, plan: PlannedRun) -> StoredRun:
        """Raises ValueError for a run that is damaged, or is known to be another's."""
        arrays = unpack(self._files.read(self.names[number]))
        try:
            rows = history.checked(arrays["history"])
            plan = self._as_reported(plan, len(rows)) if plan.config.missing else plan
            values = {
                "state": "paused",
                "generation": len(rows),
                "episodes": int(rows["episodes"][-1]),
                "robot_steps": int(rows["robot_steps"][-1]),
                "seconds": float(arrays["seconds"]),
            }
            finished = "result" in arrays and len(rows) == plan.config.generations
            if finished:
                values |= json.loads(arrays["result"].item()) | {"state": "finished"}
            checkpoint, team = arrays["checkpoint"].tobytes(), arrays["team"] if finished else None
        except (LookupError, TypeError, RecursionError):
            raise ValueError("it does not hold a run") from None
        record, _ = parse_record(to_json(values | place_of(plan) | {"engine_version": self._engine_version}))
        reported = self._reported_digests.get((plan.condition, plan.replication, record.generation))
        if record.digest and reported not in (None, record.digest):
            raise ValueError(f"it is not the run that {layout.RESULTS} reports, so it is from another folder")
        return StoredRun(record, plan.config, rows, checkpoint, team)

    def _as_reported(self, plan: PlannedRun, generation: int) -> PlannedRun:
        """The results know a run's settings better than a plan that was made without its plug-in."""
        with suppress(*_UNREADABLE):
            for run in self._reported_runs:
                place = run["axes"], run["replication"], run["generation"]
                if place == (plan.axes, plan.replication, generation):
                    config = parse_stored(run["config"])
                    if not kind_difference(config, plan.config):
                        return PlannedRun(run["condition"], run["axes"], plan.replication, config)
        return plan

    @cached_property
    def _reported_runs(self) -> Any:
        """Empty where the results are missing or unreadable: no run needs them."""
        with suppress(*_UNREADABLE):
            return json.loads(self._files.read(layout.RESULTS))["runs"]
        return []

    @cached_property
    def _reported_digests(self) -> dict[Any, Any]:
        with suppress(*_UNREADABLE):
            runs = self._reported_runs
            return {(run["condition"], run["replication"], run["generation"]): run["digest"] for run in runs}
        return {}
