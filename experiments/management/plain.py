"""The base of every command. It imports no database code, so that those without one start sooner."""

from django.core.management.base import BaseCommand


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
