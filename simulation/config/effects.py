"""Which of a config's settings have an effect, given the others."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from typing import Any

from simulation.config.changes import dotted
from simulation.config.curriculum import Curriculum, start_settings
from simulation.config.model import Config
from simulation.config.sections import ALL_SECTIONS
from simulation.config.sweep import combinations
from simulation.core.settings import Requirement, Setting, describe
from simulation.methods.base import MethodSettings
from simulation.worlds.base import WorldSettings
from simulation.worlds.tallies import weight_settings


def settings_of(config: Config) -> dict[str, Setting]:
    """The settings that a config has with its kinds, by dotted key."""
    return settings_by_key(type(config.world), type(config.method))


def own_values(config: Config) -> dict[str, Any]:
    """The kinds and the value of each setting, before any sweep or condition, by dotted key."""
    values = {setting.name: getattr(config, setting.name) for setting in describe(Config)}
    return values | dotted({section: dict(getattr(config, section)) for section in ALL_SECTIONS})


def unmet_requirements(setting: Setting, config: Config) -> list[Requirement]:
    return [requirement for requirement in setting.only_if if not requirement.is_met(config)]


def effective_settings(config: Config) -> dict[str, Any]:
    """What decides the result of a run: two configs that agree in these are the same experiment."""
    idle = {key for key, setting in settings_of(config).items() if unmet_requirements(setting, config)}
    values = own_values(config.model_copy(update={"world": config.world.canonical()}))
    return {key: value for key, value in values.items() if key not in idle}


def never_met(key: str, runs: list[Config]) -> list[Requirement]:
    """What keeps a setting from having an effect in any of these runs. Empty if it has one somewhere."""
    unmet: dict[Requirement, None] = {}
    for run in runs:
        if setting := settings_of(run).get(key):
            if not (missing := unmet_requirements(setting, run)):
                return []
            unmet |= dict.fromkeys(missing)
    return list(unmet)


def no_effect(unmet: Iterable[Requirement]) -> str:
    return f"no effect unless {' and '.join(map(str, unmet))}."


def idle_settings(config: Config) -> dict[str, str]:
    """The settings whose own value counts in no run although they are not swept, and why, to follow "has"."""
    planned = combinations(config)
    idle = {}
    for key in settings_of(config).keys() - config.sweep.keys():
        if not (reached := [one.config for one in planned if key not in one.changes]):
            idle[key] = "no effect, as every condition sets its own."
        elif unmet := never_met(key, reached):
            idle[key] = no_effect(unmet)
    return idle


def surely_idle(config: Config) -> set[str]:
    """The keys of settings that are switched off by one which no condition varies. Quick for any study."""
    varied = {key for changes in (config.sweep, *config.conditions.values()) for key in changes}
    return {
        key
        for key, setting in settings_of(config).items()
        if key not in varied
        and any(
            # A varied starting value bears on the curriculum, and on the setting that it starts.
            all(requirement.key not in other for other in varied)
            for requirement in unmet_requirements(setting, config)
        )
    }


def canonical(config: Config) -> Config:
    """The config with its world in canonical form, unless that would change the result of a condition."""
    simpler = config.model_copy(update={"world": config.world.canonical()})
    before, after = ([effective_settings(one.config) for one in combinations(c)] for c in (config, simpler))
    return simpler if before == after else config


@cache
def settings_by_key(world: type[WorldSettings], method: type[MethodSettings]) -> dict[str, Setting]:
    found = {setting.name: setting for setting in describe(Config)}
    sections = {"world": describe(world), "method": describe(method), **task_settings(world)}
    for section, settings in sections.items():
        found |= {f"{section}.{setting.name}": setting for setting in settings}
    return found


@cache
def task_settings(world: type[WorldSettings]) -> dict[str, list[Setting]]:
    """What the controller, the objective and the curriculum may hold in a kind of world, by section."""
    weights = weight_settings(world.objective_type)
    tallies = tuple(weight.name for weight in weights)
    pace = [
        replace(setting, type="choice", choices=tallies) if setting.name == "tally" else setting
        for setting in describe(Curriculum)
    ]
    return {
        "controller": describe(world.controller_type),
        "objective": weights,
        "curriculum": [*start_settings(world).values(), *pace],
    }
