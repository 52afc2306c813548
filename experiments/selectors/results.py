"""What a finished run's page reports."""

from typing import Any, NamedTuple

from experiments.models import Run, State
from experiments.selectors.runs import recorded_episodes
from simulation.analysis.design import BASELINES
from simulation.analysis.known_measures import measures_in
from simulation.behaviour.totals import TEAM_MEASURES
from simulation.core.measures import Measure


class TeamScore(NamedTuple):
    title: str
    score: float
    capture_rate: float


class ResultCard(NamedTuple):
    teams: list[TeamScore]  # the evolved one, then the baselines
    world_measures: list[tuple[Measure, float]]
    team_measures: list[tuple[Measure, float]]


def run_result(run: Run) -> ResultCard | None:
    """None until the run is finished."""
    if run.score is None or run.capture_rate is None:
        return None
    values = run.measures
    baselines = [
        TeamScore(title, values[f"{name}_score"], values[f"{name}_capture_rate"])
        for name, title in BASELINES.items()
        if {f"{name}_score", f"{name}_capture_rate"} <= values.keys()
    ]
    measures = measures_in([run.config["world"]["kind"]], values)
    measured = [(measure, values[measure.name]) for measure in measures if measure.name in values]
    return ResultCard(
        teams=[TeamScore("Evolved team", run.score, run.capture_rate), *baselines],
        world_measures=[pair for pair in measured if pair[0] not in TEAM_MEASURES],
        team_measures=[pair for pair in measured if pair[0] in TEAM_MEASURES],
    )


def final_episodes(run: Run) -> list[dict[str, Any]]:
    """In the order in which they are played. Empty until the run is finished."""
    return list(recorded_episodes(run).values()) if run.state == State.FINISHED else []
