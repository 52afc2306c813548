"""What an experiment's viewers see: every run as it was last committed."""

from experiments.live.feeds import Event, Feed
from experiments.messaging.publishing import experiment_group, socket_text
from experiments.models import Experiment
from experiments.presenters import payloads


class ExperimentFeed(Feed):
    rest_seconds = 0.3

    def __init__(self, experiment: Experiment) -> None:
        super().__init__(experiment_group(experiment.pk))
        self._experiment = experiment

    def read(self) -> str:
        snapshot = payloads.experiment_snapshot(self._experiment)
        if not snapshot["runs"]:
            raise Experiment.DoesNotExist
        return socket_text("experiment", snapshot)

    def on_read(self, stored: str) -> None:
        self.show("experiment", stored)

    def on_event(self, event: Event) -> None:
        self.stale.set()
