"""Lists and tables as people paste them. Each number lands in its right place, or its line is refused."""

import re
from collections.abc import Iterator
from itertools import pairwise, takewhile
from statistics import mode
from typing import Any

from experiments.forms.cells import Line, cells_of, delimiter_of, lines_of, lines_of_numbers
from experiments.forms.numbers import Unreadable, plain_number, read_number
from simulation.config.errors import shown
from simulation.config_files import parse_toml
from simulation.core.settings import Setting

_LAST_COMMA = re.compile(r",(?=\r?$)", re.MULTILINE)
_ASSIGNMENT = re.compile(r"^[ \t]*[\"\w.]+[ \t]*=\s*\[", re.MULTILINE)
_SUMMARY = re.compile(r"\W*(mean|average|avg|median|total|sum|sd|std|stdev|min|max)\W*", re.IGNORECASE)
_RADIANS = re.compile(r"(?<![a-z])rad(ian)?s?\b", re.IGNORECASE)
_NOT_MM = re.compile(
    r"(?<![a-z'])(c?m|(centi)?met(er|re)s?|inch(es)?|px|pixels?)\b|(?<=[(\[])in(?=[)\]])|%", re.IGNORECASE
)


def read_list(text: str, setting: Setting) -> Any:
    """Numbers in a row or a column, or as a config file has them."""
    if _is_toml(text):
        return _from_toml(text, setting.name)
    text = _LAST_COMMA.sub("", text)
    fewest, _ = setting.items or (0, 0)
    # In a column a comma is a decimal comma, also if a line is missing or mistyped.
    is_column = len(lines_of_numbers(text)) >= max(0.75 * fewest, 2)
    head, body = _head_and_body(lines_of(text, delimiter_of(text, decimal_commas=is_column)))
    _refuse_other_units(head, setting)
    if body and len(body) >= 2 * (width := mode(len(line.filled) for line in body)) > 2:
        raise Unreadable(
            f"has {width} columns, which could be read across or down. Give one row or one column."
        )
    # A list may be laid out with gaps. Only if numbers are missing is a gap where one should be.
    complete = sum(len(line.filled) for line in body) >= fewest
    return [
        _number_in(cell, line, setting)
        for line in body
        for cell in (line.filled if complete else line.cells[line.cells.index(line.filled[0]) :])
    ]


def read_table(text: str, setting: Setting) -> Any:
    """Rows of the setting's columns, found by their headings or else in order, or as a config file has them."""
    if _is_toml(text):
        return _from_toml(text, setting.name)
    delimiter = delimiter_of(text)
    lines = lines_of(text, delimiter)
    headed = next((index + 1 for index, line in enumerate(lines) if any(_headings(line, setting))), 0)
    head, body = _head_and_body(lines[headed:])
    head = lines[:headed] + head
    if not body:
        return []
    _refuse_other_units(head, setting)
    # The columns that most lines fill. The others are margins, or notes on a few lines.
    used = mode(tuple(place for place, cell in enumerate(line.cells) if cell) for line in body)
    if headed:
        places, width = _under_headings(lines[headed - 1], setting, body, used, delimiter)
        _refuse_all_but_units(head[headed:])
    else:
        _refuse_unknown_headings(head, setting, used)
        places, width = _in_order(setting, body, used), used[-1] + 1
    numbering = used[0] if used[0] not in places and _counts_up(body, used[0]) else None
    return [_row(line, count, setting, places, width, numbering) for count, line in enumerate(body, 1)]


def _head_and_body(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The titles and headings, and the lines below them. Text without any number is all body, and so refused."""
    head = list(
        takewhile(lambda line: not line.holds_numbers and plain_number(line.filled[0]) is None, lines)
    )
    return ([], lines) if len(head) == len(lines) else (head, lines[len(head) :])


def _columns_named(text: str, setting: Setting) -> list[str]:
    """A heading such as "Turning angle (deg)" names the column turn."""
    words = re.findall(r"[a-z]+", text.casefold())
    # A short name such as x or y1 must stand alone, as any word might start with it.
    symbols = re.findall(r"[a-z]+\d*", re.sub(r"[ _](?=\d)", "", text.casefold()))
    named = [
        column
        for column in setting.columns
        if (column in symbols if len(column) <= 2 else any(word.startswith(column) for word in words))
    ]
    return named or list(dict.fromkeys(setting.synonyms[word] for word in words if word in setting.synonyms))


def _headings(line: Line, setting: Setting) -> Iterator[list[str]]:
    """Each way to cut a line into headings that name every column. It may have been typed above a pasted table."""
    for cells in (
        line.cells,
        *(cells_of(line.text, mark) for mark in "\t;,"),
        re.split(r" {2,}", line.text.strip()),
    ):
        named = [_columns_named(cell, setting) for cell in cells]
        if all([column] in named for column in setting.columns):
            yield cells


def _under_headings(
    line: Line, setting: Setting, body: list[Line], used: tuple[int, ...], delimiter: str
) -> tuple[list[int], int]:
    """The place of each column, and how many places have a heading."""
    width = used[-1] + 1
    for cells in _headings(line, setting):
        if len(cells) == width - 1 and _counts_up(body, 0):
            cells = ["", *cells]  # R gives its row numbers no heading
        # Where spaces or another mark divide the headings, only their number shows that they line up.
        if len(cells) == width or (len(cells) > width and delimiter != " " and cells == line.cells):
            places = [_place_of(column, cells, setting) for column in setting.columns]
            _refuse_other_order(cells, body, setting)
            return places, len(cells)
    raise Unreadable(
        f"has headings in line {line.number} that do not line up with the {width} cells of line {body[0].number}, "
        f"{shown(body[0].text.strip())}. Give each column one heading."
    )


def _place_of(column: str, headings: list[str], setting: Setting) -> int:
    places = [place for place, heading in enumerate(headings) if _columns_named(heading, setting) == [column]]
    by_name = [place for place in places if column in headings[place].casefold()] or places
    if len(by_name) > 1:
        raise Unreadable(f"has {len(by_name)} columns headed {column}. Keep only one.")
    return by_name[0]


def _in_order(setting: Setting, body: list[Line], used: tuple[int, ...]) -> list[int]:
    """The place of each column where there are no headings. A first column may number the rows."""
    numbered = _counts_up(body, used[0])
    if len(used) - numbered == len(setting.columns):
        return list(used[numbered:])
    first = next(line for line in body if len(line.filled) == len(used))
    besides = " besides its own number" if numbered else ""
    raise Unreadable(
        f"needs {len(setting.columns)} numbers in each line, but line {first.number} has {len(used) - numbered}"
        f"{besides}: {shown(first.text.strip())}. {_how_to_head(setting)}"
    )


def _row(
    line: Line, count: int, setting: Setting, places: list[int], width: int, numbering: int | None
) -> list[float]:
    if summary := next(filter(_SUMMARY.fullmatch, line.cells), None):
        raise Unreadable(
            f"has {shown(summary)} in line {line.number}. Leave out rows that sum up the others."
        )
    if numbering is not None:
        _refuse_misnumbered(line, numbering, count)
    numbers = [
        _number_in(line.cell(place), line, setting, f" for {column}")
        for column, place in zip(setting.columns, places, strict=True)
    ]
    if extra := [cell for cell in line.cells[width:] if plain_number(cell) is not None]:
        raise Unreadable(f"has a number too many in line {line.number}: {shown(extra[0])}.")
    return numbers


def _counts_up(body: list[Line], place: int) -> bool:
    """Whether a column numbers the rows: it starts at 1, and mostly goes up by 1."""
    numbers = [plain_number(line.cell(place)) for line in body]
    steps = sum(a is not None and b == a + 1 for a, b in pairwise(numbers))
    return numbers[0] == 1 and 2 * steps >= len(body) - 1 > 0


def _refuse_other_order(headings: list[str], body: list[Line], setting: Setting) -> None:
    """A column headed "Gait" says which row of the gaits each line is."""
    for place, heading in enumerate(headings):
        is_numbering = re.fullmatch(rf"{setting.name}?(\W*|[ _]?(number|no\.?|id))", heading, re.IGNORECASE)
        if is_numbering and plain_number(body[0].cell(place)) is not None:
            for count, line in enumerate(body, 1):
                _refuse_misnumbered(line, place, count)


def _refuse_misnumbered(line: Line, place: int, count: int) -> None:
    if plain_number(line.cell(place)) != count:
        raise Unreadable(
            f"needs its rows numbered in order from 1, but line {line.number} has {_quoted(line.cell(place))} "
            f"in place of {count}."
        )


def _refuse_unknown_headings(head: list[Line], setting: Setting, used: tuple[int, ...]) -> None:
    """Headings may well say that the columns are others, or in another order."""
    for line in reversed(head):
        if len(line.filled) >= len(used) > 1 or _columns_named(line.text, setting):
            raise Unreadable(
                f"cannot tell its columns from line {line.number}, {shown(line.text.strip())}. "
                + _how_to_head(setting)
            )


def _refuse_all_but_units(lines: list[Line]) -> None:
    """One line of units may stand between the headings and the numbers."""
    for index, line in enumerate(lines):
        if index or re.search(r"\d", line.text):
            raise Unreadable(f"needs numbers in line {line.number}, not {shown(line.text.strip())}.")


def _refuse_other_units(head: list[Line], setting: Setting) -> None:
    others, own = (_NOT_MM, "lengths in mm") if setting.unit == "mm" else (_RADIANS, "angles in degrees")
    for line in head:
        if found := others.search(line.text):
            raise Unreadable(f"takes {own}, but line {line.number} says {shown(found[0])}.")


def _how_to_head(setting: Setting) -> str:
    *others, last = setting.columns
    return f"Head the columns {', '.join(others)} and {last}."


def _number_in(cell: str, line: Line, setting: Setting, column: str = "") -> float:
    number = plain_number(cell)
    if number is not None and (setting.maximum or 0) > 1000:
        try:
            read_number(cell)
        except Unreadable as error:  # 1,200 may well mean 1200 here
            raise Unreadable(f"has a number{column} in line {line.number} that {error}") from None
    if number is None or setting.out_of_range(number):
        span = "" if number is None else f" from {setting.minimum:,} to {setting.maximum:,}"
        raise Unreadable(f"needs a number{span}{column} in line {line.number}, not {_quoted(cell)}.")
    return number


def _quoted(cell: str) -> str:
    return shown(cell) if cell else "a blank"


def _is_toml(text: str) -> bool:
    return text.lstrip().startswith("[") or bool(_ASSIGNMENT.search(text))


def _from_toml(text: str, name: str) -> Any:
    """A bare list, the line `name = [...]`, or a whole file such as `predprey prey` writes."""
    table = parse_toml(text if _ASSIGNMENT.search(text) else f"{name} = {text.strip()}")
    for place in (table, *table.values()):
        if isinstance(place, dict) and name in place:
            return place[name]
    raise Unreadable(f"is not in what was pasted: it has no line {name} = [...].")
