"""The one record of a run. Folders, bundles, the database, reports and `--json` all take their fields from it."""

from dataclasses import dataclass, field, fields
from typing import Annotated, Any, Self

from pydantic import Field

from simulation.core.version import ENGINE_VERSION

Count = Annotated[int, Field(ge=0, lt=2**63)]
Word = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,63}$")]
Text = Annotated[str, Field(pattern=r"^[^\x00]*$")]


@dataclass(frozen=True, kw_only=True)
class RunRecord:
    """A run's place in its experiment, and its figures so far. The bounds are checked when one is read."""

    condition: Text = ""
    axes: dict[str, Any]
    replication: Count
    config: dict[str, Any]
    state: str
    generation: Count = 0  # how many are done
    episodes: Count = 0  # played for evolution
    robot_steps: Count = 0
    seconds: Annotated[float, Field(ge=0)] = 0.0
    # The result, from fresh episodes, once it is finished.
    score: float | None = None
    capture_rate: Annotated[float, Field(ge=0, le=1)] | None = None
    measures: Annotated[dict[Word, float], Field(max_length=200)] = field(default_factory=dict)
    digest: Annotated[str, Field(pattern=r"^[0-9a-f]{0,128}$")] | None = None
    error: Annotated[Text, Field(max_length=20_000)] | None = None
    engine_version: Annotated[int, Field(ge=0, lt=2**31)] = ENGINE_VERSION
    verifiable: bool = True  # false once it was continued on another engine

    @classmethod
    def of(cls, values: dict[str, Any], **more: Any) -> Self:
        """From whichever of the values are a record's. An empty digest or error is none."""
        own = {name: values[name] for name in RECORD_FIELDS if name in values}
        own.update({name: own.get(name) or None for name in OPTIONAL_TEXTS}, **more)
        return cls(**own)

    @property
    def finished(self) -> bool:
        return self.state == "finished"

    def values(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in RECORD_FIELDS}


RECORD_FIELDS = tuple(each.name for each in fields(RunRecord))
OPTIONAL_TEXTS = ("digest", "error")
