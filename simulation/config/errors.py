"""Turns what pydantic found into one message that names the setting and what is allowed."""

import reprlib
from collections.abc import Iterable, Mapping
from difflib import get_close_matches
from typing import Any

from pydantic import ValidationError

from simulation.core.settings import ConfigError, Settings, settings_by_name

_SHAPES = {
    "sweep": 'a table of settings with lists of values, such as "world.predators" = [2, 3, 4]',
    "conditions": 'a table of named tables of settings, such as [conditions.pairs] with "world.predators" = 2',
}


def explain(
    error: ValidationError, settings: type[Settings], prefix: str, neighbours: Mapping[str, type[Settings]]
) -> ConfigError:
    """The first problem in one table. A key in the wrong table is looked for among its `neighbours`."""
    problem = error.errors()[0]
    if isinstance(cause := problem.get("ctx", {}).get("error"), ConfigError):
        return cause
    if not problem["loc"]:
        return ConfigError(f"{prefix.rstrip('.') or 'config'}: {problem['msg']}.")
    name, *inside = problem["loc"]
    key = f"{prefix}{name}"
    if problem["type"] in ("extra_forbidden", "invalid_key"):
        return ConfigError(_unknown_key(str(name), settings, prefix, neighbours), key)
    described = settings_by_name(settings).get(str(name))
    allowed = described.allowed if described else _SHAPES.get(str(name))
    if allowed is None:
        return ConfigError(f"{key}: {problem['msg']}.", key)
    if inside:
        place = f"entry {inside[0] + 1}" if isinstance(inside[0], int) else shown(inside[0])
        return ConfigError(f"{key} must be {allowed}, but {place} has {shown(problem['input'])}.", key)
    return ConfigError(f"{key} must be {allowed}, not {shown(problem['input'])}.", key)


def unknown_kind(section: str, name: Any, kinds: Iterable[str]) -> ConfigError:
    key = f"{section}.kind"
    return ConfigError(f"{key} must be one of {', '.join(kinds)}, not {shown(name)}.", key)


def shown(value: Any) -> str:
    """A value as its author would know it, and short."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, list | tuple) and len(value) > 6:
        return f"these {len(value)}: {reprlib.repr(list(value))}"
    return reprlib.repr(list(value) if isinstance(value, tuple) else value)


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
    kind = settings.model_fields["kind"].default if prefix else ""
    opening = f"{key} is not a setting of {kind}." if kind else f"{key} is not a setting."
    if close := get_close_matches(name[:60].casefold(), keys, n=1, cutoff=0.7):
        return f"{opening} Did you mean {keys[close[0]]}?"
    return f"{opening} The settings here are {', '.join(settings.model_fields)}."
