"""The kinds of world and of method: those that ship with predprey, and those that others define."""

import importlib
import inspect
import pkgutil
import re
from collections import defaultdict
from functools import cache, partial
from typing import Any, ClassVar, Self

from simulation.core.entry_points import Plugin, load_plugins
from simulation.core.settings import ConfigError, Settings, describe, plain_word


class KindSettings(Settings):
    """The settings of one of several kinds of world, or of method. A class is a kind by declaring its `kind`."""

    # Where the kinds that ship with predprey are, and the entry points by which other packages name theirs.
    package: ClassVar[str]
    entry_point_group: ClassVar[str]
    title: ClassVar[str]
    # Settings whose namesakes in other kinds mean something else, so a change of kind does not carry them over.
    unshared: ClassVar[tuple[str, ...]] = ()
    kind: str

    def __new__(cls, /, *args: Any, **values: Any) -> Self:
        """A config holds only a kind's name, so such a class would be run and stored as its parent."""
        if (name := _kind_name(cls)) and "kind" not in inspect.get_annotations(cls):
            raise ConfigError(
                f"{_place(cls)} would be taken for {name}, whose kind it inherits. Give it its own, such as "
                f'kind: Literal["my_{name}"] = "my_{name}".'
            )
        return super().__new__(cls)

    @classmethod
    def __pydantic_init_subclass__(cls, **kwargs: Any) -> None:
        if (name := _kind_name(cls)) and "kind" in inspect.get_annotations(cls):
            _define(cls, name)
            if "title" not in vars(cls):
                cls.title = name.replace("_", " ").capitalize()

    def import_code(self) -> None:
        """Whatever else the kind needs in order to run. A worker must not offer a plug-in that it only half has."""

    @classmethod
    def modules(cls) -> list[str]:
        """Where the kinds that ship with predprey are defined."""
        found = pkgutil.iter_modules(importlib.import_module(cls.package).__path__)
        return [f"{cls.package}.{module.name}" for module in found]

    @classmethod
    def built_in_kinds(cls) -> dict[str, type[Self]]:
        """The kinds that ship with predprey, by name."""
        _import_built_in(cls)
        return {name: kind for name, kind in sorted(_DEFINED[cls.package].items()) if _is_built_in(kind)}

    @classmethod
    def kinds(cls) -> dict[str, type[Self]]:
        """Those, and then the kinds of installed packages: all that any process of this installation has."""
        plugins = cls.plugins()
        return cls.built_in_kinds() | {
            name: kind for name, kind in cls.all_kinds().items() if name in plugins
        }

    @classmethod
    def all_kinds(cls) -> dict[str, type[Self]]:
        """Also those that the running program has defined."""
        _import_built_in(cls)
        broken = [name for name, plugin in cls.plugins().items() if plugin.problem]
        defined = sorted(_DEFINED[cls.package].items())
        return {name: kind for name, kind in defined if name not in broken or _is_built_in(kind)}

    @classmethod
    @cache
    def plugins(cls) -> dict[str, Plugin]:
        """What installed packages offer, by kind, whether or not it can be used."""
        return load_plugins(cls.entry_point_group, partial(_check_plugin, cls))


# By the package of their family, and then by name.
_DEFINED: defaultdict[str, dict[str, Any]] = defaultdict(dict)


@cache
def _import_built_in(family: type[KindSettings]) -> None:
    for module in family.modules():
        importlib.import_module(module)


def _kind_name(settings: type[KindSettings]) -> str:
    default = settings.model_fields["kind"].default
    return default if isinstance(default, str) else ""


def _is_built_in(kind: type[KindSettings]) -> bool:
    return kind.__module__.startswith(f"{kind.package}.")


def _place(kind: type) -> str:
    return f"{kind.__module__}.{kind.__qualname__}"


def _define(kind: type[KindSettings], name: str) -> None:
    """A class may replace only its earlier self, as when a notebook's cell is run again."""
    if name != plain_word(name) or not re.fullmatch(r"\w{1,64}", name):
        raise ConfigError(f"The kind of {_place(kind)} must be small letters, digits and _, not {name!r}.")
    if not _is_built_in(kind):
        _import_built_in(kind)
    if _place(other := _DEFINED[kind.package].get(name, kind)) != _place(kind):
        raise ConfigError(
            f"{_place(kind)} cannot have the kind {name}, which is that of {_place(other)}. Give it another."
        )
    _DEFINED[kind.package][name] = kind


def _check_plugin(family: type[KindSettings], name: str, kind: Any) -> None:
    if not (isinstance(kind, type) and issubclass(kind, family)):
        raise TypeError(f"its entry point must name a subclass of {family.__name__}, not {kind!r}")
    if _is_built_in(kind):
        raise ValueError(f"{_place(kind)} is part of predprey")
    # The form describes every kind, and shows its defaults.
    describe(kind)
    defaults = kind.model_validate({})
    if defaults.kind != name:
        raise ValueError(f"its entry point must have the name of its kind, {defaults.kind}")
    defaults.import_code()
