"""One setting in a form: its field, and the way between its value and the text in that field."""

import json
import re
from collections.abc import Mapping
from fractions import Fraction
from typing import Any

from django import forms

from experiments.forms.numbers import Unreadable, read_integer, read_number
from experiments.forms.tables import read_list, read_table
from simulation.config.errors import shown
from simulation.config_files import parse_value
from simulation.core.settings import ConfigError, Setting

_SWITCH = {"true": True, "on": True, "yes": True, "false": False, "off": False, "no": False}
_MOST_ROWS_SHOWN = 100
PASTED_TYPES = ("list", "table", "tables")


def field_for(setting: Setting, titles: Mapping[str, str] | None = None) -> forms.Field:
    """A field that accepts any text, so that the config alone decides what is allowed. `titles` are its choices'."""
    common: dict[str, Any] = {"label": setting.title, "help_text": setting.help, "required": False}
    if setting.type == "boolean":
        return forms.BooleanField(**common)
    widget: forms.Widget
    if setting.type == "choice":
        widget = forms.Select(
            choices=[
                (choice, (titles or {}).get(choice) or choice_title(choice)) for choice in setting.choices
            ]
        )
    elif setting.type in ("list", "table"):
        fewest, _ = setting.items or (0, 0)
        rows = min(max(fewest, 4), 10) if setting.columns else 2
        hint = ", ".join(setting.columns)
        widget = forms.Textarea({"rows": rows, "class": "mono", "spellcheck": "false", "placeholder": hint})
    elif setting.type == "text" or (setting.minimum or 0) < 0:  # a phone's number pad has no minus
        widget = forms.TextInput()
    else:
        widget = forms.TextInput({"inputmode": "numeric" if setting.type == "integer" else "decimal"})
    # A pasted table's leading tab is an empty cell, and its lines are counted as they were pasted.
    return forms.CharField(widget=widget, strip=False, **common)


def choice_title(choice: str) -> str:
    return choice.replace("_", " ").capitalize()


def as_text(setting: Setting, value: Any) -> str:
    """What a field shows for a value. Reading it gives the same value again."""
    if value is None or value == ():
        return ""
    if setting.type == "table":
        return "\n".join([", ".join(setting.columns), *(", ".join(map(_plain, row)) for row in value)])
    if setting.type == "list":
        return ", ".join(map(_plain, value))
    if setting.type == "number" and value > 0 and len(repr(value)) > 12:
        fraction = Fraction(value).limit_denominator(10_000)
        if float(fraction) == value:
            return str(fraction)  # 1/300, not 0.0033333333333333335
    return _plain(value)


def as_short_text(value: Any) -> str:
    """A value among others on one line."""
    return json.dumps(value) if isinstance(value, list | tuple) else _plain(value)


def as_read(setting: Setting, value: Any) -> list[list[str]]:
    """What was made of a pasted list or table, as rows of cells under a row of headings. Empty if it is neither."""
    if not isinstance(value, list) or not 0 < len(value) <= _MOST_ROWS_SHOWN:
        return []
    if setting.type == "list":
        return [[str(place) for place in range(1, len(value) + 1)], [_cell(number) for number in value]]
    if not all(isinstance(row, list) for row in value):
        return []
    return [
        ["row", *setting.columns],
        *([str(count), *map(_cell, row)] for count, row in enumerate(value, 1)),
    ]


def read(key: str, setting: Setting, text: str) -> Any:
    """The value that a text stands for. Raises ConfigError."""
    try:
        if setting.type in PASTED_TYPES and text.strip().casefold() in ("", "none"):
            return []
        if setting.type in ("table", "tables"):
            return read_table(text, setting)
        if setting.type == "list":
            return read_list(text, setting)
        if setting.type == "boolean":
            return _SWITCH.get(text.strip().casefold(), text.strip())
        return {"integer": read_integer, "number": read_number}.get(setting.type, str)(text.strip())
    except Unreadable as error:
        raise ConfigError(f"{key} {error}", key) from None
    except ConfigError as error:
        raise ConfigError(f"{key}: {error}", key) from None


def read_several(key: str, setting: Setting, text: str) -> list[Any]:
    """The values of a sweep axis. Semicolons or tabs may separate them, which frees the decimal comma."""
    if setting.type in PASTED_TYPES:
        values = parse_value(f"[{text}]")
        return values if isinstance(values, list) else [text]
    separator = ";" if ";" in text else "," if "," in text and "\t" not in text else r"\s+"
    if separator == "," and re.search(r"\d,0\d\d\b", text):
        raise ConfigError(f"Commas separate the values of {key}, so write 1000 rather than 1,000.", key)
    items = re.split(separator, text.strip("[] "))
    return [read(key, setting, item.strip("\"' ")) for item in items if item.strip()]


def _cell(value: Any) -> str:
    return _plain(value) if isinstance(value, float) else shown(value)


def _plain(value: Any) -> str:
    if isinstance(value, bool):
        return "on" if value else "off"
    return repr(value).removesuffix(".0") if isinstance(value, float) else str(value)
