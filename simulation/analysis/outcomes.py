"""What is known about a run, wherever it was evolved: the input of every report, and the `--json` shape."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from simulation.core.run_record import RunRecord

# The columns that every learning curve has, and the fields of a history that they come from.
TESTED_COLUMNS = {
    "generation": "generation",
    "episodes": "episodes",
    "score": "fresh_score",
    "capture_rate": "fresh_capture_rate",
}
_NOT_IN_JSON = ("engine_version", "verifiable")


@dataclass(frozen=True, kw_only=True)
class RunOutcome(RunRecord):
    """A run's record, with what reports need besides."""

    tested: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # see `tested_points`
    stage_starts: Sequence[int] = ()  # see `stage_starts`
    experiment: int = 0  # replications are paired only within one experiment

    @property
    def results(self) -> dict[str, float | None]:
        """Everything that can be compared, by name."""
        return {"score": self.score, "capture_rate": self.capture_rate, **self.measures}

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in self.values().items() if name not in _NOT_IN_JSON}


def tested_points(history: np.ndarray) -> dict[str, list[float]]:
    """The generations whose champion was tested on fresh episodes, as TESTED_COLUMNS."""
    tested = history[~np.isnan(history["fresh_score"])]
    return {column: tested[name].tolist() for column, name in TESTED_COLUMNS.items()}


def stage_starts(history: np.ndarray) -> list[int]:
    """The first generations of a curriculum's stages, from stage 1 on."""
    return list(stage_openings(history)["generation"].tolist())


def stage_openings(history: np.ndarray, stage_before: int = 0) -> np.ndarray:
    """The generations with which a new stage began. `stage_before` is that of the one before this history."""
    if "stage" not in (history.dtype.names or ()):
        return history[:0]
    return history[np.diff(history["stage"], prepend=stage_before) > 0]


def status_json(state: str, runs: Iterable[RunOutcome]) -> dict[str, Any]:
    """The object that `evolve --json` and `status --json` print."""
    return {"state": state, "runs": [run.to_json() for run in runs]}
