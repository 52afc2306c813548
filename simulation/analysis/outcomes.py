"""What is known about a run, wherever it was evolved: the input of every report, and the `--json` shape."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

# The columns of a learning curve, and the fields of a history that they come from.
TESTED_COLUMNS = {
    "generation": "generation",
    "episodes": "episodes",
    "score": "fresh_score",
    "capture_rate": "fresh_capture_rate",
}


@dataclass(frozen=True, kw_only=True)
class RunOutcome:
    """One run's place in its experiment and its figures so far. Scores come from fresh episodes."""

    condition: str
    axes: Mapping[str, Any]
    replication: int
    config: Mapping[str, Any]
    state: str
    generation: int = 0
    episodes: int = 0
    robot_steps: int = 0
    seconds: float = 0.0
    score: float | None = None
    capture_rate: float | None = None
    measures: Mapping[str, float] = field(default_factory=dict)
    digest: str | None = None
    error: str | None = None
    tested: Mapping[str, Sequence[float]] = field(default_factory=dict)  # see `tested_points`
    experiment: int = 0  # replications are paired only within one experiment

    @property
    def finished(self) -> bool:
        return self.state == "finished"

    @property
    def results(self) -> dict[str, float | None]:
        """Everything that can be compared, by name."""
        return {"score": self.score, "capture_rate": self.capture_rate, **self.measures}

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if name not in ("tested", "experiment")}


def tested_points(history: np.ndarray) -> dict[str, list[float]]:
    """The generations whose champion was tested on fresh episodes, as TESTED_COLUMNS."""
    tested = history[~np.isnan(history["fresh_score"])]
    return {column: tested[name].tolist() for column, name in TESTED_COLUMNS.items()}


def status_json(state: str, runs: Iterable[RunOutcome]) -> dict[str, Any]:
    """The object that `evolve --json` and `status --json` print."""
    return {"state": state, "runs": [run.to_json() for run in runs]}
