"""What a bundle holds, and under which names. Changing any of it means raising `archive.VERSION`."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from experiments.limits import MAX_NOTES_CHARACTERS
from simulation.core.arrays import Array
from simulation.evolution.history import History

EXPERIMENT_FILE = "experiment.json"
EPISODE_LABELS = ("typical", "best", "worst", "latest")

Count = Annotated[int, Field(ge=0, lt=2**63)]
Text = Annotated[str, Field(max_length=MAX_NOTES_CHARACTERS, pattern=r"^[^\x00]*$")]
Word = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,63}$")]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class ExperimentRecord(Record):
    notes: Text
    config: dict[str, Any]


class RunRecord(Record):
    """Its fields are those of a stored run, by the same names."""

    axes: dict[str, Any]
    replication: Count
    config: dict[str, Any]
    engine_version: Annotated[int, Field(ge=0, lt=2**31)]
    verifiable: bool
    state: Literal["paused", "finished", "cancelled", "failed"]
    error: Text
    generation: Count
    episodes: Count
    robot_steps: Count
    seconds: Annotated[float, Field(ge=0)]
    score: float | None
    capture_rate: Annotated[float, Field(ge=0, le=1)] | None
    measures: Annotated[dict[Word, float], Field(max_length=200)]
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{0,128}$")]

    @model_validator(mode="after")
    def _has_a_result_once_finished(self) -> Self:
        if self.state == "finished" and (self.score is None or self.capture_rate is None or not self.digest):
            raise ValueError("a finished run must have a score, a capture rate and a digest")
        return self


@dataclass(frozen=True)
class BundledRun:
    """A run that has not begun has neither history nor checkpoint, and only a finished one has a team."""

    record: RunRecord
    history: History | None
    checkpoint: bytes | None
    team: Array | None
    episodes: dict[str, bytes]  # JSON by label. It is most of a bundle, so it is parsed only where needed.


@dataclass(frozen=True)
class RunFiles:
    """The names of a run's files. Runs are numbered from 1."""

    number: int

    @property
    def record(self) -> str:
        return self._named("run.json")

    @property
    def history(self) -> str:
        return self._named("history.npz")

    @property
    def checkpoint(self) -> str:
        return self._named("checkpoint.npz")

    @property
    def team(self) -> str:
        return self._named("team.npz")

    def episode(self, label: str) -> str:
        return self._named(f"episodes/{label}.json")

    def _named(self, name: str) -> str:
        return f"runs/{self.number}/{name}"
