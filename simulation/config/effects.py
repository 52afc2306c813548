"""Which of a config's settings have an effect, given the others."""

from functools import cache
from typing import Any

from simulation.config.model import SECTIONS, Config, dotted
from simulation.core.settings import Requirement, Setting, Settings, describe


def settings_of(config: Config) -> dict[str, Setting]:
    """The settings that a config has with its kinds, by dotted key."""
    return _by_key(*(type(getattr(config, section)) for section in SECTIONS))


def own_values(config: Config) -> dict[str, Any]:
    """The kinds and the value of each setting, before any sweep or condition, by dotted key."""
    values = {setting.name: getattr(config, setting.name) for setting in describe(Config)}
    return values | dotted({section: dict(getattr(config, section)) for section in SECTIONS})


def unmet_requirements(setting: Setting, config: Config) -> list[Requirement]:
    return [requirement for requirement in setting.only_if if not requirement.is_met(config)]


def effective_settings(config: Config) -> dict[str, Any]:
    """What decides the result of a run: two configs that agree in these give the same one."""
    idle = {key for key, setting in settings_of(config).items() if unmet_requirements(setting, config)}
    values = own_values(config.model_copy(update={"world": config.world.canonical()}))
    return {key: value for key, value in values.items() if key not in idle}


@cache
def _by_key(*kinds: type[Settings]) -> dict[str, Setting]:
    found = {setting.name: setting for setting in describe(Config)}
    for section, kind in zip(SECTIONS, kinds, strict=True):
        found |= {f"{section}.{setting.name}": setting for setting in describe(kind)}
    return found
