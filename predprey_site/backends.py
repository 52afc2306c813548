"""Where things are kept: one folder and one process, unless PostgreSQL and Redis are named."""

import os
import re
import ssl
from contextlib import suppress
from pathlib import Path
from typing import Any
from urllib.parse import parse_qsl, urlencode, urlsplit

import dj_database_url
import platformdirs
from django.core.exceptions import ImproperlyConfigured

try:
    DATA_DIR = Path(
        os.environ.get("PREDPREY_DATA_DIR") or platformdirs.user_data_dir("predprey")
    ).expanduser()
except RuntimeError:
    raise ImproperlyConfigured("PREDPREY_DATA_DIR begins with a ~ that stands for no home folder.") from None
DATABASE_URL = os.environ.get("DATABASE_URL", "")

SQLITE_OPTIONS = {
    # A deferred transaction that turns into a write fails at once with "locked"; an immediate one waits.
    "transaction_mode": "IMMEDIATE",
    "timeout": 30,
    "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=NORMAL; PRAGMA journal_size_limit=67108864",
}
# Without these, a worker whose network failed would wait for hours on a dead connection.
POSTGRESQL_OPTIONS = {
    "connect_timeout": 5,
    "keepalives_idle": 15,
    "keepalives_interval": 5,
    "tcp_user_timeout": 30_000,
}
# Those that Celery and redis-py both understand.
REDIS_TLS_OPTIONS = (
    "ssl_ca_certs",
    "ssl_ca_path",
    "ssl_certfile",
    "ssl_keyfile",
    "ssl_password",
    "ssl_cert_reqs",
    "ssl_check_hostname",
)


def redis_url(given: str) -> str:
    """The address with its checks spelled out, since Celery would accept any certificate by default.

    The broker, the channel layer and the health check all read their TLS options from it.
    """
    if not given:
        return ""
    try:
        parts = urlsplit(given)
        usable = (
            parts.scheme in ("redis", "rediss") and parts.port != 0 and re.fullmatch(r"(/\d*)?", parts.path)
        )
    except ValueError:
        usable = None
    if not usable:
        raise ImproperlyConfigured("REDIS_URL must look like redis://:password@host:6379/0.")
    options = dict(parse_qsl(parts.query))
    if unknown := options.keys() - REDIS_TLS_OPTIONS:
        raise ImproperlyConfigured(
            f"REDIS_URL has the option {min(unknown)}, but takes only {', '.join(REDIS_TLS_OPTIONS)}."
        )
    if parts.scheme == "redis":
        if options:
            raise ImproperlyConfigured("REDIS_URL has ssl_ options, so it must begin with rediss://.")
        return given
    checks = options.setdefault("ssl_cert_reqs", "required")
    if checks not in ("required", "optional", "none"):  # Celery takes any other word for "none"
        raise ImproperlyConfigured(f"In REDIS_URL, ssl_cert_reqs must be required or none, not {checks!r}.")
    options.setdefault("ssl_check_hostname", "false" if checks == "none" else "true")
    if authority := options.get("ssl_ca_certs"):
        try:
            ssl.create_default_context(cafile=authority)
        except OSError as error:
            raise ImproperlyConfigured(
                f"In REDIS_URL, ssl_ca_certs must name a PEM file of certificates, but {authority} cannot be "
                f"read as one: {error.strerror}"
            ) from None
    return parts._replace(query=urlencode(options)).geturl()


REDIS_URL = redis_url(os.environ.get("REDIS_URL", ""))


def database() -> dict[str, Any]:
    chosen: dict[str, Any] = {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "predprey.sqlite3"}
    if DATABASE_URL:
        try:
            chosen = dict(dj_database_url.parse(DATABASE_URL))
        except ValueError:
            chosen = {}
        named = chosen.get("NAME") or chosen.get("OPTIONS", {}).get("service")
        if not (named and chosen["ENGINE"].endswith(("postgresql", "sqlite3"))):
            raise ImproperlyConfigured("DATABASE_URL must look like postgres://user:password@host:5432/name.")
    defaults = SQLITE_OPTIONS if chosen["ENGINE"].endswith("sqlite3") else POSTGRESQL_OPTIONS
    return chosen | {"OPTIONS": defaults | chosen.get("OPTIONS", {})}


def channel_layer() -> dict[str, Any]:
    if not REDIS_URL:
        return {"BACKEND": "channels.layers.InMemoryChannelLayer"}
    # Unlike RedisChannelLayer, the publish/subscribe layer survives silence and a restart of Redis.
    return {"BACKEND": "channels_redis.pubsub.RedisPubSubChannelLayer", "CONFIG": {"hosts": [REDIS_URL]}}


def seconds(name: str, *, default: float, least: float) -> float:
    with suppress(ValueError):
        if least <= (value := float(os.environ.get(name) or default)) <= 3600:
            return value
    raise ImproperlyConfigured(f"{name} must be a number from {least} to 3600, not {os.environ[name]!r}.")
