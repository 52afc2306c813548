"""Whether this server can use what it depends on. It is public, so it names no host and no error."""

import os
import tempfile
import threading
from pathlib import Path
from typing import Any

from cachetools import TTLCache, cached
from django.conf import settings
from django.db import Error as DatabaseError
from django.db import connection, transaction

from experiments.selectors.workers import present_workers

BROKER_TIMEOUT_SECONDS = 2
PROBE_BYTES = 2**20  # about what a commit needs
PROBE_REST_SECONDS = 1  # anyone may ask, and each probe writes


def health_report() -> dict[str, Any]:
    """A server without workers is healthy: restarting it would not help."""
    try:
        workers = present_workers().count()
    except DatabaseError:
        workers = None
    database = workers is not None
    parts = {"database": database, "disk": _disks_have_room(database), "broker": broker_problem() is None}
    return {"status": "ok" if all(parts.values()) else "failing", **parts, "workers": workers}


def broker_problem() -> Exception | None:
    if not settings.REDIS_URL:
        return None  # the broker is this process's own memory
    import redis

    timeouts = {"socket_timeout": BROKER_TIMEOUT_SECONDS, "socket_connect_timeout": BROKER_TIMEOUT_SECONDS}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, **timeouts) as client:
            client.ping()
    except redis.RedisError as error:
        return error
    return None


@cached(TTLCache(2, PROBE_REST_SECONDS), condition=threading.Condition())
def _disks_have_room(database_answers: bool) -> bool:
    """Found by writing, since free space says nothing of quotas or of a disk that has turned read-only."""
    try:
        if connection.vendor == "sqlite":
            _write_in(Path(connection.settings_dict["NAME"]).parent)
        else:
            _write_in(settings.DATA_DIR)
            if database_answers:
                _write_in_postgresql()
    except (OSError, DatabaseError):
        return False
    return True


def _write_in(folder: Path) -> None:
    with tempfile.TemporaryFile(dir=folder) as probe:
        probe.write(os.urandom(PROBE_BYTES))  # zeros would take no room on a disk that compresses


def _write_in_postgresql() -> None:
    """An update would fit in pages that exist already. A new table has to ask the disk for its own."""
    with transaction.atomic(), connection.cursor() as cursor:
        cursor.execute(
            "CREATE TEMPORARY TABLE health_probe AS SELECT repeat('x', 1000) FROM generate_series(1, %s)",
            [PROBE_BYTES // 1000],
        )
        transaction.set_rollback(True)
