"""A lab's installation on loopback, and a check that its runs are exactly those of an undisturbed driver."""

import sqlite3
from contextlib import ExitStack, closing

import numpy as np
import psycopg

from simulation.config.sweep import expand
from simulation.evolution.history import from_bytes
from tests.support.configs import undisturbed
from tests.support.processes import Installation, Server
from tests.support.services import PostgreSQL, Redis

QUICK_LEASES = {"PREDPREY_SLICE_SECONDS": "0.1", "PREDPREY_LEASE_SECONDS": "1.5"}


class Lab(Installation):
    """An installation on Redis and PostgreSQL, with a `server` that evolves nothing itself."""

    redis: Redis
    postgres: PostgreSQL
    server: Server

    def __enter__(self):
        with ExitStack() as services:
            self.redis, self.postgres = services.enter_context(Redis()), services.enter_context(PostgreSQL())
            services.push(super().__exit__)
            self.environment |= {"REDIS_URL": self.redis.url, "DATABASE_URL": self.postgres.url}
            self.server = self.serve("--threads", 0)
            self._services = services.pop_all()
        return self

    def __exit__(self, *error):
        self._services.close()


def query(installation, sql):
    """Rows from an installation's database, behind the app's back."""
    if url := installation.environment.get("DATABASE_URL"):
        connection = psycopg.connect(url)
    else:
        connection = sqlite3.connect(installation.folder / "data" / "predprey.sqlite3", timeout=30)
    with closing(connection):
        return connection.execute(sql).fetchall()


def queue_of(installation):
    return installation.python("from experiments.messaging.nudges import queue_name; print(queue_name())")


def run_rows(installation, experiment_id, columns):
    return query(
        installation,
        f"SELECT {columns} FROM experiments_run WHERE experiment_id = {experiment_id} ORDER BY id",
    )


def run_path(installation, experiment_id):
    """The page of an experiment's first run."""
    return f"/experiments/{experiment_id}/runs/{run_rows(installation, experiment_id, 'id')[0][0]}/"


def generations_done(installation, experiment_id):
    return sum(generation for (generation,) in run_rows(installation, experiment_id, "generation"))


def has_ended(installation, experiment_id):
    return not {"queued", "running"} & {state for (state,) in run_rows(installation, experiment_id, "state")}


def stored_history(installation, run_id):
    sql = f"""
        SELECT data FROM experiments_historyslice JOIN experiments_run AS run ON run.id = run_id
        WHERE run_id = {run_id} AND first_generation < run.generation ORDER BY first_generation
    """
    return np.concatenate([from_bytes(bytes(data)) for (data,) in query(installation, sql)])


def assert_undisturbed(installation, experiment_id, config):
    """Every run has the digest, and row for row the history, that the driver alone gives it."""
    rows = run_rows(installation, experiment_id, "id, state, error, digest")
    for (run_id, state, error, digest), plan in zip(rows, expand(config), strict=True):
        history, result = undisturbed(plan.config)
        assert state == "finished", error
        assert digest == result.digest
        assert stored_history(installation, run_id).tobytes() == history.tobytes()
