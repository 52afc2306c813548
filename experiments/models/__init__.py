from experiments.models.experiments import Experiment, Run, State
from experiments.models.records import Checkpoint, HistorySlice, RecordedEpisode
from experiments.models.workers import Worker

__all__ = ["Checkpoint", "Experiment", "HistorySlice", "RecordedEpisode", "Run", "State", "Worker"]
