"""One table, four renderings: cells for a page, records for Python, CSV and LaTeX."""

import csv
import io
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from simulation.analysis import latex
from simulation.analysis.labels import Labelled, label_of

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_MOST_DECIMALS = 6
MISSING = "–"


def format_number(value: float) -> str:
    """Three significant digits, but whole numbers in full."""
    if isinstance(value, int) or abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if abs(value) >= 0.001 else f"{value:.2g}"


def format_share(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def format_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


@dataclass(frozen=True)
class Column:
    key: str  # its name in CSV and Python
    title: str  # its heading on a page and in LaTeX
    format: Callable[[Any], str] | None = None  # by default, the decimals that suit its largest number
    numeric: bool = True
    brief: bool = True  # whether a printed table has room for it; CSV always does

    @classmethod
    def text(cls, key: str, title: str, *, brief: bool = True) -> "Column":
        return cls(key, title, label_of, numeric=False, brief=brief)


@dataclass(frozen=True)
class Table:
    columns: Sequence[Column]
    rows: Sequence[Mapping[str, Any]]
    caption: str = ""

    @property
    def brief_columns(self) -> list[Column]:
        return [column for column in self.columns if column.brief]

    def records(self) -> list[dict[str, Any]]:
        """Tidy rows at full precision, with None for what is missing; `pandas.DataFrame` takes them."""
        return [{column.key: _present(row.get(column.key)) for column in self.columns} for row in self.rows]

    def cells(self, limit: int | None = None) -> list[list[str]]:
        """The brief columns, rounded for reading."""
        rows = self.rows[:limit]
        columns = [_texts(column, [row.get(column.key) for row in rows]) for column in self.brief_columns]
        return [list(row) for row in zip(*columns, strict=True)]

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(_inert(column.key) for column in self.columns)
        writer.writerows(map(_inert, record.values()) for record in self.records())
        return text.getvalue()

    def to_latex(self) -> str:
        cells = self.cells()
        printed = [
            latex.PrintedColumn(column.title, [row[index] for row in cells], column.numeric)
            for index, column in enumerate(self.brief_columns)
        ]
        return latex.to_latex(printed, self.caption)


def _present(value: Any) -> Any:
    if isinstance(value, Labelled):
        return str(value)
    return None if isinstance(value, float) and math.isnan(value) else value


def _texts(column: Column, values: list[Any]) -> list[str]:
    text = column.format or _aligned([value for value in values if _present(value) is not None])
    return [MISSING if _present(value) is None else text(value) for value in values]


def _aligned(numbers: list[float]) -> Callable[[Any], str]:
    """One format for a whole column, so that its decimal points line up."""
    largest = max(map(abs, numbers), default=0)
    if not 10**-_MOST_DECIMALS <= largest < 1000 or all(isinstance(number, int) for number in numbers):
        return "{:z,.0f}".format
    decimals = min(max(2 - math.floor(math.log10(largest)), 1), _MOST_DECIMALS)
    return f"{{:z.{decimals}f}}".format


def _inert(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value
