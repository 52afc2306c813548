"""Names on a Redis that other installations may use too.

A server and its workers share only the database, so an installation is named after that. The name comes from where
the database is, and not from a row in it or from DATABASE_URL: a restored copy is another installation, and hosts may
reach one database by different addresses.
"""

import hashlib
import socket
from functools import cache
from pathlib import Path

from django.conf import settings
from django.db import connection

_POSTGRESQL_IDENTITY = """
    SELECT system_identifier, oid FROM pg_control_system(), pg_database WHERE datname = current_database()
"""


def qualified(name: str) -> str:
    """This installation's name for a queue or a group. The first call may query the database, and raise its errors."""
    return f"predprey.{_installation()}.{name}" if settings.REDIS_URL else name


@cache
def _installation() -> str:
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(_POSTGRESQL_IDENTITY)
            identity = cursor.fetchone()
    else:
        identity = (socket.gethostname(), Path(connection.settings_dict["NAME"]).resolve())
    return hashlib.sha256(repr(identity).encode()).hexdigest()[:16]
