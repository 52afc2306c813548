"""One feed for each watched subject in this process, so that 200 viewers cost the database what one does."""

import asyncio
import logging
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, ClassVar

from channels.db import database_sync_to_async
from channels.layers import get_channel_layer
from django.core.exceptions import ObjectDoesNotExist
from django.db import Error as DatabaseError

from experiments.messaging.installation import qualified
from experiments.messaging.publishing import publish_on_this_loop

Viewer = Callable[[str, str], None]  # takes a message's kind and text, without waiting
Event = dict[str, Any]

REFRESH_SECONDS = 1.0
RESUBSCRIBE_SECONDS = 3600  # the in-memory layer forgets a member after a day

logger = logging.getLogger(__name__)


class Feed(ABC):
    """Keeps the newest message of each kind. Events make it quick, and reading the database keeps it right."""

    rest_seconds: ClassVar[float]  # between two reads, however many changes are announced

    def __init__(self, *groups: str) -> None:
        self.groups = groups
        self.viewers: set[Viewer] = set()
        self.newest: dict[str, str] = {}
        self.stale = asyncio.Event()

    @abstractmethod
    def read(self) -> Any:
        """Query the database, off the event loop."""

    @abstractmethod
    def on_read(self, stored: Any) -> None: ...

    @abstractmethod
    def on_event(self, event: Event) -> None: ...

    def show(self, kind: str, text: str) -> None:
        if self.newest.get(kind) != text:
            self.newest[kind] = text
            for viewer in self.viewers:
                viewer(kind, text)

    async def run(self) -> None:
        publish_on_this_loop()
        await asyncio.gather(self._keep_listening(), self._keep_reading())

    async def _keep_reading(self) -> None:
        read = database_sync_to_async(self.read, thread_sensitive=False)
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(REFRESH_SECONDS):
                    await self.stale.wait()
            self.stale.clear()
            # A deleted subject's sockets are closed by their access check.
            with suppress(ObjectDoesNotExist, DatabaseError):
                self.on_read(await read())
            await asyncio.sleep(self.rest_seconds)

    async def _keep_listening(self) -> None:
        while _is_wanted():
            try:
                async with asyncio.timeout(RESUBSCRIBE_SECONDS):
                    await self._listen()
            except Exception as error:  # redis-py, the socket and the timeout each have their own kinds
                logger.info("Subscribing again to %s: %r", self.groups, error)
                self.stale.set()
                await asyncio.sleep(REFRESH_SECONDS)

    async def _listen(self) -> None:
        name = database_sync_to_async(qualified, thread_sensitive=False)
        groups = [await name(group) for group in self.groups]
        layer = get_channel_layer()
        channel = await layer.new_channel()
        try:
            for group in groups:
                await layer.group_add(group, channel)
            self.stale.set()  # only now, so that nothing falls between the read and the first event
            while _is_wanted():
                self.on_event(await layer.receive(channel))
        finally:
            for group in groups:
                with suppress(Exception):
                    await layer.group_discard(group, channel)


def _is_wanted() -> bool:
    """False once this task has been cancelled, even if a Redis call that was just finishing swallowed that."""
    task = asyncio.current_task()
    return task is not None and not task.cancelling()


_running: dict[tuple[str, ...], tuple[Feed, asyncio.Task[None]]] = {}


@contextmanager
def viewing(wanted: Feed, viewer: Viewer) -> Iterator[None]:
    """Give `viewer` the feed's newest messages, now and as they come. An equal feed is shared."""
    if wanted.groups not in _running:
        _running[wanted.groups] = wanted, asyncio.create_task(wanted.run())
    feed, task = _running[wanted.groups]
    feed.viewers.add(viewer)
    for kind, text in feed.newest.items():
        viewer(kind, text)
    try:
        yield
    finally:
        feed.viewers.remove(viewer)
        if not feed.viewers:
            task.cancel()
            del _running[feed.groups]
