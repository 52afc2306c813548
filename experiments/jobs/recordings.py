"""The episodes that are recorded of a run."""

from experiments import payloads
from experiments.models import RecordedEpisode
from experiments.payloads import Payload
from simulation.assessment import Examiner
from simulation.driver import Evolution, Result

Label = RecordedEpisode.Label


def latest_episode(evolution: Evolution) -> Payload:
    """The current champion, from another start in each generation."""
    number = evolution.generation
    recorded = evolution.examiner.record(evolution.champion, number)
    return payloads.episode(
        recorded, generation=evolution.generation, number=number, label=Label.LATEST.value
    )


def final_episodes(examiner: Examiner, result: Result) -> dict[str, Payload]:
    """The typical, best and worst of the episodes that the run's score comes from."""
    return {
        label: payloads.episode(
            examiner.record(result.team, number), generation=result.generation, number=number, label=label
        )
        for label, number in result.notable.items()
    }
