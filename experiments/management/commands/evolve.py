"""`predprey evolve`: a config, here and now, with no server and no database."""

import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from rich.console import Console

from experiments.management.arguments import add_config_arguments, add_threads_argument
from experiments.management.plain import INTERRUPTED, PlainCommand
from simulation.analysis.figures.rendering import FIGURE_FORMATS
from simulation.analysis.outcomes import status_json
from simulation.config.sweep import run_title
from simulation.config_files import load_config
from simulation.core.settings import ConfigError
from simulation.study import Study
from simulation.study.folder import FolderError
from simulation.study.progress import progress_bar
from simulation.study.summary import summary


class Command(PlainCommand):
    help = "Evolve a config or a preset here and now, with a progress bar and no server."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_config_arguments(parser)
        add_threads_argument(parser)
        parser.add_argument(
            "--out",
            type=Path,
            metavar="DIR",
            help="keep checkpoints, tables and figures here, and resume from it",
        )
        parser.add_argument(
            "--figures",
            nargs="*",
            choices=FIGURE_FORMATS,
            default=FIGURE_FORMATS,
            help="the formats of the figures in DIR (default: all; give none to skip drawing)",
        )
        parser.add_argument("--json", action="store_true", help="print the results as one JSON object")

    def handle(self, **options: Any) -> None:
        try:
            self._evolve(options)
        except (ConfigError, FolderError) as error:
            raise CommandError(str(error)) from None
        except KeyboardInterrupt:
            advice = (
                "The same command resumes." if options["out"] else "With --out DIR, a run can be resumed."
            )
            raise CommandError(f"Interrupted. {advice}", returncode=INTERRUPTED) from None

    def _evolve(self, options: dict[str, Any]) -> None:
        config = load_config(options["config"], options["set"])
        study = Study.open(config, options["out"])
        try:
            with progress_bar() as show:
                study.evolve(options["threads"], show, keep_going=True)
        except KeyboardInterrupt:
            if options["json"]:
                self._print_json(study)
            raise
        if options["json"]:
            self._print_json(study)
        else:
            console = Console(file=self.stdout._out, highlight=False)
            for part in summary(config.name, study.outcomes()):
                console.print(part)
        if study.folder:
            study.folder.write_report(study.runs, options["figures"])
            self.stderr.write(f"The results are in {study.folder.path}.", style_func=str)
        if failed := [run for run in study.runs if run.error]:
            plan = failed[0].plan
            which = run_title(plan.condition, plan.replication)
            raise CommandError(
                f"{len(failed)} of {len(study.runs)} runs failed. First {which}: {failed[0].error}"
            )

    def _print_json(self, study: Study) -> None:
        self.stdout.write(json.dumps(status_json(study.state, study.outcomes()), indent=2))
        self.stdout.flush()
