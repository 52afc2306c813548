"""`predprey submit`: queue an experiment for the app's workers."""

from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError

from experiments.management.arguments import add_config_arguments
from experiments.management.base import DatabaseCommand
from experiments.selectors.workers import present_workers
from experiments.services.accounts import ensure_owner
from experiments.services.experiments import create_experiment
from simulation.config_files import load_config
from simulation.core.settings import ConfigError


class Command(DatabaseCommand):
    help = "Queue an experiment in the app's database, as the owner's, and print its id."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_config_arguments(parser)

    def handle(self, **options: Any) -> None:
        try:
            experiment = create_experiment(ensure_owner(), load_config(options["config"], options["set"]))
        except ConfigError as error:
            raise CommandError(str(error)) from None
        self.stdout.write(str(experiment.pk))
        if not present_workers().exists():
            self.stderr.write("It will start when “predprey serve” does.", style_func=str)
