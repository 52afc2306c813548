"""The names and meanings of the figures that a result reports."""

from typing import NamedTuple


class Measure(NamedTuple):
    name: str
    title: str
    help: str
    unit: str = ""

    @property
    def is_share(self) -> bool:
        """Whether its values are parts of a whole, from 0 to 1."""
        return self.unit == "share" or self.name == CAPTURE_RATE.name


SCORE = Measure("score", "Score", "The team's mean score on fresh episodes.")
CAPTURE_RATE = Measure(
    "capture_rate", "Capture rate", "The share of fresh episodes with a capture or a hold."
)
FITNESS = Measure("fitness", "Fitness", "The objective's weighted sum of tallies, on fresh episodes.")
