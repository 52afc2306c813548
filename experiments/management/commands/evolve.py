"""`predprey evolve`: a config, here and now, with no server and no database."""

import json
from argparse import ArgumentParser, ArgumentTypeError
from functools import partial
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from rich.console import Console

from experiments.management.arguments import add_config_arguments, add_figures_argument, add_threads_argument
from experiments.management.plain import INTERRUPTED, PlainCommand
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.table import counted
from simulation.config.sweep import run_title
from simulation.config_files import load_config
from simulation.core.settings import ConfigError
from simulation.storage.folder import holds_study
from simulation.storage.writing import results_json
from simulation.study import Study
from simulation.study.progress import progress_bar
from simulation.study.shards import Shard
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
            "--shard", type=_shard, metavar="I/N", help="evolve only the Ith of N shares of the runs, from 1"
        )
        add_figures_argument(parser)
        parser.add_argument("--json", action="store_true", help="print the results as one JSON object")

    def handle(self, **options: Any) -> None:
        try:
            self._evolve(options)
        except ConfigError as error:
            raise CommandError(str(error)) from None
        except KeyboardInterrupt:
            advice = (
                "The same command resumes." if options["out"] else "With --out DIR, a run can be resumed."
            )
            raise CommandError(f"Interrupted. {advice}", returncode=INTERRUPTED) from None

    def _evolve(self, options: dict[str, Any]) -> None:
        out, shard = options["out"], options["shard"]
        if shard and not out:
            raise CommandError("--shard needs --out DIR, a folder of its own, for merge to read.")
        config = load_config(options["config"], options["set"], is_stored=partial(holds_study, out))
        with Study.open(config, out, shard) as study:
            try:
                with progress_bar() as show:
                    study.evolve(options["threads"], show, keep_going=True)
                if study.folder:
                    study.folder.write_report(options["figures"])
            except KeyboardInterrupt:
                if options["json"]:
                    self._print_json(study.outcomes())
                raise
        runs = study.outcomes()
        if options["json"]:
            self._print_json(runs)
        elif shard:
            finished = (
                f"{sum(run.finished for run in runs):,} of the study's {counted(len(study.runs), 'run')}"
            )
            self.stdout.write(
                f"Shard {shard.number} of {shard.of} holds {finished}. predprey merge joins the shards."
            )
        else:
            console = Console(file=self.stdout._out, highlight=False)
            for part in summary(config.name, runs):
                console.print(part)
        if out:
            self.stderr.write(f"The results are in {out}.", style_func=str)
        if failed := [run for run in runs if run.error]:
            which = run_title(failed[0].condition, failed[0].replication)
            raise CommandError(f"{len(failed)} of {len(runs)} runs failed. First {which}: {failed[0].error}")

    def _print_json(self, runs: list[RunOutcome]) -> None:
        self.stdout.write(json.dumps(results_json(runs), indent=2))
        self.stdout.flush()


def _shard(text: str) -> Shard:
    number, _, count = text.partition("/")
    if not (number.isdecimal() and count.isdecimal() and 1 <= int(number) <= int(count)):
        raise ArgumentTypeError(f"must be I/N with I from 1 to N, such as 2/8, not {text!r}")
    return Shard(int(number), int(count))
