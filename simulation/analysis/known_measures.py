"""The measures that a set of runs can be compared by, with their titles and units."""

from collections.abc import Collection, Sequence

from simulation.analysis.design import BASELINES
from simulation.analysis.outcomes import RunOutcome
from simulation.behaviour.totals import TEAM_MEASURES
from simulation.core.measures import CAPTURE_RATE, SCORE, Measure
from simulation.worlds.base import WorldSettings


def measures_of(runs: Sequence[RunOutcome]) -> list[Measure]:
    kinds = {run.config["world"]["kind"] for run in runs}
    return measures_in(kinds, {name for run in runs for name in run.measures})


def measures_in(kinds: Collection[str], names: Collection[str]) -> list[Measure]:
    """Score and capture rate, then the named measures of these kinds of world, without their baselines."""
    reported = set(names)
    reported -= {
        f"{baseline}_{name}" for baseline in BASELINES for name in (SCORE.name, CAPTURE_RATE.name, *reported)
    }
    described = [measure for world in _worlds(kinds) for measure in world.measures] + list(TEAM_MEASURES)
    known = {measure.name: measure for measure in described if measure.name in reported}
    others = [
        Measure(name, name.replace("_", " ").capitalize(), "") for name in sorted(reported - known.keys())
    ]
    return [score_of(kinds), CAPTURE_RATE, *known.values(), *others]


def score_of(kinds: Collection[str]) -> Measure:
    """The score, with its unit if these kinds of world agree on one."""
    units = {world.score_unit for world in _worlds(kinds)}
    return SCORE._replace(unit=units.pop()) if len(units) == 1 else SCORE


def _worlds(kinds: Collection[str]) -> list[type[WorldSettings]]:
    return [world for kind, world in WorldSettings.kinds().items() if kind in kinds]
