"""The part of the form that makes a study: sweep axes and named conditions, in any number of rows."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from itertools import chain
from typing import Any, NamedTuple

from django.http import QueryDict

from experiments.forms.settings import as_short_text, read, read_several
from simulation.config.effects import task_settings
from simulation.config.errors import shown
from simulation.config.model import Config
from simulation.config.plugins import SECTIONS
from simulation.config.sections import TASK_SECTIONS
from simulation.config.sweep import NOT_VARIED, StudyError, in_condition
from simulation.core.settings import ConfigError, Setting, describe
from simulation.worlds.base import WorldSettings


class Change(NamedTuple):
    """A row, as typed: a setting's dotted key, and its value or values."""

    key: str
    text: str


class NamedCondition(NamedTuple):
    name: str
    changes: list[Change]


class StudyRows:
    """Rows are posted as parallel lists. Each value of "condition" is the prefix of one condition's fields."""

    def __init__(self, data: QueryDict) -> None:
        self.axes = _changes(data, "axis")
        self.conditions = [
            NamedCondition(data.get(f"{prefix}.name", "").strip(), _changes(data, prefix))
            for prefix in dict.fromkeys(data.getlist("condition"))
        ]

    @property
    def keys(self) -> set[str]:
        """Of every setting that a row names."""
        rows = chain(self.axes, *(condition.changes for condition in self.conditions))
        return {row.key for row in rows}

    def read(self) -> tuple[dict[str, Any], list[ConfigError]]:
        """The config's `sweep` and `conditions`, and the mistakes in the rows that those leave out."""
        sweep, problems = _read(self.axes, read_several)
        conditions: dict[str, dict[str, Any]] = {}
        for name, changes in self.conditions:
            values, mistakes = _read(changes, read)
            problems += [in_condition(mistake, name, {}) if name else mistake for mistake in mistakes]
            if name and name not in conditions:
                conditions[name] = values
            elif name or changes:
                problems.append(StudyError("Give each condition a name of its own.", "conditions"))
        return {"sweep": sweep, "conditions": conditions}, problems


def typed_rows(config: Config) -> dict[str, list[str]]:
    """The fields that would give this config's sweep and conditions."""
    data = {
        "axis.key": list(config.sweep),
        "axis.text": [", ".join(map(as_short_text, values)) for values in config.sweep.values()],
        "condition": [f"condition-{index}" for index in range(len(config.conditions))],
    }
    for prefix, (name, changes) in zip(data["condition"], config.conditions.items(), strict=True):
        data[f"{prefix}.name"] = [name]
        data[f"{prefix}.key"] = list(changes)
        data[f"{prefix}.text"] = [as_short_text(value) for value in changes.values()]
    return data


@cache
def variable_settings() -> dict[str, dict[str, Setting]]:
    """Every setting that a study can vary, by group and dotted key. One that kinds share is listed once."""
    general = {setting.name: setting for setting in describe(Config) if setting.name not in NOT_VARIED}
    groups = {"Run": general}
    for section, family in SECTIONS.items():
        kinds = family.kinds()
        choice = replace(general["seed"], title=section.capitalize(), type="choice", choices=tuple(kinds))
        groups[section.capitalize()] = {f"{section}.kind": choice}
        _sort_into(groups, section, {kind.title: describe(kind) for kind in kinds.values()})
    for section in TASK_SECTIONS:
        groups[section.capitalize()] = {}
        by_world = {
            f"{section.capitalize()}: {world.title}": task_settings(world)[section]
            for world in WorldSettings.kinds().values()
        }
        _sort_into(groups, section, by_world)
    return {title: group for title, group in groups.items() if group}


def _sort_into(groups: dict[str, dict[str, Setting]], section: str, kinds: dict[str, list[Setting]]) -> None:
    """Each kind's settings go under its title, and those that kinds share under the section's."""
    users = Counter(setting.name for settings in kinds.values() for setting in settings)
    for title, settings in kinds.items():
        for setting in settings:
            group = groups.setdefault(section.capitalize() if users[setting.name] > 1 else title, {})
            first = group.setdefault(key := f"{section}.{setting.name}", setting)
            if first.choices != setting.choices:
                group[key] = replace(first, choices=tuple(c for c in first.choices if c in setting.choices))


@cache
def settings_by_key() -> dict[str, Setting]:
    return {key: setting for group in variable_settings().values() for key, setting in group.items()}


def _changes(data: QueryDict, prefix: str) -> list[Change]:
    rows = zip(data.getlist(f"{prefix}.key"), data.getlist(f"{prefix}.text"), strict=False)
    return [Change(key, text) for key, text in rows if key or text.strip()]


def _read(
    changes: list[Change], reader: Callable[[str, Setting, str], Any]
) -> tuple[dict[str, Any], list[ConfigError]]:
    values: dict[str, Any] = {}
    problems: list[ConfigError] = []
    for key, text in changes:
        if (setting := settings_by_key().get(key)) is None:
            problems.append(StudyError(f"Choose the setting that {shown(text)} is for.", "sweep"))
        elif key in values:
            problems.append(StudyError(f"{key} is in two rows. Keep one of them.", key))
        else:
            try:
                values[key] = reader(key, setting, text)
            except ConfigError as error:
                problems.append(StudyError(str(error), key))
    return values, problems
