"""Whether this server can reach what it depends on. It is public, so it names no host and no error."""

from typing import Any

from django.conf import settings
from django.db import Error as DatabaseError

from experiments.selectors.workers import present_workers

BROKER_TIMEOUT_SECONDS = 2


def health_report() -> dict[str, Any]:
    """A server without workers is healthy: restarting it would not help."""
    try:
        workers = present_workers().count()
    except DatabaseError:
        workers = None
    parts = {"database": workers is not None, "broker": _broker_answers()}
    return {"status": "ok" if all(parts.values()) else "failing", **parts, "workers": workers}


def _broker_answers() -> bool:
    if not settings.REDIS_URL:
        return True  # it is this process's own memory
    import redis

    timeouts = {"socket_timeout": BROKER_TIMEOUT_SECONDS, "socket_connect_timeout": BROKER_TIMEOUT_SECONDS}
    try:
        with redis.Redis.from_url(settings.REDIS_URL, **timeouts) as client:
            return bool(client.ping())
    except redis.RedisError:
        return False
