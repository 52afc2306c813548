"""What a team scores when it or its world is changed.

Each variation plays the same fresh episodes as the team itself, so differences are paired. The intervals say
how well this one team's mean is known. They say nothing of other teams that the method might have evolved.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import permutations
from typing import TYPE_CHECKING, Any

import numpy as np

from simulation.analysis.statistics import Difference, Estimate, estimate, paired_difference, proportion
from simulation.analysis.tables import Column, Table
from simulation.arrays import Array
from simulation.config import ConfigError

if TYPE_CHECKING:
    from simulation.evolved import Team

_FIGURES = [
    Column(f"{key}{end}", f"{title}{bound}")
    for key, title in {"score": "Score", "change": "Change", "capture_rate": "Capture rate"}.items()
    for end, bound in {"": "", "_low": ", low", "_high": ", high"}.items()
]


def ablate(team: "Team") -> Table:
    """The first row is the whole team. A clone of an identical team-mate would change nothing, so has none."""
    numbers = range(1, len(team.genomes) + 1)
    rows = [{"treatment": "none", **_figures(team)}]
    if len(numbers) > 1:
        for predator in numbers:
            figures = _figures(team.without(predator), team)
            rows.append({"treatment": "removed", "predator": predator, **figures})
    for predator, mate in permutations(numbers, 2):
        if not np.array_equal(team.genomes[predator - 1], team.genomes[mate - 1]):
            figures = _figures(team.with_clone(predator, of=mate), team)
            rows.append({"treatment": "replaced", "predator": predator, "clone_of": mate, **figures})
    labels = [
        Column.text("treatment", "Treatment"),
        Column("predator", "Predator"),
        Column("clone_of", "By a clone of"),
    ]
    return Table(labels + _FIGURES, rows, "The team with one predator removed or replaced; 95% intervals.")


def probe(team: "Team", settings: Mapping[str, Sequence[Any]] | None) -> Table:
    """The first row is the team in its own world."""
    variations = list(_suggested(team) if settings is None else _asked(team, settings))
    rows = [_figures(team)]
    for name, variation in variations:
        value = getattr(variation.config.world, name)
        rows.append({"setting": name, "value": value, **_figures(variation, team)})
    labels = [Column.text("setting", "Setting"), Column.text("value", "Value")]
    return Table(labels + _FIGURES, rows, "The team under other conditions; 95% intervals.")


def _asked(team: "Team", settings: Mapping[str, Sequence[Any]]) -> Iterator[tuple[str, "Team"]]:
    for name, values in settings.items():
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise ConfigError(f"A probe takes a list of values for {name}, such as [{values!r}].")
        yield from ((name, team.under(**{name: value})) for value in values)


def _suggested(team: "Team") -> Iterator[tuple[str, "Team"]]:
    world = team.config.world
    for name, values in world.probes().items():
        for value in values:
            if value != getattr(world, name):
                with suppress(ConfigError):  # such as half an arena, in which the robots no longer fit
                    yield name, team.under(**{name: value})


def _figures(team: "Team", original: "Team | None" = None) -> dict[str, Any]:
    scores = _independent(team, team.scores.scores)
    figures: dict[str, Estimate | Difference] = {
        "score": estimate(scores),
        "capture_rate": _capture_rate(team),
    }
    if original:
        figures["change"] = paired_difference(scores, _independent(original, original.scores.scores))
    return {
        f"{key}{end}": value
        for key, figure in figures.items()
        for end, value in (("", figure.mean), ("_low", figure.low), ("_high", figure.high))
    }


def _capture_rate(team: "Team") -> Estimate:
    if not team.examiner.world.learns:
        return proportion(team.scores.captured)
    rate = estimate(_independent(team, team.scores.captured))
    return rate._replace(low=max(rate.low, 0.0), high=min(rate.high, 1.0))


def _independent(team: "Team", values: Array) -> Array:
    """A learning team carries what it learns from episode to episode, so only lifetimes are independent."""
    return np.asarray(values, float).reshape(-1, team.examiner.lifetime).mean(axis=1)
