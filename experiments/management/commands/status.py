"""`predprey status`: an experiment's progress and results."""

import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import CommandError
from rich.console import Console

from experiments.management.base import DatabaseCommand
from experiments.models import Experiment
from experiments.models.transitions import overall_state
from experiments.presenters import payloads
from experiments.selectors.outcomes import outcomes
from simulation.analysis.outcomes import status_json
from simulation.config.plugins import missing_reason


class Command(DatabaseCommand):
    help = "Show an experiment's progress and results."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("id", metavar="ID", type=int, help="as printed by submit")
        parser.add_argument("--json", action="store_true", help="print one JSON object")

    def handle(self, **options: Any) -> None:
        experiment = Experiment.objects.filter(pk=options["id"]).first()
        if experiment is None:
            raise CommandError(f"There is no experiment {options['id']}.")
        runs = outcomes(experiment)
        if options["json"]:
            self.stdout.write(
                json.dumps(status_json(overall_state(run.state for run in runs), runs), indent=2)
            )
            return
        from simulation.study.summary import summary  # its statistics are slow to import

        console = Console(file=self.stdout._out, highlight=False, markup=False, emoji=False)
        for part in summary(experiment.name, runs):
            console.print(part)
        now = payloads.experiment_snapshot(experiment)
        done = f"{now['generation']:,} of {now['generations']:,} generations"
        note = now["waiting"] or now["compiling"] or missing_reason(experiment.config)
        console.print(f"{now['state'].capitalize()}: {done}. {note}".strip())
