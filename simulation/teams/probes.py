"""The other worlds in which a finished team can be tested."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from simulation.config.effects import no_effect, settings_of, unmet_requirements
from simulation.config.model import Config
from simulation.core.settings import ConfigError, Setting, settings_by_name

# Every number of three significant digits that could end a range in a hint.
_ROUND_NUMBERS = [float(f"{digits}e{power}") for power in range(-5, 4) for digits in range(100, 1000)]


def probed_config(config: Config, settings: Mapping[str, Any]) -> Config:
    """The config with some of its world's settings changed. Raises ConfigError if that could show nothing.

    Whatever can follow from a changed setting does so. A time to hold that stayed fixed while the prey slowed
    down would count a free prey as held. A probe is of the full task, so the curriculum has no say.
    """
    for name in settings.keys() & config.world.breeding:
        raise ConfigError(
            f"world.{name} only affects how teams are bred, so it changes nothing for a finished team.",
            f"world.{name}",
        )
    start = config.model_copy(update={"world": config.world.canonical()})
    changes = {f"world.{name}": value for name, value in settings.items()}
    changed = start.changed(changes | {"curriculum": {}})
    changed.world.check_scorable()
    for key, setting in settings_of(changed).items():
        if key in changes and (unmet := unmet_requirements(setting, changed)):
            raise ConfigError(f"{key} has {no_effect(unmet)}", key)
    return changed


def suggested_values(config: Config, name: str) -> list[Any]:
    """The world's suggestions, less such as half an arena in which the robots no longer fit."""
    return [value for value in config.world.probes()[name] if _can_probe(config, name, value)]


def other_arenas(config: Config) -> dict[str, dict[str, Any]]:
    """The world's suggestions, less such as more discs than leave room for the robots."""
    return {name: changes for name, changes in config.world.other_arenas().items() if _fits(config, changes)}


def probe_range(config: Config, name: str) -> Setting | None:
    """A suggested setting, narrowed to the values that the others leave open. None if no suggestion is."""
    setting, usable = settings_by_name(type(config.world))[name], suggested_values(config, name)
    can_probe = partial(_can_probe, config, name)
    if not config.world.probes()[name]:
        usable = list(filter(can_probe, [getattr(config.world, name)]))
    if not usable:
        return None
    if setting.minimum is None or setting.maximum is None:
        return replace(setting, choices=tuple(filter(can_probe, setting.choices)))
    values: Sequence[float]
    if setting.type == "integer":
        values = range(int(setting.minimum), int(setting.maximum) + 1)
    else:
        values = sorted(filter(setting.admits, {setting.minimum, setting.maximum, *usable, *_ROUND_NUMBERS}))
    # Settings limit each other from above or below, so what is left open is one stretch.
    inside = values.index(usable[0])
    first = bisect_left(values, True, hi=inside, key=can_probe)
    end = bisect_right(values, False, lo=inside, key=lambda value: not can_probe(value))
    return replace(setting, minimum=values[first], maximum=values[end - 1])


def _can_probe(config: Config, name: str, value: Any) -> bool:
    return _fits(config, {name: value})


def _fits(config: Config, changes: Mapping[str, Any]) -> bool:
    try:
        probed_config(config, changes)
    except ConfigError:
        return False
    return True
