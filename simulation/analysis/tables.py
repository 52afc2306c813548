"""One table, four renderings: cells for a page, records for Python, CSV and LaTeX."""

import csv
import io
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
_ROWS_PER_LATEX_PAGE = 45
MISSING = "–"


def format_number(value: float) -> str:
    """Three significant digits, but whole numbers in full."""
    if isinstance(value, int) or abs(value) >= 99.95:
        return f"{value:,.0f}"
    return f"{value:#.3g}" if abs(value) >= 0.001 else f"{value:.2g}"


def format_p(p: float) -> str:
    return "< 0.001" if p < 0.001 else f"{p:.3f}"


@dataclass(frozen=True)
class Column:
    key: str  # its name in CSV and Python
    title: str  # its heading on a page and in LaTeX
    format: Callable[[Any], str] = format_number
    numeric: bool = True
    brief: bool = True  # whether a printed table has room for it; CSV always does

    @classmethod
    def text(cls, key: str, title: str, *, brief: bool = True) -> "Column":
        return cls(key, title, str, numeric=False, brief=brief)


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
        columns = self.brief_columns
        return [[_cell(column, row.get(column.key)) for column in columns] for row in self.rows[:limit]]

    def to_csv(self) -> str:
        text = io.StringIO()
        writer = csv.writer(text)
        writer.writerow(_inert(column.key) for column in self.columns)
        writer.writerows(map(_inert, record.values()) for record in self.records())
        return text.getvalue()

    def to_latex(self) -> str:
        """A `tabular` for the booktabs package, or a `longtable` when it would not fit on a page."""
        from pylatexenc.latexencode import UnicodeToLatexEncoder

        escape = UnicodeToLatexEncoder(
            unknown_char_policy="unihex", unknown_char_warning=False
        ).unicode_to_latex

        def cell(text: str, column: Column) -> str:
            if column.numeric and text[:1] in "-<":
                return f"${text[0]}${escape(text[1:])}"
            escaped = escape(" ".join(text.split()))
            # After a line break or a rule, LaTeX would read these as options.
            return f"{{{escaped}}}" if escaped.startswith(("[", "*")) else escaped

        columns = self.brief_columns
        header, *body = (
            " & ".join(map(cell, texts, columns)) + r" \\"
            for texts in [[column.title for column in columns], *self.cells()]
        )
        long = len(body) > _ROWS_PER_LATEX_PAGE
        environment = "longtable" if long else "tabular"
        alignment = "".join("r" if column.numeric else "l" for column in columns)
        lines = [
            f"% {escape(' '.join(self.caption.split()))}",
            r"% Needs \usepackage[T1]{fontenc} and \usepackage{booktabs,longtable}.",
            rf"\begin{{{environment}}}{{{alignment}}}",
            r"\toprule",
            header,
            r"\midrule\endhead" if long else r"\midrule",
            *body,
            r"\bottomrule",
            rf"\end{{{environment}}}",
        ]
        return "\n".join(lines) + "\n"


def _present(value: Any) -> Any:
    return None if isinstance(value, float) and math.isnan(value) else value


def _cell(column: Column, value: Any) -> str:
    return MISSING if _present(value) is None else column.format(value)


def _inert(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running text as a formula."""
    return f"'{value}" if isinstance(value, str) and value.lstrip(" ").startswith(_FORMULA_STARTS) else value
