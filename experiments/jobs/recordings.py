"""The episodes that are recorded of a run."""

from experiments.models import RecordedEpisode
from experiments.presenters import payloads
from experiments.presenters.payloads import Payload
from simulation.evolution.driver import Evolution, RunResult
from simulation.evolution.evaluation import Evaluator

Label = RecordedEpisode.Label


def latest_episode(evolution: Evolution) -> Payload:
    """The current champion, from another start in each generation."""
    number = evolution.generation
    recorded = evolution.evaluator.record(evolution.champion, number)
    return payloads.episode(
        recorded, generation=evolution.generation, number=number, label=Label.LATEST.value
    )


def final_episodes(evaluator: Evaluator, result: RunResult) -> dict[str, Payload]:
    """The typical, best and worst of the episodes that the run's score comes from."""
    return {
        label: payloads.episode(
            evaluator.record(result.team, number), generation=result.generation, number=number, label=label
        )
        for label, number in result.notable.items()
    }
