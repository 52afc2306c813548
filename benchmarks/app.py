"""What the benchmarks of the web app share. They drive real processes, with the tests' own harness."""

import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager

import psutil

from simulation.config.model import Config
from tests.support.processes import Installation, Process, Server, wait_until_finished


@contextmanager
def scratch_installation(**environment: str) -> Iterator[Installation]:
    with tempfile.TemporaryDirectory() as folder, Installation(folder, **environment) as installation:
        yield installation


def submit_paused(installation: Installation, config: Config) -> int:
    """So that a timing can begin with the press of a button, not with a command's start-up."""
    return int(
        installation.python(
            "from django.db import transaction\n"
            "from experiments.services import accounts, controls, experiments\n"
            "from simulation.config.model import parse_config\n"
            "with transaction.atomic():\n"
            f"    made = experiments.create_experiment(accounts.ensure_owner(), parse_config({config.table()!r}))\n"
            "    controls.pause(made)\n"
            "print(made.pk)"
        )
    )


def seconds_to_finish(server: Server, paused_experiment_id: int) -> float:
    started = time.perf_counter()
    server.post(f"/experiments/{paused_experiment_id}/control/", action="resume")
    wait_until_finished(server, paused_experiment_id)
    return time.perf_counter() - started


def megabytes(process: Process) -> float:
    return psutil.Process(process.child.pid).memory_info().rss / 1e6


def wait_until_idle(process: Process) -> None:
    """Until it has warmed up."""
    watched = psutil.Process(process.child.pid)
    while watched.cpu_percent(0.5) > 10:
        pass
