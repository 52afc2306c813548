"""`predprey import`: a bundle or an output folder becomes an experiment of the installation's owner."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from experiments.management.base import DatabaseCommand
from experiments.services.accounts import ensure_owner
from experiments.services.bundles import import_experiment
from simulation.storage.reading import open_experiment


class Command(DatabaseCommand):
    help = "Restore a bundle or an output folder as a new experiment, ready to extend, and print its id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "path", metavar="SOURCE", type=Path, help="a bundle, a folder, or a zip of a folder"
        )

    def handle(self, *, path: Path, **options: Any) -> None:
        with open_experiment(path) as stored:
            experiment = import_experiment(ensure_owner(), stored)
        self.stdout.write(str(experiment.pk))
