"""What a run's viewers see: its last commit, overlaid with what its worker has evolved since."""

import time
from typing import NamedTuple

from django.db.models import Q

from experiments.live.feeds import REFRESH_SECONDS, Event, Feed
from experiments.messaging.publishing import experiment_group, run_group, socket_text, socket_texts
from experiments.models import Run, State
from experiments.models.clock import from_now
from experiments.presenters import curves, payloads
from experiments.selectors.runs import shown_episode

WATCH_SECONDS = 4 * REFRESH_SECONDS  # workers record episodes only while `watched_until` lies ahead
SILENCE_SECONDS = 2.5  # without a live episode, after which stored ones are shown


class Stored(NamedTuple):
    progress: payloads.Payload
    evolving: bool
    curve: dict[str, str]  # texts by kind
    episode: str | None  # None if viewers have it, or a newer one


class RunFeed(Feed):
    rest_seconds = 0.05

    def __init__(self, run: Run) -> None:
        super().__init__(run_group(run.pk), experiment_group(run.experiment_id))
        self._run_id = run.pk
        self._stored: Stored | None = None
        self._counters: payloads.Payload = {}
        self._episode_read: tuple[int, bool] | None = None
        self._live_episode_at = -SILENCE_SECONDS

    def read(self) -> Stored:
        runs = Run.objects.filter(pk=self._run_id)
        run = runs.defer("config", "thumbnail", "team").get()
        if run.state in (State.QUEUED, State.RUNNING):
            expiring = Q(watched_until__isnull=True) | Q(watched_until__lt=from_now(WATCH_SECONDS / 2))
            runs.filter(expiring).update(watched_until=from_now(WATCH_SECONDS))
        return Stored(
            payloads.progress(run),
            evolving=run.lease_until is not None,
            curve=socket_texts(curves.for_page(run.curve)),
            episode=self._read_episode(run),
        )

    def on_read(self, stored: Stored) -> None:
        self._stored = stored
        if not stored.evolving or self._counters.get("generation", 0) <= stored.progress["generation"]:
            self._counters = {}
            self._show_curve(stored.curve)
        if stored.episode:
            self.show("episode", stored.episode)
        self._show_progress()

    def on_event(self, event: Event) -> None:
        if event["type"] == "changed":
            if event["run"] in (None, self._run_id):
                self.stale.set()
        elif self._stored and self._stored.progress["state"] == State.FINISHED:
            return  # from a worker that has lost the run, or overtaken by the result
        elif "episode" in event:
            self._live_episode_at = time.monotonic()
            self.show("episode", event["episode"])
        else:
            self._counters = event["counters"]
            self._show_curve(event["curve"])
            self._show_progress()

    def _show_curve(self, texts: dict[str, str]) -> None:
        for kind, text in texts.items():
            self.show(kind, text)

    def _show_progress(self) -> None:
        if self._stored:
            self.show("progress", socket_text("progress", self._stored.progress | self._counters))

    def _read_episode(self, run: Run) -> str | None:
        version = (run.generation, run.state == State.FINISHED)
        live = run.state == State.RUNNING and time.monotonic() - self._live_episode_at < SILENCE_SECONDS
        if live or version == self._episode_read:
            return None
        episode = shown_episode(run)
        self._episode_read = version
        return socket_text("episode", episode) if episode else None
