"""Settings that list a value for each predator."""

from typing import TypeVar

from simulation.core.settings import ConfigError
from simulation.worlds.base import WorldSettings

SettingsType = TypeVar("SettingsType", bound=WorldSettings)


def one_for_each_predator(settings: WorldSettings, name: str, entries: str) -> None:
    """Refuse a setting that lists some of the predators, but not exactly all."""
    if (count := len(getattr(settings, name))) not in (0, settings.predators):
        raise ConfigError(
            f"world.{name} must be empty or have {settings.predators} {entries}, one for each predator, not {count}.",
            f"world.{name}",
        )


def without_member(settings: SettingsType, member: int, *names: str) -> SettingsType:
    """The settings with one predator fewer, also in the named ones that list each predator."""
    shorter = {
        name: getattr(settings, name)[:member] + getattr(settings, name)[member + 1 :] for name in names
    }
    return settings.model_copy(update={"predators": settings.predators - 1, **shorter})
