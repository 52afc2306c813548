"""Changing a config's table by dotted keys, as `--set`, sweeps and conditions do."""

from collections.abc import Mapping
from typing import Any

from simulation.config.curriculum import flattened
from simulation.config.errors import BadValue
from simulation.config.plugins import (
    PLUGINS,
    SECTIONS,
    Missing,
    stated_plugins,
)
from simulation.config.sections import DEFAULT_KINDS, kind_named, task_sections
from simulation.core.settings import ConfigError, Settings
from simulation.worlds.base import WorldSettings


def with_changes(table: Mapping[str, Any], changes: Mapping[str, Any]) -> dict[str, Any]:
    """A copy of a config's table with some settings changed, by dotted key.

    A section that changes its kind keeps the settings that both kinds have, and drops the others.
    """
    result = dict(table)
    for key, value in sorted(changes.items(), key=lambda change: not change[0].endswith(".kind")):
        section, dot, name = key.partition(".")
        if section == PLUGINS:
            raise BadValue(f"{key[:80]} is not a setting: {PLUGINS} follows from the kinds.", key)
        if not dot:
            result[key] = value
            continue
        entries = result.get(section, {})
        if not isinstance(entries, Mapping):
            raise ConfigError(f"{key} is not a setting, as {section} holds a single value.", key)
        if section == "sweep":
            entries = dotted(entries)
        elif section == "curriculum":
            result[section] = flattened(entries) | flattened({name: value})
            continue
        elif section == "conditions" and not isinstance(value, Mapping):
            name, value = _changed_condition(entries, name, value)
        elif section in SECTIONS and name == "kind":
            result |= _for_kind(result, section, value)
            entries = result[section]
        result[section] = {**entries, name: value}
    return result


def dotted(table: Mapping[str, Any]) -> dict[str, Any]:
    """TOML reads an unquoted `world.prey = 2` as a table in a table; this gives it one key again."""
    flat: dict[str, Any] = {}
    for key, value in table.items():
        nested = isinstance(value, Mapping)
        section, dot, name = str(key).partition(".")
        if nested and section == "curriculum":
            key, value = section, flattened({name: value} if dot else value)
        entries = {f"{key}.{name}": inner for name, inner in value.items()} if nested else {key: value}
        if twice := entries.keys() & flat.keys():
            raise ConfigError(f"{min(twice)} is given twice.", min(twice))
        flat |= entries
    return flat


def _for_kind(table: Mapping[str, Any], section: str, name: Any) -> dict[str, Any]:
    """The sections that a change of kind affects, with the settings that outlive it."""
    entries, plugins = table.get(section, {}), stated_plugins(table)
    old = kind_named(section, entries.get("kind", DEFAULT_KINDS[section]), plugins)
    new = kind_named(section, name, plugins)
    unshared = () if old is new else old.unshared + new.unshared
    kept = {section: _shared({key: entries[key] for key in entries if key not in unshared}, old, new)}
    if issubclass(old, WorldSettings) and issubclass(new, WorldSettings):
        if not issubclass(old, Missing):
            return kept | _without_defaults(table, old)
        if not issubclass(new, Missing):
            for part, kind in (("controller", new.controller_type), ("objective", new.objective_type)):
                if isinstance(table.get(part), Mapping):
                    kept[part] = _shared(table[part], old, kind)
    return kept


def _shared(entries: Mapping[str, Any], old: type[Settings], new: type[Settings]) -> dict[str, Any]:
    """Nothing says which settings a missing kind has, so it is taken to have whichever there are."""
    had, has = (entries if issubclass(kind, Missing) else kind.model_fields for kind in (old, new))
    return {name: value for name, value in entries.items() if name in has or name not in had}


def _without_defaults(table: Mapping[str, Any], world: type[WorldSettings]) -> dict[str, Any]:
    """The task's sections with only what someone has chosen, which another world must then have or refuse."""
    chosen = {}
    for section, kind in task_sections(world).items():
        if isinstance(entries := table.get(section), Mapping):
            defaults = kind().model_dump()
            chosen[section] = {
                name: value for name, value in entries.items() if (name, value) not in defaults.items()
            }
    return chosen


def _changed_condition(conditions: Mapping[str, Any], key: str, value: Any) -> tuple[str, Any]:
    """The name and new table of the condition that `NAME.setting` is in. A name may itself hold dots."""
    known = [name for name in conditions if key.startswith(f"{name}.")]
    name = max(known, key=len, default=key.partition(".")[0])
    changes = conditions.get(name, {})
    if key == name or not isinstance(changes, Mapping):
        return key, value  # for `parse_config` to refuse
    return name, dotted(changes) | {key.removeprefix(f"{name}."): value}
