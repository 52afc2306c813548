"""The measures that a set of runs can be compared by, with their titles and units."""

from collections.abc import Collection, Hashable, Sequence
from functools import cache

from simulation.analysis.design import BASELINES
from simulation.analysis.labels import ConfigTable
from simulation.analysis.outcomes import STAGE, RunOutcome
from simulation.analysis.tasks import curriculum_of, has_own_objective, last_stage_of, weights_of
from simulation.behaviour.totals import TEAM_MEASURES
from simulation.core.measures import CAPTURE_RATE, FITNESS, SCORE, Measure
from simulation.worlds.base import WorldSettings


def measures_of(runs: Sequence[RunOutcome]) -> list[Measure]:
    """Those that the runs report, and the tallies that their curves have before that."""
    names = {name for run in runs for name in run.measures}
    names |= {tally.name for tally in tallies_of([run.config for run in runs if not run.finished])}
    return measures_in([run.config for run in runs], names)


def measures_in(configs: Sequence[ConfigTable], names: Collection[str]) -> list[Measure]:
    """The named measures without their baselines, after the score, the capture rate and what was selected for."""
    reported = set(names)
    reported -= {
        f"{baseline}_{name}" for baseline in BASELINES for name in (SCORE.name, CAPTURE_RATE.name, *reported)
    }
    if any(map(last_stage_of, configs)):
        reported.add(STAGE.name)
    own = [measure for world in _worlds(configs) for measure in world.measures]
    described = [*objective_measures(configs), STAGE, *own, *TEAM_MEASURES, *tallies_of(configs)]
    known = {measure.name: measure for measure in described if measure.name in reported}
    others = [
        Measure(name, name.replace("_", " ").capitalize(), "") for name in sorted(reported - known.keys())
    ]
    return [score_of(configs), CAPTURE_RATE, *known.values(), *others]


def score_of(configs: Sequence[ConfigTable]) -> Measure:
    """The score, with its unit if these configs' worlds agree on one."""
    units = {world.score_unit for world in _worlds(configs)}
    return SCORE._replace(unit=units.pop()) if len(units) == 1 else SCORE


def tallies_of(configs: Sequence[ConfigTable]) -> list[Measure]:
    """Fitness, and the tallies besides the score and the capture rate. Each has a learning curve."""
    return list(_tallies(*_worlds(configs)))


def is_tally(measure: str, config: ConfigTable) -> bool:
    return any(tally.name == measure for tally in tallies_of([config]))


def objective_measures(configs: Sequence[ConfigTable]) -> list[Measure]:
    """Fitness and the tallies that it weighs. There are none where it is simply the score."""
    weighed = {name for config in configs if has_own_objective(config) for name in weights_of(config)}
    return [tally for tally in tallies_of(configs) if weighed and tally.name in {FITNESS.name, *weighed}]


def unweighed_tallies(configs: Sequence[ConfigTable]) -> list[Measure]:
    """The rest of `tallies_of`. Fitness is among them where it only repeats the score."""
    weighed = objective_measures(configs)
    return [tally for tally in tallies_of(configs) if tally not in weighed]


def meaning_of(measure: str, config: ConfigTable) -> dict[str, Hashable]:
    """What two runs must have in common for this measure to compare, by the word for such things."""
    if measure == STAGE.name:
        curriculum = curriculum_of(config)
        steps = (curriculum.last_stage, frozenset(curriculum.starts.items()))
        return {"curricula": steps} if curriculum.last_stage else {}
    if measure == FITNESS.name:
        return {"worlds": config["world"]["kind"], "objectives": frozenset(weights_of(config).items())}
    return {"worlds": config["world"]["kind"]} if measure == SCORE.name or is_tally(measure, config) else {}


@cache
def _tallies(*worlds: type[WorldSettings]) -> tuple[Measure, ...]:
    found: dict[str, Measure] = {}
    for tally in (tally for world in worlds for tally in world.objective_type.measures()):
        if found.setdefault(tally.name, tally) != tally:
            found[tally.name] = tally._replace(help="Each world counts it in its own way.", unit="")
    return tuple(found.values())


def _worlds(configs: Sequence[ConfigTable]) -> list[type[WorldSettings]]:
    kinds = {config["world"]["kind"] for config in configs}
    return [world for kind, world in WorldSettings.kinds().items() if kind in kinds]
