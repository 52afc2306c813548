"""`predprey calibrate`: the infrared settings that fit a real robot's samples."""

from argparse import ArgumentParser
from pathlib import Path
from typing import Any

import tomli_w
from django.core.management.base import CommandError

from experiments.management.plain import PlainCommand
from simulation.config.model import parse_config
from simulation.core.settings import ConfigError
from simulation.worlds.khepera.calibration import SampleError, fit, read_samples, rms_errors
from simulation.worlds.khepera.settings import KheperaSettings


class Command(PlainCommand):
    help = "Fit the Khepera's infrared curve to .sample files, and print the settings as a config."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("wall", type=Path, metavar="WALL.sample", help="readings taken beside a wall")
        parser.add_argument(
            "cylinder", type=Path, metavar="CYLINDER.sample", help="and beside a robot-sized disc"
        )

    def handle(self, **options: Any) -> None:
        try:
            samples = read_samples(options["wall"]), read_samples(options["cylinder"])
            fitted = fit(*samples)
            parse_config({"world": fitted})  # samples of something else may fit only with impossible settings
        except SampleError as error:
            raise CommandError(str(error)) from None
        except ConfigError as error:
            raise CommandError(f"The curve does not fit these samples: {error}") from None
        for name, settings in (
            ("these settings", KheperaSettings(**fitted)),
            ("the defaults", KheperaSettings()),
        ):
            errors = rms_errors(settings, *samples)
            self.stdout.write(
                f"# RMS error of {name}: wall {errors['wall']:.4f}, cylinder {errors['robot']:.4f}"
            )
        self.stdout.write(tomli_w.dumps({"world": fitted}))
