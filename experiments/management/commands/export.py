"""`predprey export`: an experiment as a bundle, or as a single page."""

from argparse import ArgumentParser
from pathlib import Path
from typing import IO, Any

from django.core.management.base import CommandError

from experiments.management.base import DatabaseCommand
from experiments.management.bundle_files import replacing
from experiments.models import Experiment
from experiments.presenters.single_file.pages import experiment_file
from experiments.selectors.bundles import export_bundle


def export_page(experiment: Experiment, file: IO[bytes]) -> None:
    file.write(experiment_file(experiment).encode())


WRITERS = {".zip": export_bundle, ".html": export_page}


class Command(DatabaseCommand):
    help = "Write an experiment as a bundle to import and verify (.zip), or as a page that works offline (.html)."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("experiment_id", metavar="ID", type=int, help="the number in its page's address")
        parser.add_argument("path", metavar="FILE", type=Path, help="ends in .zip or .html")

    def handle(self, *, experiment_id: int, path: Path, **options: Any) -> None:
        write = WRITERS.get(path.suffix.lower())
        if write is None:
            raise CommandError(f"FILE must end in {' or '.join(WRITERS)}, not {path.name!r}.")
        experiment = Experiment.objects.filter(pk=experiment_id).first()
        if experiment is None:
            raise CommandError(f"There is no experiment {experiment_id}.")
        with replacing(path) as file:
            write(experiment, file)
        self.stdout.write(f"Wrote {path} ({path.stat().st_size / 1e6:.2f} MB).")
