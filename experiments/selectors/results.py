"""What a finished run's page reports."""

from typing import Any, NamedTuple

from experiments.models import Run, State
from experiments.selectors.runs import recorded_episodes
from simulation.analysis.caveats import ended_early_note
from simulation.analysis.design import BASELINES
from simulation.analysis.known_measures import (
    measures_in,
    objective_measures,
    score_of,
    tallies_of,
    unweighed_tallies,
)
from simulation.analysis.labels import label_of
from simulation.analysis.tasks import last_stage_of, weights_of
from simulation.behaviour.totals import TEAM_MEASURES
from simulation.core.measures import CAPTURE_RATE, FITNESS, Measure


class TeamScore(NamedTuple):
    title: str
    score: float
    capture_rate: float


class TallyRow(NamedTuple):
    measure: Measure
    weight: str  # in the objective; empty if it has none
    values: list[float | None]  # one for each team


class ResultCard(NamedTuple):
    teams: list[TeamScore]  # the evolved one, then the baselines
    objective: list[TallyRow]  # what the result leads with, unless fitness is simply the score
    other_tallies: list[TallyRow]
    world_measures: list[tuple[Measure, float]]
    team_measures: list[tuple[Measure, float]]
    ended_early: str  # a sentence, if its curriculum never reached the full task


def run_result(run: Run) -> ResultCard | None:
    """None until the run is finished."""
    if run.score is None or run.capture_rate is None:
        return None
    configs, values = [run.config], {"score": run.score, "capture_rate": run.capture_rate, **run.measures}
    prefixes = {"": "Evolved team"} | {
        f"{name}_": title
        for name, title in BASELINES.items()
        if {f"{name}_score", f"{name}_capture_rate"} <= values.keys()
    }
    weights = {name: label_of(weight) for name, weight in weights_of(run.config).items()}

    def rows(measures: list[Measure]) -> list[TallyRow]:
        return [
            TallyRow(one, weights.get(one.name, ""), [values.get(prefix + one.name) for prefix in prefixes])
            for one in measures
            if one.name in values
        ]

    tallies, weighed = tallies_of(configs), objective_measures(configs)
    measures = [one for one in measures_in(configs, run.measures) if one.name in run.measures]
    measured = [(one, values[one.name]) for one in measures if one not in tallies]
    return ResultCard(
        teams=[
            TeamScore(title, values[f"{prefix}score"], values[f"{prefix}capture_rate"])
            for prefix, title in prefixes.items()
        ],
        objective=rows([score_of(configs), CAPTURE_RATE, *weighed]) if weighed else [],
        other_tallies=rows([one for one in unweighed_tallies(configs) if one != FITNESS]),
        world_measures=[pair for pair in measured if pair[0] not in TEAM_MEASURES],
        team_measures=[pair for pair in measured if pair[0] in TEAM_MEASURES],
        ended_early=_ended_early(run),
    )


def _ended_early(run: Run) -> str:
    stage, last = len(run.curve.get("stages", {}).get("generation", ())), last_stage_of(run.config)
    return ended_early_note(stage, last) if stage < last else ""


def final_episodes(run: Run) -> list[dict[str, Any]]:
    """In the order in which they are played. Empty until the run is finished."""
    return list(recorded_episodes(run).values()) if run.state == State.FINISHED else []
