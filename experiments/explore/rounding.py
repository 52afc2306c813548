"""Figures rounded for reading, but never to nothing, to a whole, or out of their sign."""

import math
from collections.abc import Callable
from functools import partial

_MOST_DECIMALS = 6  # beyond these lies only the rounding error of scores


def amount(value: float, decimals: int = 0) -> str:
    """With at least `decimals`, and more where two significant digits need them."""
    value = round(value, _MOST_DECIMALS)
    needed = 1 - math.floor(math.log10(abs(value))) if value else 0
    return f"{value:z,.{max(decimals, needed)}f}".replace("-", "−")


def change(value: float, decimals: int = 0) -> str:
    return "+" * (round(value, _MOST_DECIMALS) > 0) + amount(value, decimals)


def share(value: float, decimals: int = 0) -> str:
    """Only none is 0%, and only all is 100%."""
    percent = round(100 * value, _MOST_DECIMALS)
    while 0 < percent < 100 and round(percent, decimals) in (0, 100):
        decimals += 1
    return f"{percent:z.{decimals}f}%"


def interval(mean: float, low: float | None, high: float | None, style: Callable[..., str]) -> dict[str, str]:
    """A mean and its range in one of the styles above, with enough decimals to tell the two ends apart."""
    if low is not None and high is not None:
        for text in (partial(style, decimals=decimals) for decimals in range(_MOST_DECIMALS + 1)):
            if text(low) != text(high):
                return {"mean": text(mean), "range": f"{text(low)} to {text(high)}"}
    return {"mean": style(mean), "range": ""}
