"""Turns what pydantic found into messages that name the setting and what is allowed."""

import re
import reprlib
from collections.abc import Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from simulation.core.limits import MAX_LISTED_MISTAKES
from simulation.core.settings import ConfigError, Settings, SeveralMistakes, settings_by_name

_SHAPES = {
    "sweep": 'a table of settings with lists of values, such as "world.predators" = [2, 3, 4]',
    "conditions": 'a table of named tables of settings, such as [conditions.pairs] with "world.predators" = 2',
}


class BadValue(ConfigError):
    """A mistake in one key or value, whatever the other settings are."""


class _Brief(reprlib.Repr):
    def repr_int(self, x: int, level: int) -> str:
        # TOML can spell in hexadecimal a number that Python declines to write out.
        return super().repr_int(x, level) if x.bit_length() < 1000 else "a huge number"


def explain(
    error: ValidationError, settings: type[Settings], prefix: str, neighbours: Mapping[str, type[Settings]]
) -> ConfigError:
    """The mistakes in one table. A key in the wrong table is looked for among its `neighbours`."""
    first_of_each: dict[Any, Mapping[str, Any]] = {}
    for problem in error.errors():
        first_of_each.setdefault(problem["loc"][:1], problem)
    listed = list(first_of_each.values())[:MAX_LISTED_MISTAKES]
    return SeveralMistakes([_explained(problem, settings, prefix, neighbours) for problem in listed])


def independent(problems: Iterable[ConfigError], of: Sequence[ConfigError]) -> list[ConfigError]:
    """The problems that say nothing of a setting already at fault, and so cannot be blaming its stand-in."""
    at_fault = {earlier.key for earlier in of} - _SHAPES.keys()

    def is_consequence(problem: ConfigError) -> bool:
        counted = re.findall(r"\d (\w+)", str(problem))  # as in "to fit 3 predators"
        named = re.findall(r"\w+(?:\.\w+)?", str(problem))
        return any(key in named or key.partition(".")[2] in counted for key in at_fault)

    return [problem for problem in problems if isinstance(problem, BadValue) or not is_consequence(problem)]


def _explained(
    problem: Mapping[str, Any],
    settings: type[Settings],
    prefix: str,
    neighbours: Mapping[str, type[Settings]],
) -> ConfigError:
    if isinstance(cause := problem.get("ctx", {}).get("error"), ConfigError):
        return cause
    if not problem["loc"]:
        return ConfigError(f"{prefix.rstrip('.') or 'config'}: {problem['msg']}.")
    name, *inside = problem["loc"]
    key = f"{prefix}{name}"
    if problem["type"] in ("extra_forbidden", "invalid_key"):
        return BadValue(_unknown_key(str(name), settings, prefix, neighbours), key)
    described = settings_by_name(settings).get(str(name))
    allowed = described.allowed if described else _SHAPES.get(str(name))
    if allowed is None:
        return ConfigError(f"{key}: {problem['msg']}.", key)
    if described and not inside and isinstance(problem["input"], list | tuple) and described.items:
        for number, entry in enumerate(problem["input"], 1):
            if beyond := described.out_of_range(entry):
                return BadValue(f"{key} must be {allowed}, but entry {number} has {shown(beyond[0])}.", key)
    if inside:
        place = f"entry {inside[0] + 1}" if isinstance(inside[0], int) else shown(inside[0])
        return BadValue(f"{key} must be {allowed}, but {place} has {shown(problem['input'])}.", key)
    return BadValue(f"{key} must be {allowed}, not {shown(problem['input'])}.", key)


def unknown_kind(section: str, name: Any, kinds: Iterable[str], causes: Iterable[str]) -> ConfigError:
    key = f"{section}.kind"
    return BadValue(" ".join([f"{key} must be one of {', '.join(kinds)}, not {shown(name)}.", *causes]), key)


def shown(value: Any) -> str:
    """A value as its author would know it, and short."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple) and len(value) > 6:
        return f"these {len(value)}: {_Brief().repr(list(value))}"
    return _Brief().repr(list(value) if isinstance(value, tuple) else value)


def _unknown_key(
    name: str, settings: type[Settings], prefix: str, neighbours: Mapping[str, type[Settings]]
) -> str:
    keys = {
        known: f"{section}.{known}" if section else f"{known}, above the first [table]"
        for section, other in neighbours.items()
        for known in other.model_fields
    }
    keys |= {known: prefix + known for known in settings.model_fields}
    key = prefix + (name if name.isprintable() and len(name) < 60 else shown(name))
    kind = settings.model_fields["kind"].default if "kind" in settings.model_fields else ""
    opening = f"{key} is not a setting of {kind}." if kind else f"{key} is not a setting."
    here = [known for known, field in settings.model_fields.items() if not field.exclude]
    if close := get_close_matches(name[:60].casefold(), keys, n=1, cutoff=0.7):
        return f"{opening} Did you mean {keys[close[0]]}?"
    return f"{opening} The settings here are {', '.join(here)}."
