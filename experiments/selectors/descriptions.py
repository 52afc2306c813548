"""A stored config in words. These read the table as it is, so a page opens whatever has changed since."""

from collections.abc import Iterator, Mapping
from typing import Any, NamedTuple

from experiments.selectors.task_descriptions import (
    curriculum_story,
    formula,
    has_curriculum,
    keys_given,
    values_taken,
    weights_taken,
)
from simulation.analysis.labels import ConfigTable, SettingLabels, in_sentence
from simulation.config.effects import surely_idle
from simulation.config.model import Config, parse_config
from simulation.config.plugins import SECTIONS
from simulation.config.sections import kind_of
from simulation.core.settings import ConfigError, Settings, settings_by_name
from simulation.worlds.base import WorldSettings

_SCORE_ALONE = {"score": [1]}


class Described(NamedTuple):
    title: str
    text: str
    notable: bool  # a main setting, or one that differs from its default


def described_settings(config: ConfigTable) -> list[Described]:
    """Every setting that has an effect, but the name. A swept one has all its values."""
    world, method = (kind_of(config, section) for section in SECTIONS)
    assert issubclass(world, WorldSettings)
    idle, story = idle_keys(config), curriculum_story(config)
    return [
        Described("World", _kind_titles(config, "world"), notable=True),
        *_described(config, world, "world", idle),
        *_described(config, world.controller_type, "controller", idle),
        Described("Objective", formula(config), notable=weights_taken(config) != _SCORE_ALONE),
        Described("Curriculum", story or "none", notable=bool(story)),
        Described("Method", _kind_titles(config, "method"), notable=True),
        *_described(config, method, "method", idle, world.method_defaults),
        *_described(config, Config, "", idle),
        *(
            Described(f"Condition “{name}”", changes_text(changes, config), notable=True)
            for name, changes in config["conditions"].items()
        ),
    ]


def idle_keys(config: ConfigTable) -> set[str]:
    """The settings that count in none of its runs, as far as this version can tell."""
    try:
        parsed = parse_config(config)
    except ConfigError:
        return set()
    if parsed.missing:
        return {"generations"} if parsed.episode_budget else set()
    return surely_idle(parsed)


def changes_text(changes: Mapping[str, Any], config: ConfigTable) -> str:
    """What a condition of this config changes."""
    texts = []
    for key, value in changes.items():
        labels = SettingLabels(key, [config])
        texts.append(f"{in_sentence(labels.title)} = {labels.amounts(value)}")
    return ", ".join(texts) or "no changes"


def outline(config: ConfigTable) -> str:
    """One line, such as "Khepera · 3 predators · Multiple pools"."""
    counts = ", ".join(map(str, values_taken(config, "world.predators")))
    team = f"{counts} predator{'s' * (counts != '1')}"
    return " · ".join(
        [_kind_titles(config, "world"), team, _kind_titles(config, "method"), *_task_outline(config)]
    )


def _task_outline(config: ConfigTable) -> Iterator[str]:
    """Nothing for the papers' arena, controller and task. An arena's sizes are left to the settings card."""
    world = kind_of(config, "world")
    assert issubclass(world, WorldSettings)
    arena = [f"world.{name}" for name in world.layout if settings_by_name(world)[name].type != "number"]
    unusual = {
        key: text for key in [*arena, *keys_given(config, "controller")] if (text := _unusual(config, key))
    }
    idle = idle_keys(config) if unusual else set()
    yield from (text for key, text in unusual.items() if key not in idle)
    if (weights := weights_taken(config)) != _SCORE_ALONE:
        first, *others = weights
        rest = others if len(others) < 2 else [f"{len(others)} more"]
        yield "fitness from " + " and ".join([first, *rest])
    if has_curriculum(config):
        yield "curriculum"


def _unusual(config: ConfigTable, key: str) -> str:
    """A setting in a few words, with a table as its number of rows. Empty if it always has its default."""
    labels = SettingLabels(key, [config])
    default = _as_stored(labels.default)
    if (taken := values_taken(config, key, default)) == [default]:
        return ""
    text = ", ".join(str(len(value)) if isinstance(value, list) else labels.value(value) for value in taken)
    return in_sentence(labels.title) + ("" if text == "on" else f": {text}")


def _described(
    config: ConfigTable,
    settings: type[Settings],
    section: str,
    idle: set[str],
    defaults: Mapping[str, Any] | None = None,
) -> Iterator[Described]:
    """Also what is stored for a kind that is not installed, and so is declared by nothing."""
    declared = settings_by_name(settings)
    stored = (
        config.get(section, {}) if section else {name: config[name] for name in declared if name in config}
    )
    for name in dict.fromkeys([*declared, *stored]):
        key = f"{section}.{name}" if section else name
        if name not in stored or name == "kind" or key == "name" or key in idle:
            continue
        values, labels = config["sweep"].get(key, [stored[name]]), SettingLabels(key, [config])
        setting = declared.get(name)
        is_usual = (
            setting
            and not setting.main
            and values == [_as_stored((defaults or {}).get(name, setting.default))]
        )
        is_long = setting and setting.type == "tables" and any(values)
        text = (
            f"{', '.join(str(len(tables)) for tables in values)} tables"
            if is_long
            else labels.amounts(*values)
        )
        yield Described(labels.title, text, notable=not is_usual)


def _kind_titles(config: ConfigTable, section: str) -> str:
    key = f"{section}.kind"
    return ", ".join(map(SettingLabels(key, [config]).value, values_taken(config, key)))


def _as_stored(value: Any) -> Any:
    return [_as_stored(item) for item in value] if isinstance(value, tuple) else value
