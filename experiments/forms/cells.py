"""Pasted text as lines of cells, whichever program it came from."""

import csv
import re
from typing import NamedTuple

from experiments.forms.numbers import Unreadable

_STARTS_AS_NUMBER = re.compile(r"[\s\"'+\-−–.,]*\d")
_MAX_CHARACTERS = 50_000


class Line(NamedTuple):
    number: int  # from 1, as in what was pasted
    text: str
    cells: list[str]  # up to the last that holds anything

    @property
    def filled(self) -> list[str]:
        return [cell for cell in self.cells if cell]

    @property
    def holds_numbers(self) -> bool:
        """Whether it is meant to, even if they are mistyped. A title or a heading is mostly words."""
        return 2 * sum(bool(_STARTS_AS_NUMBER.match(cell)) for cell in self.filled) >= len(self.filled)

    def cell(self, place: int) -> str:
        return self.cells[place] if place < len(self.cells) else ""


def lines_of(text: str, delimiter: str) -> list[Line]:
    """The lines that hold anything."""
    if len(text) > _MAX_CHARACTERS:
        raise Unreadable(f"may be at most {_MAX_CHARACTERS:,} characters long, not {len(text):,}.")
    numbered = enumerate(text.removeprefix("\ufeff").splitlines(), 1)
    lines = [Line(number, line, cells_of(line, delimiter)) for number, line in numbered]
    return [line for line in lines if line.cells]


def cells_of(line: str, delimiter: str) -> list[str]:
    try:
        reader = csv.reader(
            [line.strip() if delimiter == " " else line], delimiter=delimiter, skipinitialspace=True
        )
        cells = [cell.strip() for cell in next(reader, [])]
    except csv.Error as error:
        raise Unreadable(f"cannot be read as a table: {error}.") from None
    while cells and not cells[-1]:
        cells.pop()
    return cells


def delimiter_of(text: str, decimal_commas: bool = False) -> str:
    """Titles may use any punctuation, so the lines of numbers decide."""
    lines = lines_of_numbers(text) or text.splitlines()
    marks = "\t;" if decimal_commas else "\t;,"
    return next((mark for mark in marks if 2 * sum(mark in line for line in lines) >= len(lines)), " ")


def lines_of_numbers(text: str) -> list[str]:
    return [line for line in text.splitlines() if re.match(r"\W*\d", line)]
