"""`predprey merge`: the shards of a study become one folder, with no server and no database."""

from argparse import ArgumentParser
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from experiments.management.arguments import add_figures_argument
from experiments.management.plain import PlainCommand
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.table import counted
from simulation.config.sweep import run_title
from simulation.storage.merging import merge


class Command(PlainCommand):
    help = "Join the folders that evolve --shard wrote, and say which runs are missing. They are left as they are."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "sources", metavar="SHARD", nargs="+", type=Path, help="a folder, or a zip of one"
        )
        parser.add_argument("--out", type=Path, metavar="DIR", required=True, help="the folder to write")
        add_figures_argument(parser)

    def handle(self, *, sources: list[Path], out: Path, figures: Sequence[str], **options: Any) -> None:
        runs = merge(sources, out, figures)
        lacking = {number: run for number, run in enumerate(runs, 1) if not run.finished}
        for number, run in lacking.items():
            self.stdout.write(f"Run {number} ({run_title(run.condition, run.replication)}) {_trouble(run)}.")
        self.stdout.write(
            f"{out} holds {len(runs) - len(lacking):,} of {counted(len(runs), 'run')}, finished."
        )
        if lacking:
            self.stdout.write(
                "Merge again once their shards have ended, or evolve the rest with: "
                f"predprey evolve {out / 'config.toml'} --out {out}"
            )


def _trouble(run: RunOutcome) -> str:
    if run.error:
        return f"failed: {run.error.rstrip('.')!r}"
    return f"is unfinished, after {counted(run.generation, 'generation')}" if run.generation else "is missing"
