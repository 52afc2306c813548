"""The sockets of the run page and the experiment page. `experiments.presenters.payloads` describes their messages."""

from typing import Any

from django.urls import path

from experiments.live.consumers.base import BoundedConsumer
from experiments.live.experiment_feed import ExperimentFeed
from experiments.live.feeds import Feed, viewing
from experiments.live.run_feed import RunFeed


class WatchingConsumer(BoundedConsumer):
    async def connect(self) -> None:
        await self.accept()
        self.resources.enter_context(viewing(self.feed(), self.offer))

    def feed(self) -> Feed:
        scope: Any = self.scope
        return RunFeed(scope["run"]) if "run" in scope else ExperimentFeed(scope["access"].experiment)


sockets = [
    path("", WatchingConsumer.as_asgi()),
    path("runs/<int:run_id>/", WatchingConsumer.as_asgi()),
]
