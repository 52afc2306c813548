"""Separate workers on Redis and PostgreSQL: how they scale, and what each costs the shared servers."""

import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil
import psycopg

from benchmarks.app import submit_paused, wait_until_idle
from benchmarks.figures import Figure, print_table
from simulation.config_files import load_config
from simulation.evolution.estimate import warm_up
from tests.support.lab import Lab, query
from tests.support.services import Service, missing_programs

# Each run takes several slices.
STUDY = load_config("nitschke", ["generations=200", "episodes=10", "replications=6"])


def figures() -> Iterator[Figure]:
    if missing := missing_programs():
        print(f"The workers' figures need {' and '.join(missing)}.", file=sys.stderr)
        return
    warm_up()
    with tempfile.TemporaryDirectory() as folder, Lab(folder) as installation:
        server, services = installation.server, (installation.postgres, installation.redis)
        wait_until_idle(server)
        wait_until_idle(installation.worker())
        alone = _seconds_unwatched(installation, submit_paused(installation, STUDY))

        wait_until_idle(installation.worker())
        experiment_id = submit_paused(installation, STUDY)
        counts = "SELECT count(*), pg_current_wal_lsn() - '0/0' FROM experiments_historyslice"
        [(slices_before, log_before)] = query(installation, counts)
        cpu_before = [_cpu_seconds(service) for service in services]
        together = _seconds_unwatched(installation, experiment_id)
        database, broker = (
            _cpu_seconds(service) - before for service, before in zip(services, cpu_before, strict=True)
        )
        [(slices_after, log_after)] = query(installation, counts)

    slices = slices_after - slices_before
    yield Figure("a study: two single-thread workers against one", alone / together, "×", 1.8)
    yield Figure("a slice's length", 2 * together / slices, "s")
    yield Figure("PostgreSQL's CPU time for a slice", 1000 * database / slices, "ms")
    yield Figure("PostgreSQL's log for a slice", float(log_after - log_before) / 1000 / slices, "kB")
    yield Figure("Redis's CPU time for a slice", 1000 * broker / slices, "ms")
    yield Figure(
        "worker threads that one core of PostgreSQL and Redis feeds", 2 * together / (database + broker), ""
    )


def _seconds_unwatched(installation: Lab, paused_experiment_id: int) -> float:
    """To its end, without a viewer, whose queries would count as the workers'."""
    unfinished = "SELECT 1 FROM experiments_run WHERE state IN ('queued', 'running') LIMIT 1"
    with psycopg.connect(installation.postgres.url, autocommit=True) as connection:
        started = time.perf_counter()
        installation.server.post(f"/experiments/{paused_experiment_id}/control/", action="resume")
        while connection.execute(unfinished).fetchall():
            time.sleep(0.1)
        return time.perf_counter() - started


def _cpu_seconds(service: Service) -> float:
    """With that of its children, living and dead."""
    parent, total = psutil.Process(service.process.child.pid), 0.0
    for process in (parent, *parent.children()):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:4])
    return total


if __name__ == "__main__":
    print_table(figures())
