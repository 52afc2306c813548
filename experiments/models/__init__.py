from experiments.models.examples import ExamplesGiven
from experiments.models.experiments import Experiment, Run, State
from experiments.models.records import Checkpoint, HistorySlice, RecordedEpisode, SavePoint
from experiments.models.sharing import Allowance, Colleague, Invitation, Reinstatement, ShareLink
from experiments.models.workers import Worker

__all__ = [
    "Allowance",
    "Checkpoint",
    "Colleague",
    "ExamplesGiven",
    "Experiment",
    "HistorySlice",
    "Invitation",
    "RecordedEpisode",
    "Reinstatement",
    "Run",
    "SavePoint",
    "ShareLink",
    "State",
    "Worker",
]
