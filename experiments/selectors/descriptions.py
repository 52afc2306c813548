"""A stored config in words. These read the table as it is, so a page opens whatever has changed since."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from simulation.analysis.labels import ConfigTable, SettingLabels, in_sentence
from simulation.config.model import SECTIONS, Config
from simulation.core.settings import Settings, describe
from simulation.worlds.base import WorldSettings


class Described(NamedTuple):
    title: str
    text: str
    notable: bool  # a main setting, or one that differs from its default


def described_settings(config: ConfigTable) -> list[Described]:
    """Every setting but the name. A swept one has all its values."""
    world = WorldSettings.kinds()[config["world"]["kind"]]
    rows = []
    for section, family in SECTIONS.items():
        rows.append(Described(section.capitalize(), _kind_titles(config, section), notable=True))
        defaults = world.method_defaults if section == "method" else {}
        rows += _described(config, family.kinds()[config[section]["kind"]], section, defaults)
    rows += _described(config, Config, "", defaults={})
    for name, changes in config["conditions"].items():
        rows.append(Described(f"Condition “{name}”", changes_text(changes, config), notable=True))
    return rows


def changes_text(changes: Mapping[str, Any], config: ConfigTable) -> str:
    """What a condition of this config changes."""
    texts = []
    for key, value in changes.items():
        labels = SettingLabels(key, [config])
        texts.append(f"{in_sentence(labels.title)} = {labels.value(value)} {labels.unit}".rstrip())
    return ", ".join(texts) or "no changes"


def outline(config: ConfigTable) -> str:
    """One line, such as "Khepera · 3 predators · Multiple pools"."""
    counts = ", ".join(map(str, _values(config, "world.predators")))
    team = f"{counts} predator{'s' * (counts != '1')}"
    return " · ".join([_kind_titles(config, "world"), team, _kind_titles(config, "method")])


def _described(
    config: ConfigTable, settings: type[Settings], section: str, defaults: Mapping[str, Any]
) -> Iterator[Described]:
    for setting in describe(settings):
        key = f"{section}.{setting.name}" if section else setting.name
        stored = config[section] if section else config
        if key == "name" or setting.name not in stored or (key == "generations" and config["episode_budget"]):
            continue
        values = config["sweep"].get(key, [stored[setting.name]])
        changed = values != [_as_stored(defaults.get(setting.name, setting.default))]
        text = f"{', '.join(map(SettingLabels(key, [config]).value, values))} {setting.unit}"
        yield Described(setting.title, text.strip(), notable=setting.main or changed)


def _values(config: ConfigTable, key: str) -> list[Any]:
    """Each value that a setting of the world or the method takes in some run."""
    section, _, name = key.partition(".")
    named = [changes.get(key, config[section][name]) for changes in config["conditions"].values() or [{}]]
    return list(dict.fromkeys(config["sweep"].get(key, named)))


def _kind_titles(config: ConfigTable, section: str) -> str:
    key = f"{section}.kind"
    return ", ".join(map(SettingLabels(key, [config]).value, _values(config, key)))


def _as_stored(value: Any) -> Any:
    return [_as_stored(item) for item in value] if isinstance(value, tuple) else value
