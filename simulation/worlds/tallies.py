"""Tallies are what a world counts in each episode. A config's `[objective]` weighs them into fitness."""

from dataclasses import replace
from functools import cache
from typing import Any, Self

from pydantic import model_validator

from simulation.core.measures import FITNESS, Measure
from simulation.core.settings import ConfigError, Setting, Settings, describe, setting

_MOST_WEIGHT = 1_000_000


def tally(title: str, help: str, unit: str = "", weight: float = 0.0) -> Any:
    """Declare a tally, and with it the setting that weighs it and the measure that reports it."""
    return setting(weight, title, help, unit=unit, between=(-_MOST_WEIGHT, _MOST_WEIGHT))


class Objective(Settings):
    """A weight for each tally. Every world has these three, which follow from its scores and captures."""

    score: float = tally("Score", "The world's own score.", weight=1.0)
    capture_rate: float = tally("Capture rate", "1 for an episode with a capture or a hold.")
    captured_score: float = tally(
        "Score of captures", "The score, or 0 in an episode without a capture or a hold."
    )

    @model_validator(mode="after")
    def _prefers_something(self) -> Self:
        if not self.weights:
            raise ConfigError(
                "objective has no weight but 0, so no team would be fitter than another. Give a tally a weight, "
                "such as objective.score = 1.",
                "objective.score",
            )
        return self

    @property
    def weights(self) -> dict[str, float]:
        """Those that are not 0."""
        return {name: weight for name, weight in vars(self).items() if weight}

    @property
    def is_score(self) -> bool:
        """Whether fitness is simply the score."""
        return self.weights == {"score": 1}

    @property
    def needs_counting(self) -> bool:
        """Whether it weighs a tally that the kernel counts only on request."""
        return not self.weights.keys() <= Objective.model_fields.keys()

    @classmethod
    def measures(cls) -> tuple[Measure, ...]:
        """What a result reports of these, besides the score and the capture rate."""
        return (FITNESS, *cls._described()[2:])

    @classmethod
    def _described(cls) -> tuple[Measure, ...]:
        return tuple(Measure(each.name, each.title, each.help, each.unit) for each in describe(cls))

    @classmethod
    @cache
    def counted(cls) -> tuple[Measure, ...]:
        """The tallies that the world's kernel counts."""
        return cls._described()[len(Objective.model_fields) :]


def weight_settings(objective: type[Objective]) -> list[Setting]:
    """The settings of an objective, titled as weights. A declaration's own title and unit are its tally's."""
    return [replace(each, title=f"Weight of {each.title.lower()}", unit="") for each in describe(objective)]
