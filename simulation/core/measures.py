"""The names and meanings of the figures that a result reports."""

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    title: str
    help: str
    unit: str = ""


SCORE = Measure("score", "Score", "The team's mean score on fresh episodes.")
CAPTURE_RATE = Measure(
    "capture_rate", "Capture rate", "The share of fresh episodes with a capture or a hold."
)
