"""A Celery worker inside this process, for `serve` and `worker` alike."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

from celery import current_app
from loky import cpu_count

from experiments.jobs.tasks import take_turns
from experiments.jobs.threads import WorkerThreads
from experiments.messaging.nudges import QUEUE


@contextmanager
def working(threads: int | None) -> Iterator[WorkerThreads]:
    """Evolve queued runs in the background, by default on all cores. On leaving, commit and give them back."""
    threads = threads or cpu_count()
    celery_worker = current_app.WorkController(
        queues=[QUEUE],
        pool="threads",  # the kernels release the GIL
        concurrency=threads + 2,  # one for an urgent run, and one to answer nudges at once
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    take_turns.threads = worker = WorkerThreads(
        threads, partial(celery_worker.pool.apply_async, callback=lambda _: None)
    )
    threading.Thread(target=celery_worker.start, name="celery", daemon=True).start()
    worker.start()
    try:
        yield worker
    finally:
        worker.stop()
