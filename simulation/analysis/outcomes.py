"""What is known about a run, wherever it was evolved: the input of every report, and the `--json` shape."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np

from simulation.analysis.tasks import last_stage_of
from simulation.core.measures import Measure
from simulation.core.run_record import RunRecord

# The columns that every learning curve has, and the fields of a history that they come from.
TESTED_COLUMNS = {
    "generation": "generation",
    "episodes": "episodes",
    "score": "fresh_score",
    "capture_rate": "fresh_capture_rate",
}
STAGE = Measure(
    "stage", "Curriculum stage", "The stage that training has reached. The last is the full task."
)
_FRESH = "fresh_"
_NOT_IN_JSON = ("engine_version", "verifiable")


@dataclass(frozen=True, kw_only=True)
class RunOutcome(RunRecord):
    """A run's record, with what reports need besides."""

    tested: Mapping[str, Sequence[Any]] = field(default_factory=dict)  # see `tested_points`
    stage_starts: Sequence[int] = ()  # see `stage_starts`
    experiment: int = 0  # replications are paired only within one experiment

    @cached_property
    def results(self) -> dict[str, float | None]:
        """Everything that can be compared, by name."""
        stage = {STAGE.name: len(self.stage_starts)} if last_stage_of(self.config) else {}
        return {"score": self.score, "capture_rate": self.capture_rate, **self.measures, **stage}

    @property
    def ended_early(self) -> bool:
        """Whether it finished in an easier stage of its curriculum than the full task."""
        return self.finished and len(self.stage_starts) < last_stage_of(self.config)

    def curve_of(self, measure: str) -> Sequence[float | None]:
        """A value for each tested generation, or none at all if this measure has no curve here."""
        if measure == STAGE.name and measure in self.results:
            return [bisect_right(self.stage_starts, at) for at in self.tested.get("generation", ())]
        return self.tested.get(measure) or ()

    def to_json(self) -> dict[str, Any]:
        return {name: value for name, value in self.values().items() if name not in _NOT_IN_JSON}


def tested_points(history: np.ndarray) -> dict[str, list[Any]]:
    """The generations whose champion was tested on fresh episodes: TESTED_COLUMNS, then fitness and tallies.

    A tally is None in the generations that a release evolved without counting it.
    """
    tested = history[~np.isnan(history["fresh_score"])]
    fields = {
        name.removeprefix(_FRESH): name for name in history.dtype.names or () if name.startswith(_FRESH)
    }
    return {
        column: [value if value == value else None for value in tested[name].tolist()]
        for column, name in (TESTED_COLUMNS | fields).items()
    }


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
