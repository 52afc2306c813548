"""The base of every command. It imports no database code, so that those without one start sooner."""

import io
import sys
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from simulation.storage.errors import StorageError

INTERRUPTED = 130  # the status that a shell reports after Ctrl-C


class PlainCommand(BaseCommand):
    """Its help lists its own options, and not Django's, whose --settings and --version would mislead."""

    requires_system_checks = []  # they import every view, which doubles the start-up time
    suppressed_base_arguments = {
        "--force-color",
        "--no-color",
        "--pythonpath",
        "--settings",
        "--traceback",
        "--verbosity",
        "--version",
    }

    def execute(self, *args: Any, **options: Any) -> Any:
        try:
            return super().execute(*args, **options)
        except StorageError as refusal:
            raise CommandError(str(refusal)) from None

    def run_from_argv(self, argv: list[str]) -> None:
        """With --traceback, Django hands an error on instead of printing it behind the name of its class."""
        if isinstance(sys.stdout, io.TextIOWrapper):
            # Redirected output has the system's encoding, which may lack a letter of a name or a statistic.
            sys.stdout.reconfigure(errors="backslashreplace")
        try:
            super().run_from_argv([*argv[:2], "--traceback", *argv[2:]])
        except CommandError as error:
            if "--traceback" in argv:
                raise
            self.stderr.write(str(error))
            sys.exit(error.returncode)
