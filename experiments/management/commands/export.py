"""`predprey export`: an experiment as a bundle, a single page or a folder. Only an id needs the database."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from experiments.management.arguments import add_figures_argument
from experiments.management.base import DatabaseCommand
from experiments.management.plain import PlainCommand
from simulation.storage.configs import parse_stored
from simulation.storage.files import replacing
from simulation.storage.reading import open_experiment
from simulation.storage.saving import save


class Command(PlainCommand):
    help = "Write an experiment as a bundle to import and verify (.zip), a page that works offline (.html) or a folder."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "source",
            metavar="SOURCE",
            help="the number in an experiment's address, an output folder or a bundle",
        )
        parser.add_argument("path", metavar="TARGET", type=Path, help="FILE.zip, FILE.html or DIR")
        add_figures_argument(parser)

    def handle(self, *, source: str, path: Path, figures: list[str], **options: Any) -> None:
        if source.isdecimal():
            _FromDatabase().execute(experiment_id=int(source), path=path, figures=figures, **options)
        else:
            _convert(Path(source), path, figures)
        size = f" ({path.stat().st_size / 1e6:.2f} MB)" if path.is_file() else ""
        self.stdout.write(f"Wrote {path}{size}.")


def _convert(source: Path, path: Path, figures: list[str]) -> None:
    if path.resolve() == source.resolve():
        raise CommandError(f"{path} is the source. Choose another name.")
    with open_experiment(source) as stored:
        stored.files.check()
        save(path, stored.config, stored.notes, map(stored.whole_run, stored.plans), figures)


class _FromDatabase(DatabaseCommand):
    def handle(self, *, experiment_id: int, path: Path, figures: list[str], **options: Any) -> None:
        # These need Django's set-up, which a folder or bundle goes without.
        from experiments.models import Experiment
        from experiments.presenters.single_file.pages import experiment_file
        from experiments.selectors.bundles import stored_runs

        experiment = Experiment.objects.filter(pk=experiment_id).first()
        if experiment is None:
            raise CommandError(
                f"There is no experiment {experiment_id}. A folder of that name is ./{experiment_id}."
            )
        if path.suffix.lower() == ".html":
            with replacing(path) as file:
                file.write(experiment_file(experiment).encode())
        else:
            save(path, parse_stored(experiment.config), experiment.notes, stored_runs(experiment), figures)
