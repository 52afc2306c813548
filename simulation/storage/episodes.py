"""The episodes that are stored with a run, so that its page stays whole whatever becomes of the engine."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from pydantic_core import to_json

from simulation.config.plugins import Missing
from simulation.core.arrays import Array
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.evaluation import Evaluator
from simulation.storage.runs import StoredRun


def labelled_episodes(
    evaluator: Evaluator, team: Array, generation: int, numbers: Mapping[str, int]
) -> dict[str, dict[str, Any]]:
    """Fresh episodes as they are stored and sent, played by the team as it was after `generation` generations."""
    return {
        label: evaluator.record(team, number).to_json()
        | {"generation": generation, "number": number, "label": label}
        for label, number in numbers.items()
    }


def lacks_episodes(run: StoredRun) -> bool:
    """Whether it has none, and they can be recorded here."""
    can_record = run.record.engine_version == ENGINE_VERSION and not isinstance(run.config.world, Missing)
    return not run.episodes and run.record.generation > 0 and can_record


def with_episodes(run: StoredRun) -> StoredRun:
    """The typical, best and worst of a finished run, or one of the latest champion's. Nothing is evolved.

    Raises ValueError if the final team doesn't earn the run's score.
    """
    if not lacks_episodes(run):
        return run
    evaluator, generation = Evaluator(run.config), run.record.generation
    if run.team is None:
        team, numbers = run.history["champion"][-1], {"latest": generation}
    else:
        tested = evaluator.test(run.team)
        if tested.score != run.record.score:
            raise ValueError("its final team does not earn its score, so it was evolved from another config")
        team, numbers = run.team, tested.notable()
    episodes = labelled_episodes(evaluator, team, generation, numbers)
    return replace(run, episodes={label: to_json(episode) for label, episode in episodes.items()})
