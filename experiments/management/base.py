"""The base of every command that uses the app's database."""

from typing import Any

from django.conf import settings
from django.core.files import locks
from django.core.management import call_command
from django.core.management.base import CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

from experiments.management.plain import PlainCommand


class DatabaseCommand(PlainCommand):
    """Brings the database up to date first, and reports its faults in one line."""

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            migrate()
            return super().execute(*args, **options)
        except DatabaseError as error:
            name = connection.settings_dict["NAME"]
            raise CommandError(
                f"The database {name} cannot be used: {' '.join(str(error).split())}"
            ) from None


def migrate() -> None:
    try:
        lock = (settings.DATA_DIR / "migrate.lock").open("w")  # commands may start together
    except OSError as error:
        raise CommandError(
            f"The data folder {settings.DATA_DIR} cannot be written: {error.strerror}. "
            "Make it writable, or name another with PREDPREY_DATA_DIR."
        ) from None
    with lock:
        locks.lock(lock, locks.LOCK_EX)
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, skip_checks=True)
