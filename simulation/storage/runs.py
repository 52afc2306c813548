"""A run as it is stored."""

from dataclasses import dataclass, field, replace
from typing import Any

from simulation.analysis.outcomes import RunOutcome, stage_starts, tested_points
from simulation.config.model import Config
from simulation.config.sweep import PlannedRun
from simulation.core.arrays import Array
from simulation.core.run_record import RunRecord
from simulation.evolution.history import History, empty


@dataclass(frozen=True)
class StoredRun:
    """A run that has not begun has no checkpoint, and only a finished one has a team."""

    record: RunRecord
    config: Config  # the record's, parsed
    history: History = field(default_factory=empty)
    checkpoint: bytes | None = None
    team: Array | None = None
    episodes: dict[str, bytes] = field(default_factory=dict)  # JSON by label, parsed only where needed

    @classmethod
    def not_begun(cls, plan: PlannedRun) -> "StoredRun":
        return cls(RunRecord(**place_of(plan), state="paused"), plan.config)

    def outcome(self) -> RunOutcome:
        return RunOutcome(
            **self.record.values(),
            tested=tested_points(self.history),
            stage_starts=stage_starts(self.history),
        )

    def replanned(self, plan: PlannedRun) -> "StoredRun":
        """This run under a config with the same results. If that is longer, the result is yet to come."""
        run = replace(self, record=replace(self.record, **place_of(plan)), config=plan.config)
        if not run.record.finished or run.record.generation == plan.config.generations:
            return run
        record = replace(run.record, state="paused", score=None, capture_rate=None, measures={}, digest=None)
        return replace(run, record=record, team=None, episodes={})


def place_of(plan: PlannedRun) -> dict[str, Any]:
    """The fields of a record that its plan gives."""
    return plan._asdict() | {"config": plan.config.table()}
