"""A stored config in words. These read the table as it is, so a page opens whatever has changed since."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from simulation.analysis.design import level_text
from simulation.config.model import SECTIONS, Config
from simulation.core.settings import Setting, Settings, describe
from simulation.worlds.base import WorldSettings

Table = Mapping[str, Any]


class Described(NamedTuple):
    title: str
    text: str
    notable: bool  # a main setting, or one that differs from its default


def described_settings(config: Table) -> list[Described]:
    """Every setting but the name. A swept one has all its values."""
    world = WorldSettings.kinds()[config["world"]["kind"]]
    rows = []
    for section, family in SECTIONS.items():
        rows.append(Described(section.capitalize(), _kind_titles(config, section), notable=True))
        defaults = world.method_defaults if section == "method" else {}
        rows += _described(config, family.kinds()[config[section]["kind"]], section, defaults)
    rows += _described(config, Config, "", defaults={})
    for name, changes in config["conditions"].items():
        text = ", ".join(f"{key} = {_text(value)}" for key, value in changes.items())
        rows.append(Described(f"Condition “{name}”", text or "as above", notable=True))
    return rows


def outline(config: Table) -> str:
    """One line, such as "Khepera · 3 predators · Multiple pools"."""
    counts = ", ".join(map(str, _values(config, "world.predators")))
    team = f"{counts} predator{'s' * (counts != '1')}"
    return " · ".join([_kind_titles(config, "world"), team, _kind_titles(config, "method")])


def _described(config: Table, settings: type[Settings], section: str, defaults: Table) -> Iterator[Described]:
    for setting in describe(settings):
        key = f"{section}.{setting.name}" if section else setting.name
        stored = config[section] if section else config
        if key == "name" or setting.name not in stored or (key == "generations" and config["episode_budget"]):
            continue
        values = config["sweep"].get(key, [stored[setting.name]])
        changed = values != [_as_stored(defaults.get(setting.name, setting.default))]
        text = f"{', '.join(_text(value, setting) for value in values)} {setting.unit}"
        yield Described(setting.title, text.strip(), notable=setting.main or changed)


def _values(config: Table, key: str) -> list[Any]:
    """Each value that a setting of the world or the method takes in some run."""
    section, _, name = key.partition(".")
    named = [changes.get(key, config[section][name]) for changes in config["conditions"].values() or [{}]]
    return list(dict.fromkeys(config["sweep"].get(key, named)))


def _kind_titles(config: Table, section: str) -> str:
    kinds = SECTIONS[section].kinds()
    return ", ".join(
        kinds[name].title if name in kinds else name for name in _values(config, f"{section}.kind")
    )


def _text(value: Any, setting: Setting | None = None) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_text, value))}]"
    return level_text(value).replace("_", " ") if setting and setting.choices else level_text(value)


def _as_stored(value: Any) -> Any:
    return [_as_stored(item) for item in value] if isinstance(value, tuple) else value
