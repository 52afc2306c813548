"""What every benchmark returns, and how it is printed."""

from collections.abc import Iterable
from typing import Literal, NamedTuple


class Figure(NamedTuple):
    what: str
    value: float
    unit: str  # "%" shows a share as a percentage
    goal: float | None = None
    better: Literal["higher", "lower"] = "higher"

    def shown(self, value: float) -> str:
        if self.unit == "%":
            return f"{value:.0%}"
        number = f"{value:,.0f}" if value >= 100 else f"{value:.3g}"
        return f"{number}{self.unit}" if self.unit == "×" else f"{number} {self.unit}".strip()

    def row(self) -> str:
        if self.goal is None:
            return f"| {self.what} | {self.shown(self.value)} | |"
        higher = self.better == "higher"
        met = self.value >= self.goal if higher else self.value <= self.goal
        goal = f"{'≥' if higher else '≤'} {self.shown(self.goal)}{'' if met else ', **missed**'}"
        return f"| {self.what} | {self.shown(self.value)} | {goal} |"


def print_table(figures: Iterable[Figure]) -> None:
    """As Markdown, each row as soon as it is measured."""
    print("| | measured | goal |\n| --- | ---: | --- |", flush=True)
    for figure in figures:
        print(figure.row(), flush=True)
