"""What a stored config needs from other packages, and the settings that stand in where one is missing.

A config that names a kind from outside predprey says so in its `plugins`: {"method.climb": "its-package"}. That
travels with it, and tells a kind that is missing here from one that is misspelt.
"""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Annotated, Any, ClassVar, NoReturn

from pydantic import Field

from simulation.config.errors import BadValue
from simulation.core.kinds import KindSettings
from simulation.core.settings import ConfigError, Settings, plain_word
from simulation.methods.base import MethodSettings
from simulation.worlds.base import World, WorldSettings
from simulation.worlds.tallies import Objective

PLUGINS = "plugins"
SECTIONS: dict[str, type[KindSettings]] = {"world": WorldSettings, "method": MethodSettings}

_KEY = re.compile(r"(world|method)\.\w{1,64}")
_PACKAGE = re.compile(r"[\w.-]{0,100}")


class _AnyController(Settings, extra="allow"):
    pass


class _AnyObjective(Objective, extra="allow"):
    @property
    def weights(self) -> dict[str, float]:
        return {name: weight for name, weight in self if weight}


class Missing(Settings):
    """Keeps the settings of a kind that is not installed as they are, and refuses whatever needs its code."""

    title: ClassVar[str] = ""
    _reason: str = ""

    def _refuse(self) -> NoReturn:
        raise ConfigError(self._reason)


class MissingMethod(Missing, MethodSettings, extra="allow"):
    population: int = 100  # its bounds are the plug-in's own

    def build(self, world: World) -> NoReturn:
        self._refuse()


class MissingWorld(Missing, WorldSettings, extra="allow"):
    controller_type: ClassVar[type[Settings]] = _AnyController
    objective_type: ClassVar[type[Objective]] = _AnyObjective
    predators: Annotated[int, Field(ge=0, le=1000)]

    @property
    def genes(self) -> NoReturn:
        self._refuse()

    def scene(self) -> NoReturn:
        self._refuse()

    def world_type(self) -> NoReturn:
        self._refuse()


STAND_INS: dict[str, type[KindSettings]] = {"world": MissingWorld, "method": MissingMethod}


def stated_plugins(table: Mapping[str, Any]) -> Mapping[str, str]:
    """The `plugins` of a config's table, checked."""
    stated = table.get(PLUGINS, {})
    if not isinstance(stated, Mapping) or not all(
        _KEY.fullmatch(str(key)) and isinstance(package, str) and _PACKAGE.fullmatch(package)
        for key, package in stated.items()
    ):
        raise BadValue(
            'plugins must be a table of kinds and their packages, such as "method.climb" = "my-package". '
            "It is filled in for you, so you may leave it out.",
            PLUGINS,
        )
    return stated


def needed_plugins(table: Mapping[str, Any]) -> dict[str, str]:
    """The `plugins` that a table with dotted keys should state. An unknown kind is in only if it states that one."""
    stated, needed = stated_plugins(table), {}
    for section, name in _named_kinds(table):
        key, family = f"{section}.{name}", SECTIONS[section]
        if name not in family.built_in_kinds() and (name in family.all_kinds() or key in stated):
            installed = family.plugins().get(name)
            needed[key] = installed.package if installed else stated.get(key, "")
    return dict(sorted(needed.items()))


def with_unknown_kinds_stated(table: Mapping[str, Any]) -> dict[str, Any]:
    """For a table that has run, though perhaps before configs stated their plug-ins."""
    named = (f"{section}.{name}" for section, name in _named_kinds(table))
    return {**table, PLUGINS: dict.fromkeys(filter(_KEY.fullmatch, named), "") | dict(stated_plugins(table))}


def missing_plugins(plugins: Mapping[str, str]) -> dict[str, str]:
    """Those of a config's `plugins` that this process cannot use."""
    keys = ((key, *key.split(".")) for key in plugins)
    return {key: plugins[key] for key, section, name in keys if name not in SECTIONS[section].all_kinds()}


def listed(plugins: Mapping[str, str]) -> str:
    """Such as "the method climb (from the package my-package)"."""
    return " and ".join(
        f"the {key.replace('.', ' ')}" + (f" (from the package {package})" if package else "")
        for key, package in plugins.items()
    )


def missing_reason(table: Mapping[str, Any], section: str = "") -> str:
    """What a stored config lacks here, in any section or in one, as a sentence. Empty if nothing."""
    missing = missing_plugins(table.get(PLUGINS, {}))
    if not (missing := {key: package for key, package in missing.items() if key.startswith(section)}):
        return ""
    return f"This needs {listed(missing)}, which {'is' if len(missing) == 1 else 'are'} not available here."


def broken_plugins(among: Collection[str] | None = None) -> list[str]:
    """Why installed plug-ins cannot be used: all, or those of some keys. Not for visitors: it may name files."""
    return [
        plugin.problem
        for section, family in SECTIONS.items()
        for name, plugin in family.plugins().items()
        if plugin.problem and (among is None or f"{section}.{name}" in among)
    ]


def _named_kinds(table: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """By section: the table's own, and those of its sweep and conditions. Mistakes in it are left to others."""
    for section in SECTIONS:
        key, swept = f"{section}.kind", _entries(table.get("sweep")).get(f"{section}.kind")
        names = [
            _entries(table.get(section)).get("kind"),
            *(swept if isinstance(swept, list | tuple) else ()),
            *(_entries(changes).get(key) for changes in _entries(table.get("conditions")).values()),
        ]
        yield from ((section, plain_word(name)) for name in names if isinstance(name, str))


def _entries(table: Any) -> Mapping[str, Any]:
    if isinstance(table, KindSettings):
        return dict(table)
    return table if isinstance(table, Mapping) else {}
