"""The settings in which stored experiments differ."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from experiments.selectors.descriptions import changes_text, idle_keys
from simulation.analysis.labels import ConfigTable, Labelled, SettingLabels
from simulation.analysis.table import MISSING
from simulation.config.changes import dotted
from simulation.config.model import Config, parse_config
from simulation.config.plugins import PLUGINS
from simulation.config.sections import TASK_SECTIONS
from simulation.config.sweep import conditions
from simulation.core.settings import ConfigError

_CONDITION = "conditions."


def differing_settings(configs: Sequence[ConfigTable]) -> dict[Labelled, list[str]]:
    """Each config's value in words, by the dotted key and title of every setting that they don't share."""
    as_given, canonical = zip(*map(_readings, configs), strict=True)
    keys = dict.fromkeys(key for values in as_given for key in values)
    sections = list(dict.fromkeys(_section(key) for key in keys))
    differing = [key for key in keys if _differs(key, as_given) and _differs(key, canonical)]
    ordered = sorted(differing, key=lambda key: sections.index(_section(key)))
    idle = list(map(idle_keys, configs))
    counting = {
        key: [
            None if key in unused else values.get(key) for values, unused in zip(as_given, idle, strict=True)
        ]
        for key in ordered
    }
    return dict(
        _row(key, values, configs) for key, values in counting.items() if _tells(key, values, configs)
    )


def _tells(key: str, values: list[Any], configs: Sequence[ConfigTable]) -> bool:
    """Not if it has no effect anywhere, nor if it is a part of one world's task that nobody has touched."""
    usual = [SettingLabels(key, configs).default] if _section(key) in TASK_SECTIONS else None
    return any(taken not in (None, usual) for taken in values)


def _readings(stored: ConfigTable) -> tuple[dict[str, Any], dict[str, Any]]:
    """A config's values as given and in their canonical form, with defaults for settings newer than it."""
    try:
        config = parse_config(stored)
    except ConfigError:  # its plug-in is not installed here
        return _values(stored), _values(stored)
    return _values(config.table()), _values(_canonical(config).table())


def _canonical(config: Config) -> Config:
    """A world's canonical form may hold only at values that the conditions change, so each is checked."""
    canonical = config.model_copy(update={"world": config.world.canonical()})
    with suppress(ConfigError):
        if canonical != config and _worlds(canonical) == _worlds(config):
            return canonical
    return config


def _worlds(config: Config) -> list[Any]:
    return [condition.config.world.canonical() for condition in conditions(config)]


def _values(table: ConfigTable) -> dict[str, Any]:
    """By dotted key, the list of values that each setting takes, and the changes of each condition."""
    single = dotted(
        {key: value for key, value in table.items() if key not in ("name", "sweep", "conditions", PLUGINS)}
    )
    if table["episode_budget"]:
        single["generations"] = None
    named = {f"{_CONDITION}{name}": changes for name, changes in table["conditions"].items()}
    return {key: None if value is None else [value] for key, value in single.items()} | table["sweep"] | named


def _differs(key: str, tables: Sequence[dict[str, Any]]) -> bool:
    return any(table.get(key) != tables[0].get(key) for table in tables)


def _section(key: str) -> str:
    return key.partition(".")[0] if "." in key else ""


def _row(key: str, values: list[Any], configs: Sequence[ConfigTable]) -> tuple[Labelled, list[str]]:
    cells = list(zip(values, configs, strict=True))
    if key.startswith(_CONDITION):
        texts = [MISSING if changes is None else changes_text(changes, config) for changes, config in cells]
        return Labelled(key, f"Condition “{key.removeprefix(_CONDITION)}”"), texts
    labels = SettingLabels(key, [config for taken, config in cells if taken])
    texts = [", ".join(map(labels.value, taken)) if taken else MISSING for taken in values]
    return Labelled(key, labels.heading), texts
