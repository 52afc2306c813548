"""A curriculum eases the task at first: settings and weights move, stage by stage, from a start to their own."""

from collections.abc import Mapping
from dataclasses import replace
from functools import cache, lru_cache
from typing import Any, Literal, NamedTuple

from pydantic import ConfigDict, ValidationError, model_validator

from simulation.config.errors import BadValue, explain, shown
from simulation.core import limits
from simulation.core.settings import (
    ConfigError,
    Requirement,
    Setting,
    Settings,
    above,
    equals,
    setting,
    settings_by_name,
)
from simulation.worlds.base import WorldSettings
from simulation.worlds.tallies import Objective, weight_settings

START = "start."
AT_FIRST = " at first"
_HAS_STARTS = Requirement(
    "curriculum.start", "gives a starting value", lambda config: config.curriculum.starts
)
_HAS_STAGES = above("curriculum.stages", 0)
_IS_EARNED = [_HAS_STARTS, _HAS_STAGES, equals("curriculum.advance", "earned")]


class Task(NamedTuple):
    """What teams are asked to do."""

    world: WorldSettings
    objective: Objective


class Curriculum(Settings):
    """Besides these settings it holds the starting values, under keys such as `start.world.prey_speed`."""

    model_config = ConfigDict(extra="allow")

    stages: int = setting(
        10,
        "Stages",
        "Equal steps from the starting values to the full task. 0 switches the curriculum off.",
        between=(0, 100),
        only_if=[_HAS_STARTS],
    )
    advance: Literal["schedule", "earned"] = setting(
        "schedule",
        "Next stage",
        "Schedule: after a fixed time. Earned: once the population's mean of a tally also reaches a threshold.",
        only_if=[_HAS_STARTS, _HAS_STAGES],
    )
    period: int = setting(
        10,
        "Time in a stage",
        "How long a stage lasts. An earned one lasts at least this long.",
        unit="generations",
        between=(1, limits.MAX_GENERATIONS),
        only_if=[_HAS_STARTS, _HAS_STAGES],
    )
    tally: str = setting(
        "score", "Earned by", "The tally that earns the next stage.", items=(1, 80), only_if=_IS_EARNED
    )
    threshold: float = setting(
        100.0,
        "Threshold to earn it",
        "The least that the tally's mean must be, over all teams of a generation.",
        between=(0, 10**9),
        only_if=_IS_EARNED,
    )

    @model_validator(mode="before")
    @classmethod
    def _with_dotted_keys(cls, table: Any) -> Any:
        return flattened(table) if isinstance(table, Mapping) else table

    @property
    def starts(self) -> dict[str, Any]:
        """The starting values, by the dotted keys of their settings."""
        return {key.removeprefix(START): value for key, value in (self.model_extra or {}).items()}

    @property
    def last_stage(self) -> int:
        """The number of the stage that is the full task. The first is 0."""
        return self.stages if self.model_extra else 0

    def values_at(self, stage: int, full: Task) -> dict[str, float]:
        """Where each moving setting stands, by its dotted key."""
        values = {}
        for key, start in self.starts.items():
            section, _, name = key.partition(".")
            own = getattr(getattr(full, section), name)
            value = own if stage >= self.stages else start + (own - start) * stage / self.stages
            values[key] = round(value) if isinstance(own, int) else round(value, 9)
        return values

    def task_at(self, stage: int, full: Task) -> Task:
        return (
            full if stage >= self.last_stage else _changed(full, tuple(self.values_at(stage, full).items()))
        )

    def check(self, full: Task) -> None:
        """Raise ConfigError unless every stage can be played."""
        known = start_settings(type(full.world))
        for key, value in (self.model_extra or {}).items():
            if key not in known:
                raise BadValue(
                    f"curriculum.{key[:80]} is not a setting. The settings here are "
                    f"{', '.join(Curriculum.model_fields)}, and {START} followed by one of "
                    f"{', '.join(name.removeprefix(START) for name in known)}.",
                    f"curriculum.{key}",
                )
            is_number = type(value) is int or (
                type(value) is float and (known[key].type == "number" or value.is_integer())
            )
            if not (is_number and known[key].admits(value)):
                raise BadValue(
                    f"curriculum.{key} must be {known[key].allowed}, not {shown(value)}.", f"curriculum.{key}"
                )
        if self.tally not in (tallies := type(full.objective).model_fields):
            raise BadValue(
                f"curriculum.tally must be one of {', '.join(tallies)}, not {shown(self.tally)}.",
                "curriculum.tally",
            )
        for stage in range(self.last_stage):
            try:
                self.task_at(stage, full).world.check_scorable()
            except ConfigError as error:
                key = f"curriculum.{START}{error.key}" if error.key in self.starts else "curriculum"
                raise ConfigError(f"In stage {stage} of the curriculum: {error}", key) from None


@cache
def start_settings(world: type[WorldSettings]) -> dict[str, Setting]:
    """The starting values that a curriculum may give in this kind of world, by their keys in it. None has a default."""
    movable = [("world", settings_by_name(world)[name]) for name in world.gradual]
    movable += [("objective", each) for each in weight_settings(world.objective_type)]
    found = {}
    for section, own in movable:
        name = f"{START}{section}.{own.name}"
        found[name] = replace(
            own,
            name=name,
            title=own.title + AT_FIRST,
            default=None,
            main=False,
            source=None,
            only_if=(_HAS_STAGES, *own.only_if),
        )
    return found


def flattened(table: Mapping[str, Any], prefix: str = "") -> dict[str, Any]:
    """TOML reads an unquoted `start.world.prey_speed` as tables within tables."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        inner = f"{prefix}{key}"
        entries = (
            flattened(value, f"{inner}.")
            if isinstance(value, Mapping) and inner.count(".") < 2
            else {inner: value}
        )
        if twice := entries.keys() & flat.keys():
            raise BadValue(f"curriculum.{min(twice)} is given twice.", f"curriculum.{min(twice)}")
        flat |= entries
    return flat


@lru_cache(1024)
def _changed(full: Task, values: tuple[tuple[str, float], ...]) -> Task:
    parts: dict[str, Any] = {}
    for section, own in full._asdict().items():
        changes = {key.partition(".")[2]: value for key, value in values if key.startswith(f"{section}.")}
        try:
            parts[section] = type(own).model_validate(dict(own) | changes) if changes else own
        except ValidationError as error:
            raise explain(error, type(own), f"{section}.", neighbours={}) from None
    return Task(parts["world"].with_controller(full.world.controller), parts["objective"])
