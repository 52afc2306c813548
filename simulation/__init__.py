"""Evolve and study predator teams from Python. docs/python.md is the guide.

Each name is imported when it is first used, so that importing the package costs nothing.
"""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from simulation.analysis.behaviour_figures import plot_episode, plot_heat_maps
    from simulation.analysis.team import team_measures
    from simulation.api import Results, configure, evolve
    from simulation.config import Config, ConfigError
    from simulation.episode import Episode
    from simulation.evolved import Team
    from simulation.methods.base import Method, MethodSettings, Trial

_HOMES = {
    "Config": "config",
    "ConfigError": "config",
    "Episode": "episode",
    "Method": "methods.base",
    "MethodSettings": "methods.base",
    "Results": "api",
    "Team": "evolved",
    "Trial": "methods.base",
    "configure": "api",
    "evolve": "api",
    "plot_episode": "analysis.behaviour_figures",
    "plot_heat_maps": "analysis.behaviour_figures",
    "team_measures": "analysis.team",
}
__all__ = [
    "Config",
    "ConfigError",
    "Episode",
    "Method",
    "MethodSettings",
    "Results",
    "Team",
    "Trial",
    "configure",
    "evolve",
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
