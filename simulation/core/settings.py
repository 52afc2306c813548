"""How a setting is declared, once, for the form, the files, the error messages and the reference page."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any, Literal, NamedTuple, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationInfo, field_validator
from pydantic.fields import FieldInfo

from simulation.core import limits

Source = Literal["paper", "assumed"]
SettingType = Literal["integer", "number", "boolean", "choice", "text", "list", "table", "tables", "section"]


class ConfigError(ValueError):
    """A config that cannot run. `key` is the dotted setting at fault, or empty if no single one is."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key

    @property
    def problems(self) -> Sequence["ConfigError"]:
        """Each mistake on its own."""
        return [self]


class SeveralMistakes(ConfigError):
    """Its message has a line for each, and its key is that of the first."""

    def __init__(self, problems: Sequence[ConfigError]) -> None:
        super().__init__("\n".join(map(str, problems)), problems[0].key)
        self._problems = problems

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._problems,)

    @property
    def problems(self) -> Sequence[ConfigError]:
        return self._problems


def refuse(problems: Sequence[ConfigError]) -> None:
    """Raise one ConfigError for all of these, if there are any."""
    if problems:
        listed = problems[: limits.MAX_LISTED_MISTAKES]
        raise (listed[0] if len(listed) == 1 else SeveralMistakes(listed)) from None


class Requirement(NamedTuple):
    """What another setting must be for a setting to have any effect."""

    key: str  # dotted: "world.learning"
    wording: str  # to follow the key: "is on"
    is_met: Callable[[Any], object]  # given the config of one run

    def __str__(self) -> str:
        return f"{self.key} {self.wording}"


def equals(key: str, value: Any) -> Requirement:
    wording = "is on" if value is True else f"is {value}"
    return Requirement(key, wording, lambda config: attrgetter(key)(config) == value)


def above(key: str, bound: float) -> Requirement:
    """At any stage of the curriculum."""

    def is_met(config: Any) -> bool:
        return bool(max(attrgetter(key)(config), config.curriculum.starts.get(key, bound)) > bound)

    return Requirement(key, f"is above {bound}", is_met)


def setting(
    default: Any,
    title: str,
    help: str,
    *,
    unit: str = "",
    source: Source | None = None,
    main: bool = False,
    between: tuple[float, float] | None = None,
    items: tuple[int, int] | None = None,
    columns: tuple[str, ...] = (),
    synonyms: Mapping[str, str] | None = None,
    only_if: Sequence[Requirement] = (),
) -> Any:
    """Declare a setting.

    `source` says whether a paper states the default or we assumed it, and `main` puts the setting among the
    few that a form shows first. `between` bounds a number, or each number of a list or table; `items` bounds
    the length of a list, table or text. `synonyms` maps other words that may head a pasted column to one of
    `columns`. The setting has an effect `only_if` all these requirements are met.
    """
    extra: dict[str, Any] = {
        "unit": unit,
        "source": source,
        "main": main,
        "between": between,
        "items": items,
        "columns": columns,
        "synonyms": synonyms or {},
        "only_if": tuple(only_if),
    }
    return Field(default, title=title, description=help, json_schema_extra=extra)


@dataclass(frozen=True)
class Setting:
    """All that is known about one setting. A list holds numbers; a table holds rows of `columns`."""

    name: str
    title: str
    help: str
    unit: str
    source: Source | None
    main: bool
    type: SettingType
    default: Any
    minimum: float | None
    maximum: float | None
    choices: tuple[str, ...]
    items: tuple[int, int] | None
    columns: tuple[str, ...]
    synonyms: Mapping[str, str]
    only_if: tuple[Requirement, ...]

    @property
    def allowed(self) -> str:
        """What the setting takes, worded to follow "must be"."""
        span = ""
        if self.minimum is not None and self.maximum is not None:
            span = f" from {self.minimum:,} to {self.maximum:,}"
        fewest, most = self.items or (0, 0)
        count = str(most) if fewest == most else f"{fewest} to {most}"
        return {
            "integer": f"a whole number{span}",
            "number": f"a number{span}",
            "boolean": "true or false",
            "choice": "one of " + ", ".join(self.choices),
            "text": f"one line of {count} characters",
            "list": f"a list of {count} numbers{span}",
            "table": f"{count} rows of [{', '.join(self.columns)}], with numbers{span}",
            "tables": f"{count} tables with rows of [{', '.join(self.columns)}], with numbers{span}",
            "section": "a table of settings",
        }[self.type]

    def admits(self, value: Any) -> bool:
        """Whether a value of the right type is also within bounds."""
        if self.items and not self.items[0] <= len(value) <= self.items[1]:
            return False
        if self.type == "text":
            return not any(ord(letter) < 32 or 127 <= ord(letter) < 160 for letter in value)
        return not self.out_of_range(value)

    def out_of_range(self, value: Any) -> list[float]:
        """The numbers in a value that lie beyond the bounds."""
        if self.minimum is None or self.maximum is None:
            return []
        numbers = [leaf for leaf in _leaves(value) if isinstance(leaf, int | float)]
        return [number for number in numbers if not self.minimum <= number <= self.maximum]


class Settings(BaseModel):
    """A table of settings. It forgives how a value is spelt, but never guesses what was meant."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False, str_strip_whitespace=True)

    @field_validator("*", mode="before")
    @classmethod
    def _read_as_typed(cls, value: Any, info: ValidationInfo) -> Any:
        described = settings_by_name(cls).get(info.field_name or "")
        if described is None:
            return value
        if described.type == "choice" and isinstance(value, str):
            return plain_word(value)
        if described.type == "text" and type(value) is int:
            return str(value)
        if described.type in ("integer", "number", "list", "table", "tables") and _holds_boolean(value):
            raise ValueError("true and false are not numbers")
        return value

    @field_validator("*")
    @classmethod
    def _keep_in_bounds(cls, value: Any, info: ValidationInfo) -> Any:
        described = settings_by_name(cls).get(info.field_name or "")
        if described and not described.admits(value):
            raise ValueError("out of bounds")
        return value


def describe(settings: type[Settings]) -> list[Setting]:
    """The settings that a class declares with `setting`, in order."""
    return list(settings_by_name(settings).values())


@cache
def settings_by_name(settings: type[Settings]) -> dict[str, Setting]:
    return {name: _describe(name, field) for name, field in settings.model_fields.items() if field.title}


def plain_word(text: str) -> str:
    """A choice as it is stored: "Multiple pools" and "multiple-pools" both mean multiple_pools."""
    return "_".join(text.casefold().replace("-", " ").split())


def _describe(name: str, field: FieldInfo) -> Setting:
    extra: Any = field.json_schema_extra
    minimum, maximum = extra["between"] or (None, None)
    kind = _type_of(field.annotation)
    return Setting(
        name=name,
        title=field.title or name,
        help=field.description or "",
        unit=extra["unit"],
        source=extra["source"],
        main=extra["main"],
        type=kind,
        default=field.default,
        minimum=minimum,
        maximum=maximum,
        choices=get_args(field.annotation) if kind == "choice" else (),
        items=extra["items"],
        columns=extra["columns"],
        synonyms=extra["synonyms"],
        only_if=extra["only_if"],
    )


def _type_of(annotation: Any) -> SettingType:
    if get_origin(annotation) is Literal:
        return "choice"
    if get_origin(annotation) is tuple:
        nested: dict[SettingType, SettingType] = {"list": "table", "table": "tables"}
        return nested.get(_type_of(get_args(annotation)[0]), "list")
    plain: dict[Any, SettingType] = {int: "integer", float: "number", bool: "boolean", str: "text"}
    return plain.get(annotation, "section")


def _leaves(value: Any, depth: int = 3) -> list[Any]:
    if depth and isinstance(value, list | tuple):
        return [leaf for item in value for leaf in _leaves(item, depth - 1)]
    return [value]


def _holds_boolean(value: Any) -> bool:
    return any(isinstance(leaf, bool) for leaf in _leaves(value))
