"""Telling viewers' feeds what happens. The feeds also read the database, so a lost event only delays."""

import asyncio
import json
import logging
import threading
from contextlib import suppress
from functools import cache, partial
from typing import Any

from channels.layers import get_channel_layer
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import transaction

from experiments.messaging.installation import qualified

SEND_TIMEOUT_SECONDS = 2

logger = logging.getLogger(__name__)

_server_loop: asyncio.AbstractEventLoop | None = None


def experiment_group(experiment_id: int) -> str:
    return f"experiment.{experiment_id}"


def run_group(run_id: int) -> str:
    return f"run.{run_id}"


def socket_text(kind: str, data: Any) -> str:
    return json.dumps({"type": kind, "data": data}, separators=(",", ":"))


def socket_texts(messages: dict[str, Any]) -> dict[str, str]:
    return {kind: socket_text(kind, data) for kind, data in messages.items()}


def announce_change(experiment_id: int, run_id: int | None = None) -> None:
    """Once the transaction commits, have an experiment's feed read again, and one run's or every run's."""
    event = {"type": "changed", "run": run_id}
    transaction.on_commit(partial(publish, experiment_group(experiment_id), event))


def publish(group: str, event: dict[str, Any]) -> None:
    """Send from any thread but an event loop's, without waiting."""
    loop = _redis_loop() if settings.REDIS_URL else _server_loop
    if loop is not None and loop.is_running():
        with suppress(DatabaseError):
            asyncio.run_coroutine_threadsafe(_send(qualified(group), event), loop)


def publish_on_this_loop() -> None:
    """The in-memory layer is not thread-safe, so events must be sent on the loop that receives them."""
    global _server_loop
    _server_loop = asyncio.get_running_loop()


@cache
def _redis_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()
    started = threading.Event()
    loop.call_soon(started.set)
    threading.Thread(target=loop.run_forever, name="publisher", daemon=True).start()
    started.wait()
    return loop


async def _send(group: str, event: dict[str, Any]) -> None:
    try:
        async with asyncio.timeout(SEND_TIMEOUT_SECONDS):
            await get_channel_layer().group_send(group, event)
    except Exception as error:  # redis-py, the socket and the timeout each have their own kinds
        logger.info("An update for %s was not sent: %r", group, error)
