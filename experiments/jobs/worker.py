"""A Celery worker inside this process, for `serve` and `worker` alike."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from celery import current_app

from experiments.jobs.crew import Crew
from experiments.jobs.nudges import SHARED_QUEUE
from experiments.tasks import take_turns


@contextmanager
def working(threads: int | None) -> Iterator[Crew]:
    """Evolve queued runs in the background. On leaving, commit them and give them back."""
    take_turns.crew = crew = Crew(threads)
    current_app.amqp.queues.select([SHARED_QUEUE, crew.queue])
    celery_worker = current_app.WorkController(
        hostname=f"predprey@{crew.name}",
        pool="threads",  # the kernels release the GIL
        concurrency=crew.threads + 1,
        without_gossip=True,
        without_heartbeat=True,
        without_mingle=True,
    )
    threading.Thread(target=celery_worker.start, name="celery", daemon=True).start()
    crew.start()
    try:
        yield crew
    finally:
        crew.stop()
