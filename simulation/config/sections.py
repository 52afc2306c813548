"""The tables that a config has, and the class of settings that each holds."""

from collections.abc import Collection, Mapping
from typing import Any

from simulation.config.curriculum import Curriculum
from simulation.config.errors import unknown_kind
from simulation.config.plugins import (
    SECTIONS,
    STAND_INS,
    broken_plugins,
    stated_plugins,
)
from simulation.core.kinds import KindSettings
from simulation.core.settings import Settings, plain_word
from simulation.worlds.base import WorldSettings

# Tables without a kind of their own. What they may hold depends on the world.
TASK_SECTIONS = ("controller", "objective", "curriculum")
ALL_SECTIONS = (*SECTIONS, *TASK_SECTIONS)
DEFAULT_KINDS = {"world": "khepera", "method": "multiple_pools"}


def kind_of(table: Mapping[str, Any], section: str) -> type[KindSettings]:
    """The class of a stored config's world or method, or of its stand-in."""
    return kind_named(section, table[section]["kind"], stated_plugins(table))


def task_sections(world: type[WorldSettings]) -> dict[str, type[Settings]]:
    """The settings of each of TASK_SECTIONS in a kind of world."""
    return dict(zip(TASK_SECTIONS, (world.controller_type, world.objective_type, Curriculum), strict=True))


def kind_named(section: str, name: Any, plugins: Collection[str] = ()) -> type[KindSettings]:
    kinds, word = SECTIONS[section].all_kinds(), plain_word(name) if isinstance(name, str) else ""
    if word in kinds:
        return kinds[word]
    if (key := f"{section}.{word}") in plugins:
        return STAND_INS[section]
    raise unknown_kind(section, name, kinds, broken_plugins([key]))
