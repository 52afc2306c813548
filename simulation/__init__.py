"""Evolve and study predator teams from Python. docs/python.md is the guide.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simulation.analysis.figures.behaviour import plot_episode, plot_heat_maps
    from simulation.api import Results, configure, evolve, load
    from simulation.behaviour.totals import team_measures
    from simulation.config.model import Config
    from simulation.core.episode import Episode
    from simulation.core.settings import ConfigError
    from simulation.methods.base import Method, MethodSettings, Trial
    from simulation.storage.errors import StorageError
    from simulation.teams.team import Team

_HOMES = {
    "Config": "config.model",
    "ConfigError": "core.settings",
    "Episode": "core.episode",
    "Method": "methods.base",
    "MethodSettings": "methods.base",
    "Results": "api",
    "StorageError": "storage.errors",
    "Team": "teams.team",
    "Trial": "methods.base",
    "configure": "api",
    "evolve": "api",
    "load": "api",
    "plot_episode": "analysis.figures.behaviour",
    "plot_heat_maps": "analysis.figures.behaviour",
    "team_measures": "behaviour.totals",
}
__all__ = [
    "Config",
    "ConfigError",
    "Episode",
    "Method",
    "MethodSettings",
    "Results",
    "StorageError",
    "Team",
    "Trial",
    "configure",
    "evolve",
    "load",
    "plot_episode",
    "plot_heat_maps",
    "team_measures",
]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(importlib.import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
