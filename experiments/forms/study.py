"""The part of the form that makes a study: sweep axes and named conditions, in any number of rows."""

from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from django.http import QueryDict

from experiments.forms.settings import as_short_text, read, read_several
from simulation.config.errors import shown
from simulation.config.model import SECTIONS, Config
from simulation.config.sweep import NOT_VARIED
from simulation.core.settings import ConfigError, Setting, describe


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

    def table(self) -> dict[str, Any]:
        """The config's `sweep` and `conditions`. Raises ConfigError."""
        conditions: dict[str, dict[str, Any]] = {}
        for name, changes in self.conditions:
            if not name and not changes:
                continue
            if not name or name in conditions:
                raise ConfigError("Give each condition a name of its own.", "conditions")
            conditions[name] = {key: read(key, setting, text) for key, setting, text in _known(changes)}
        sweep = {key: read_several(key, setting, text) for key, setting, text in _known(self.axes)}
        return {"sweep": sweep, "conditions": conditions}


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
    groups: dict[str, dict[str, Setting]] = {}
    for section, family in SECTIONS.items():
        kinds = family.kinds()
        choice = replace(general["seed"], title=section.capitalize(), type="choice", choices=tuple(kinds))
        shared = groups[section.capitalize()] = {f"{section}.kind": choice}
        for kind in kinds.values():
            for setting in describe(kind):
                users = sum(setting.name in other.model_fields for other in kinds.values())
                group = shared if users > 1 else groups.setdefault(kind.title, {})
                group.setdefault(f"{section}.{setting.name}", setting)
    return {"Run": general} | groups


def _changes(data: QueryDict, prefix: str) -> list[Change]:
    rows = zip(data.getlist(f"{prefix}.key"), data.getlist(f"{prefix}.text"), strict=False)
    return [Change(key, text) for key, text in rows if key or text.strip()]


def _known(changes: list[Change]) -> list[tuple[str, Setting, str]]:
    settings = {key: setting for group in variable_settings().values() for key, setting in group.items()}
    keys = [key for key, _ in changes]
    for key, text in changes:
        if key not in settings:
            raise ConfigError(f"Choose the setting that {shown(text)} is for.", "sweep")
        if keys.count(key) > 1:
            raise ConfigError(f"{key} is in two rows. Keep one of them.", key)
    return [(key, settings[key], text) for key, text in changes]
