"""Waking a worker. A nudge names no run, and may be lost or doubled: the database says what to do."""

import logging
from concurrent.futures import ThreadPoolExecutor

from celery import current_app
from django.db import transaction

from simulation.core.version import ENGINE_VERSION

TASK = "predprey.take_turns"
QUEUE = f"predprey.engine-{ENGINE_VERSION}"

logger = logging.getLogger(__name__)

_sender = ThreadPoolExecutor(1, "nudges")  # so that a broker that hangs holds up no page


def nudge_on_commit() -> None:
    transaction.on_commit(lambda: _sender.submit(_send))


def _send() -> None:
    try:
        current_app.send_task(TASK, queue=QUEUE, retry=False)
    except Exception as error:  # kombu, redis-py and the socket each have their own kinds
        logger.info("A nudge was not sent, so a sweep will find the run: %r", error)
