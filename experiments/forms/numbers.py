"""Numbers as people type them, or paste them from a spreadsheet. What is ambiguous is refused."""

import csv
import re
from typing import Any

from simulation.config.errors import shown
from simulation.config_files import parse_toml

_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_SPACE_IN_THOUSANDS = re.compile(r"(?<=\d)[\s'_](?=\d{3}\b)")
_DOTTED_THOUSANDS = re.compile(r"[1-9]\d{0,2}\.\d{3}")
_FRACTION = re.compile(r"(\d{1,15}) ?/ ?([1-9]\d{0,15})")
_LAST_COMMA = re.compile(r",(?=\r?$)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^\s*[\w.]+\s*=\s*\[", re.MULTILINE)

Row = tuple[int, list[str]]  # a line's number, and its cells


class Unreadable(ValueError):
    """Its text follows a setting's name: "world.gaits" + " has 3 numbers in line 2…"."""


def read_integer(text: str) -> int | float | str:
    """Text that is no whole number is passed on, for the config to refuse in its own words."""
    plain = _plain(text)
    if _DOTTED_THOUSANDS.fullmatch(plain):
        raise Unreadable(f"is ambiguous as {plain}. Write a whole number without a point.")
    if _THOUSANDS.fullmatch(plain):
        plain = plain.replace(",", "")
    if re.fullmatch(r"[-+]?\d{1,30}", plain):
        return int(plain)
    return float(plain) if _NUMBER.fullmatch(plain) and "," not in plain else text


def read_number(text: str) -> float | str:
    """A fraction is understood, and so is a decimal comma unless it could also separate thousands."""
    plain = _plain(text)
    if fraction := _FRACTION.fullmatch(plain):
        return int(fraction[1]) / int(fraction[2])
    if _THOUSANDS.fullmatch(plain):
        if "." not in plain and plain.count(",") == 1:
            either = f"{plain.replace(',', '')} or {plain.replace(',', '.')}"
            raise Unreadable(f"is ambiguous as {plain}. Write {either}.")
        plain = plain.replace(",", "")
    number = _cell_number(plain)
    return text if number is None else number


def read_list(text: str, name: str, length: int) -> Any:
    """Numbers in a row or a column, or as a config file has them."""
    if _is_toml(text):
        return _from_toml(text, name)
    one_per_line = len(_lines_with_numbers(text)) == length
    rows = _body(_rows(_LAST_COMMA.sub("", text), decimal_commas=one_per_line))
    return [_number_in(cell, line) for line, cells in rows for cell in cells if cell]


def read_table(text: str, name: str, columns: tuple[str, ...]) -> Any:
    """Rows of `columns`, found by their headings or else in order, or as a config file has them."""
    if _is_toml(text):
        return _from_toml(text, name)
    rows = _rows(text)
    if headed := _under_headings(rows, columns):
        return headed
    table = [(line, [_number_in(cell, line) for cell in cells if cell]) for line, cells in _body(rows)]
    numbered = all(
        len(row) == len(columns) + 1 and row[0] == place for place, (_, row) in enumerate(table, 1)
    )
    for line, row in table:
        if len(row) != len(columns) and not numbered:
            raise Unreadable(
                f"needs {len(columns)} numbers in each line, but line {line} has {len(row)}. Leave out other "
                f"columns, or head the right ones {' and '.join(columns)}."
            )
    return [row[numbered:] for _, row in table]


def _under_headings(rows: list[Row], columns: tuple[str, ...]) -> list[list[float]] | None:
    for index, (_, cells) in enumerate(rows):
        words = [re.findall(r"[a-z]+", cell.casefold()) for cell in cells]
        matches = [[place for place, found in enumerate(words) if column in found] for column in columns]
        if not all(matches) or len({places[0] for places in matches}) < len(columns):
            continue
        for column, places in zip(columns, matches, strict=True):
            if len(places) > 1:
                raise Unreadable(f"has {len(places)} columns headed {column}. Keep only one.")
        return [
            [_number_in(row[place] if place < len(row) else "", line) for (place,) in matches]
            for line, row in _without_units(rows[index + 1 :])
        ]
    return None


def _rows(text: str, decimal_commas: bool = False) -> list[Row]:
    """The lines that hold anything. Titles may use any punctuation, so the numbers decide the delimiter."""
    sample = "".join(_lines_with_numbers(text)[-2:])
    delimiter = next((mark for mark in "\t;" + "," * (not decimal_commas) if mark in sample), " ")
    lines = [line.strip() if delimiter == " " else line for line in text.splitlines()]
    try:
        table = [next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []) for line in lines]
    except csv.Error as error:
        raise Unreadable(f"cannot be read as a table: {error}.") from None
    rows = [(number, [cell.strip() for cell in cells]) for number, cells in enumerate(table, 1)]
    return [row for row in rows if any(row[1])]


def _body(rows: list[Row]) -> list[Row]:
    """Without the titles and headings above the numbers."""
    first = (index for index, (_, cells) in enumerate(rows) if _starts_with_number(cells))
    return rows[next(first, 0) :]


def _without_units(rows: list[Row]) -> list[Row]:
    """A line of units may stand between the headings and the numbers."""
    units = bool(rows) and all(_cell_number(cell) is None for cell in rows[0][1])
    return rows[units:]


def _starts_with_number(cells: list[str]) -> bool:
    return _cell_number(next(filter(None, cells))) is not None


def _lines_with_numbers(text: str) -> list[str]:
    return [line for line in text.splitlines() if re.match(r"\W*\d", line)]


def _number_in(cell: str, line: int) -> float:
    number = _cell_number(cell)
    if number is None:
        raise Unreadable(f"needs a number in line {line}, not {shown(cell)}.")
    return number


def _cell_number(cell: str) -> float | None:
    """No list or table takes numbers above 1,000, so a comma in one is a decimal comma."""
    plain = cell.replace("−", "-")
    return float(plain.replace(",", ".")) if _NUMBER.fullmatch(plain) else None


def _plain(text: str) -> str:
    return _SPACE_IN_THOUSANDS.sub("", text.strip().replace("−", "-"))


def _is_toml(text: str) -> bool:
    return text.lstrip().startswith("[") or bool(_ASSIGNMENT.search(text))


def _from_toml(text: str, name: str) -> Any:
    """A bare list, the line `name = [...]`, or a whole file such as `predprey prey` writes."""
    table = parse_toml(text if _ASSIGNMENT.search(text) else f"{name} = {text.strip()}")
    for place in (table, *table.values()):
        if isinstance(place, dict) and name in place:
            return place[name]
    raise Unreadable(f"is not in what was pasted: it has no line {name} = [...].")
