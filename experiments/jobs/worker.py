"""A Celery worker inside this process, for `serve` and `worker` alike."""

import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial

from celery import current_app
from celery.worker import WorkController
from django.db import Error as DatabaseError
from django.db import connection
from loky import cpu_count

from experiments.jobs.tasks import take_turns
from experiments.jobs.threads import SWEEP_SECONDS, WorkerThreads
from experiments.messaging.nudges import queue_name


@contextmanager
def working(threads: int | None) -> Iterator[WorkerThreads]:
    """Evolve queued runs in the background, by default on all cores. On leaving, commit and give them back."""
    threads = threads or cpu_count()
    celery_worker = current_app.WorkController(
        pool="threads",  # the kernels release the GIL
        concurrency=threads + 2,  # one for an urgent run, and one to answer nudges at once
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    take_turns.worker_threads = worker = WorkerThreads(
        threads, partial(celery_worker.pool.apply_async, callback=lambda _: None)
    )
    threading.Thread(target=_answer_nudges, args=[celery_worker], name="celery", daemon=True).start()
    worker.start()
    try:
        yield worker
    finally:
        worker.stop()


def _answer_nudges(celery_worker: WorkController) -> None:
    celery_worker.setup_queues([_queue_name_once_known()])
    celery_worker.start()


def _queue_name_once_known() -> str:
    """It comes from the database, which may start after this worker. The heartbeat reports that."""
    while True:
        try:
            with closing(connection):
                return queue_name()
        except DatabaseError:
            time.sleep(SWEEP_SECONDS)
