"""Waking a worker. A nudge names no run, and may be lost or doubled: the database says what to do."""

import logging
from concurrent.futures import ThreadPoolExecutor

from celery import current_app
from django.db import transaction

from experiments.messaging.installation import qualified
from simulation.core.version import ENGINE_VERSION

TASK = "predprey.take_turns"

logger = logging.getLogger(__name__)

_sender = ThreadPoolExecutor(1, "nudges")  # so that a broker that hangs holds up no page


def queue_name() -> str:
    return qualified(f"engine-{ENGINE_VERSION}")


def nudge_on_commit() -> None:
    queue = queue_name()
    transaction.on_commit(lambda: _sender.submit(_send, queue))


def _send(queue: str) -> None:
    try:
        current_app.send_task(TASK, queue=queue, retry=False)
    except Exception as error:  # kombu, redis-py and the socket each have their own kinds
        logger.info("A nudge was not sent, so a sweep will find the run: %r", error)
