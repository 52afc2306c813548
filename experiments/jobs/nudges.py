"""Waking a worker. A nudge names no run, and may be lost or doubled: the database says what to do."""

import logging
from concurrent.futures import ThreadPoolExecutor

from celery import current_app
from django.db import transaction

from simulation.version import ENGINE_VERSION

TASK = "predprey.take_turns"
SHARED_QUEUE = f"predprey.engine-{ENGINE_VERSION}"

logger = logging.getLogger(__name__)

_sender = ThreadPoolExecutor(1, "nudges")  # so that a broker that hangs holds up no page and no heartbeat
_unsent: set[str] = set()


def nudge(queue: str = SHARED_QUEUE) -> None:
    if queue not in _unsent:
        _unsent.add(queue)
        _sender.submit(_send, queue)


def nudge_on_commit() -> None:
    transaction.on_commit(nudge)


def _send(queue: str) -> None:
    _unsent.discard(queue)
    try:
        current_app.send_task(TASK, queue=queue, retry=False)
    except Exception as error:  # kombu, redis-py and the socket each have their own kinds
        logger.info("A nudge was not sent, so a sweep will find the run: %r", error)
