"""`predprey import`: a bundle becomes an experiment of the installation's owner."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from experiments.management.base import DatabaseCommand
from experiments.management.bundle_files import explained
from experiments.services.accounts import ensure_owner
from experiments.services.bundles import import_bundle


class Command(DatabaseCommand):
    help = "Restore a bundle as a new experiment, ready to extend, and print its id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="FILE.zip", type=Path)

    def handle(self, *, path: Path, **options: Any) -> None:
        with explained(path), path.open("rb") as file:
            experiment = import_bundle(ensure_owner(), file)
        self.stdout.write(str(experiment.pk))
