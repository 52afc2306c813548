"""A table as LaTeX that fits the text width of an article, with booktabs and longtable alone.

Headings wrap, then names. If that is not enough, the first columns of names become headings over their
rows, and at last the numbers continue in a second table. Widths are in em of the table's own type.
"""

import itertools
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

from simulation.analysis.latex_text import DEFINITIONS, escaped, width_of

PREAMBLE = r"\usepackage[T1]{fontenc}\usepackage{booktabs,longtable}"

_TEXT_WIDTH = 38.5  # of the article class, at 10, 11 or 12 points
_GAP = 0.7
# Names that wrap to a smaller width, or to more lines, are hard to read.
_NARROWEST_WRAPPED = 6.5
_MOST_WRAPPED_LINES = 3
_SHORT_TITLE = 3.5  # such as "A - B", which stays on one line
_LINES_PER_PAGE = 42


@dataclass(frozen=True)
class PrintedColumn:
    title: str
    cells: Sequence[str]
    numeric: bool

    @cached_property
    def widest_cell(self) -> float:
        minus = 0.4 if self.numeric and any(cell.startswith("-") for cell in self.cells) else 0
        return max(map(width_of, set(self.cells)), default=0) + minus

    @cached_property
    def full_width(self) -> float:
        return max(self.widest_cell, width_of(self.title))

    @cached_property
    def least_width(self) -> float:
        wrapped = max(_NARROWEST_WRAPPED, self.widest_cell / _MOST_WRAPPED_LINES)
        cells = self.widest_cell if self.numeric else min(self.widest_cell, wrapped)
        pieces = self.title.split() if width_of(self.title) > _SHORT_TITLE else [self.title]
        return max(cells, min(max(map(width_of, pieces)), _NARROWEST_WRAPPED))


def to_latex(columns: Sequence[PrintedColumn], caption: str) -> str:
    """One or more of `tabular`, or of `longtable` when they would not fit on a page."""
    names = list(itertools.takewhile(lambda column: not column.numeric, columns))
    lifted = next((count for count in range(len(names)) if _fits(columns[count:])), len(names))
    parts = [_Part(columns[:lifted], part) for part in _side_by_side(columns[lifted:])]
    is_long = sum(part.height for part in parts) > _LINES_PER_PAGE
    body = "\n\\par\\medskip\n".join("\n".join(part.lines(is_long)) for part in parts)
    lines = [
        f"% {escaped(caption)}",
        f"% Needs {PREAMBLE}",
        rf"\begingroup\footnotesize\setlength{{\tabcolsep}}{{{_GAP / 2}em}}%",
        *(f"{definition}%" for command, definition in DEFINITIONS.items() if command in body),
        f"{body}%",
        r"\endgroup",
    ]
    return "\n".join(lines) + "\n"


class _Part:
    """Columns that fit side by side, under headings that are made of the `lifted` columns."""

    def __init__(self, lifted: Sequence[PrintedColumn], columns: Sequence[PrintedColumn]) -> None:
        self.columns, self.widths = columns, _widths(columns)
        self.width = sum(self.widths) + _GAP * (len(columns) - 1)
        self.rows = list(zip(*(column.cells for column in columns), strict=True))
        self.headings = [
            "; ".join(f"{column.title}: {column.cells[row]}" for column in lifted if column.cells[row])
            for row in range(len(self.rows))
        ]

    @property
    def height(self) -> int:
        """About how many lines it takes."""
        rows = [[column.title for column in self.columns], *self.rows]
        headings = [heading for heading, _ in itertools.groupby(self.headings) if heading]
        in_rows = sum(max(map(_line_count, row, self.widths)) for row in rows)
        return in_rows + sum(_line_count(heading, self.width) + 1 for heading in headings)

    def lines(self, is_long: bool) -> Iterator[str]:
        alignment = "".join("r" if column.numeric else "l" for column in self.columns)
        environment = "longtable" if is_long else "tabular"
        indent = "" if is_long else r"\noindent"
        yield rf"{indent}\begin{{{environment}}}{{@{{}}{alignment}@{{}}}}"
        yield r"\toprule"
        yield self._row([column.title for column in self.columns], anchor="b")
        yield r"\midrule\endhead" if is_long else r"\midrule"
        for index, (heading, row) in enumerate(zip(self.headings, self.rows, strict=True)):
            if heading and (index == 0 or heading != self.headings[index - 1]):
                yield self._heading(heading, is_first=index == 0)
            yield self._row(row, anchor="t")
        yield r"\bottomrule"
        yield rf"\end{{{environment}}}"

    def _row(self, texts: Sequence[str], anchor: str) -> str:
        cells = zip(texts, self.columns, self.widths, strict=True)
        return (
            " & ".join(_cell(text, column.numeric, width, anchor) for text, column, width in cells) + r" \\"
        )

    def _heading(self, text: str, is_first: bool) -> str:
        space = "" if is_first else r"\addlinespace"
        cell = _cell(text, numeric=False, width=self.width, anchor="t")
        return rf"{space}\multicolumn{{{len(self.columns)}}}{{@{{}}l@{{}}}}{{\slshape {cell}}} \\*"


def _cell(text: str, numeric: bool, width: float, anchor: str) -> str:
    if numeric and text.startswith("-"):
        return f"$-${escaped(text[1:])}"
    if width_of(text) <= width + 1e-9:
        return escaped(text)
    ragged = r"\raggedleft" if numeric else r"\raggedright"
    return rf"\parbox[{anchor}]{{{width:.2f}em}}{{{ragged}\strut {escaped(text, within=width)}\strut}}"


def _line_count(text: str, width: float) -> int:
    needed = width_of(text)
    return 1 if needed <= width + 1e-9 else int(needed / width) + 1


def _room(columns: Sequence[PrintedColumn]) -> float:
    """What the page has left when each column is at its narrowest."""
    return _TEXT_WIDTH - sum(column.least_width for column in columns) - _GAP * (len(columns) - 1)


def _fits(columns: Sequence[PrintedColumn]) -> bool:
    return _room(columns) >= 0


def _side_by_side(columns: Sequence[PrintedColumn]) -> list[list[PrintedColumn]]:
    """As many columns to a table as fit. Each table repeats the first, which says what its rows are."""
    first, *others = columns
    parts = [[first]]
    for column in others:
        if not _fits([*parts[-1], column]):
            parts.append([first])
        parts[-1].append(column)
    return parts


def _widths(columns: Sequence[PrintedColumn]) -> list[float]:
    """Spare room goes to names before headings of numbers, and is shared evenly among those that want it."""
    widths, room = [column.least_width for column in columns], _room(columns)
    for numeric in (False, True):
        wants = sorted(
            (column.full_width - column.least_width, index)
            for index, column in enumerate(columns)
            if column.numeric == numeric
        )
        for served, (wanted, index) in enumerate(wants):
            given = min(wanted, room / (len(wants) - served))
            widths[index] += given
            room -= given
    return widths
