"""The episodes that are stored with a run, so that its page stays whole whatever becomes of the engine."""

from dataclasses import replace

from pydantic_core import to_json

from simulation.core.version import ENGINE_VERSION
from simulation.evolution.evaluation import Evaluator
from simulation.storage.runs import StoredRun


def lacks_episodes(run: StoredRun) -> bool:
    """Whether it has none, and this engine can record them."""
    return not run.episodes and run.record.generation > 0 and run.record.engine_version == ENGINE_VERSION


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
    episodes = {
        label: to_json(
            evaluator.record(team, number).to_json()
            | {"generation": generation, "number": number, "label": label}
        )
        for label, number in numbers.items()
    }
    return replace(run, episodes=episodes)
