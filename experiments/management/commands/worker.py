"""`predprey worker`: more cores for a server that runs on Redis."""

import threading
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.management.base import CommandError

from experiments.jobs.worker import working
from experiments.management.arguments import add_threads_argument
from experiments.management.lifetime import exit_now, on_stop_request
from experiments.management.plain import PlainCommand
from simulation.core.version import ENGINE_VERSION


class Command(PlainCommand):
    """It never migrates, and waits for a database that is not ready: machines start in any order."""

    help = "Evolve the runs of the server that has the same REDIS_URL and DATABASE_URL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_threads_argument(parser)

    def handle(self, *, threads: int | None, **options: Any) -> None:
        if not settings.REDIS_URL:
            raise CommandError(
                "A separate worker needs REDIS_URL and DATABASE_URL, set as they are for the server. "
                "On one machine, “predprey serve” has a worker of its own."
            )
        stop = threading.Event()
        on_stop_request(stop.set)
        with working(threads) as worker:
            self.stdout.write(
                f"Worker {worker.name}: threads {worker.threads}, engine version {ENGINE_VERSION}."
            )
            self.stdout.flush()
            while not stop.wait(1):  # on Windows, a signal cannot interrupt an endless wait
                pass
        exit_now()
