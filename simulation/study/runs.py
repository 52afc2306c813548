"""A run of a study, which grows turn by turn."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from simulation.analysis.outcomes import RunOutcome, tested_points
from simulation.config.sweep import PlannedRun
from simulation.evolution.driver import Evolution, RunResult
from simulation.evolution.history import FIGURES, History


class Turn(NamedTuple):
    """What a stretch of evolution adds to a run. The last turn has the result."""

    history: History
    checkpoint: bytes
    seconds: float  # of all turns so far
    result: RunResult | None


def take_turn(evolution: Evolution, seconds: float) -> Turn:
    history = evolution.advance(seconds)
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

    def after(self, turn: Turn) -> "StudyRun":
        slices = (*self.slices, turn.history) if len(turn.history) else self.slices
        return StudyRun(self.plan, slices, turn.checkpoint, turn.seconds, turn.result)

    @property
    def history(self) -> History:
        return np.concatenate(self.slices) if self.slices else np.empty(0, FIGURES)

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

    def outcome(self) -> RunOutcome:
        result = self.result
        return RunOutcome(
            condition=self.plan.condition,
            axes=self.plan.axes,
            replication=self.plan.replication,
            config=self.plan.config.table(),
            state=self.state,
            generation=self.generation,
            episodes=self.episodes,
            robot_steps=self._count("robot_steps"),
            seconds=self.seconds,
            score=result.score if result else None,
            capture_rate=result.capture_rate if result else None,
            measures=result.measures if result else {},
            digest=result.digest if result else None,
            error=self.error,
            tested=tested_points(self.history),
        )

    def _count(self, field: str) -> int:
        return int(self.slices[-1][field][-1]) if self.slices else 0
