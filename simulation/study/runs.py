"""A run of a study, which grows turn by turn."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from simulation.analysis.outcomes import RunOutcome
from simulation.config.sweep import PlannedRun
from simulation.core.run_record import RunRecord
from simulation.evolution.driver import Evolution, RunResult
from simulation.evolution.history import History, empty, joined
from simulation.storage.runs import StoredRun, place_of


class Turn(NamedTuple):
    """What a stretch of evolution adds to a run. The last turn has the result."""

    history: History
    checkpoint: bytes
    seconds: float  # of all turns so far
    result: RunResult | None


def take_turn(evolution: Evolution, seconds: float) -> Turn:
    """It ends early where the next stage has to be compiled, so that the caller can say so."""
    first = evolution.generation
    history = evolution.advance(seconds, lambda: evolution.generation > first and not evolution.is_compiled)
    return Turn(
        history, evolution.checkpoint(), evolution.seconds, evolution.result() if evolution.done else None
    )


@dataclass(frozen=True)
class StudyRun:
    """Frozen, so that an interruption can never leave a history that disagrees with its checkpoint."""

    plan: PlannedRun
    slices: tuple[History, ...] = ()
    checkpoint: bytes | None = None
    seconds: float = 0.0
    result: RunResult | None = None
    error: str | None = None
    verifiable: bool = True

    @classmethod
    def resumed(cls, stored: StoredRun) -> "StudyRun":
        record, result = stored.record, None
        if record.finished:
            figures = {name: value for name, value in record.values().items() if name in RunResult._fields}
            result = RunResult(**figures, team=np.asarray(stored.team), notable={})
        plan = PlannedRun(record.condition, record.axes, record.replication, stored.config)
        slices = (stored.history,) if record.generation else ()
        return cls(plan, slices, stored.checkpoint, record.seconds, result, verifiable=record.verifiable)

    def after(self, turn: Turn) -> "StudyRun":
        slices = (*self.slices, turn.history) if len(turn.history) else self.slices
        return replace(
            self,
            slices=slices,
            checkpoint=turn.checkpoint,
            seconds=turn.seconds,
            result=turn.result,
            error=None,
        )

    @property
    def history(self) -> History:
        return joined(self.slices) if self.slices else empty()

    @property
    def generation(self) -> int:
        """How many generations are done."""
        return self._count("generation") + 1 if self.slices else 0

    @property
    def episodes(self) -> int:
        return self._count("episodes")

    @property
    def state(self) -> str:
        """While nothing is evolving. A run that was interrupted is paused."""
        return "finished" if self.result else "failed" if self.error else "paused"

    def stored(self) -> StoredRun:
        result = self.result._asdict() if self.result else {}
        so_far = {
            "state": self.state,
            "generation": self.generation,
            "episodes": self.episodes,
            "robot_steps": self._count("robot_steps"),
        }
        record = RunRecord.of(vars(self) | place_of(self.plan) | so_far | result)
        return StoredRun(record, self.plan.config, self.history, self.checkpoint, result.get("team"))

    def outcome(self) -> RunOutcome:
        return self.stored().outcome()

    def _count(self, field: str) -> int:
        return int(self.slices[-1][field][-1]) if self.slices else 0
