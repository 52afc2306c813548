import asyncio
from contextlib import suppress

import pytest
from channels.layers import get_channel_layer

from experiments.live.experiment_feed import ExperimentFeed
from experiments.live.feeds import Feed, viewing
from experiments.models import Experiment
from tests.support.factories import queued


class EmptyFeed(Feed):
    rest_seconds = 0

    def read(self): ...

    def on_read(self, stored): ...

    def on_event(self, event): ...


@pytest.mark.django_db(transaction=True)
@pytest.mark.parametrize("call", ["group_add", "receive"])
async def test_a_feed_ends_with_its_last_viewer_even_if_the_layer_swallows_the_cancellation(
    call, monkeypatch
):
    layer, waiting = get_channel_layer(), asyncio.Event()

    async def swallow_once(*arguments):
        """As a Redis call does that is cancelled just as it finishes."""
        monkeypatch.undo()
        waiting.set()
        with suppress(asyncio.CancelledError):
            await asyncio.Future()
        return {"type": "changed"}

    monkeypatch.setattr(layer, call, swallow_once)
    others = asyncio.all_tasks()
    with viewing(EmptyFeed("subject"), lambda kind, text: None):
        await waiting.wait()
        tasks = asyncio.all_tasks() - others
    _, unfinished = await asyncio.wait(tasks, timeout=10)
    assert not unfinished
    assert not layer.groups.get("subject")


def test_a_deleted_experiment_is_not_shown_as_one_without_runs(owner):
    feed = ExperimentFeed(queued(owner))
    Experiment.objects.all().delete()
    with pytest.raises(Experiment.DoesNotExist):
        feed.read()
