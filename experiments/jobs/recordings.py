"""The episodes that are recorded of a run."""

from experiments.models import RecordedEpisode
from experiments.presenters.payloads import Payload
from simulation.evolution.driver import Evolution, RunResult
from simulation.evolution.evaluation import Evaluator
from simulation.storage.episodes import labelled_episodes

Label = RecordedEpisode.Label


def latest_episode(evolution: Evolution) -> Payload:
    """The current champion in the full task, from another start in each generation."""
    label, generation = Label.LATEST.value, evolution.generation
    return labelled_episodes(evolution.evaluator, evolution.champion, generation, {label: generation})[label]


def final_episodes(evaluator: Evaluator, result: RunResult) -> dict[str, Payload]:
    """The typical, best and worst of the episodes that the run's score comes from."""
    return labelled_episodes(evaluator, result.team, result.generation, result.notable)
