"""`predprey verify`: evolve a bundle or a folder again, with no server and no database, and compare."""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from experiments.management.arguments import add_threads_argument
from experiments.management.plain import INTERRUPTED, PlainCommand
from simulation.config.sweep import run_title
from simulation.storage.reading import StoredExperiment, open_experiment
from simulation.storage.verification import Agreement, Finding
from simulation.study.progress import progress_bar
from simulation.study.verification import verify

UNCHECKED_STATUS = 3  # 1 is a difference or a refused source, and 2 is bad usage


class Command(PlainCommand):
    help = "Evolve the runs of a bundle or an output folder again, and say whether their digests and results match."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="SOURCE", type=Path, help="a bundle or an output folder")
        parser.add_argument(
            "--run", type=int, action="append", metavar="N", help="only this run, from 1; may be repeated"
        )
        add_threads_argument(parser)

    def handle(self, *, path: Path, run: list[int] | None, threads: int | None, **options: Any) -> None:
        with open_experiment(path) as stored:
            numbers = set(run or stored.plans)
            if unknown := numbers - stored.plans.keys():
                raise CommandError(f"--run must be from 1 to {len(stored.plans)}, not {min(unknown)}.")
            try:
                with progress_bar() as show:
                    findings = verify(stored, sorted(numbers), threads, show)
            except KeyboardInterrupt:
                raise CommandError("Interrupted. --run N checks one run.", returncode=INTERRUPTED) from None
        for finding in findings:
            self.stdout.write(_line(stored, finding))
        self._conclude(Counter(finding.agreement for finding in findings), len(stored.plans))

    def _conclude(self, counts: Counter[Agreement], runs: int) -> None:
        if differing := counts[Agreement.DIFFERS]:
            raise CommandError(f"Not verified: the results differ in {differing:,} of {runs:,} runs.")
        if counts[Agreement.UNCHECKED] or not counts[Agreement.MATCHES]:
            unchecked = counts.total() - counts[Agreement.MATCHES]
            message = f"Not verified: {unchecked:,} of {runs:,} runs could not be checked."
            raise CommandError(message, returncode=UNCHECKED_STATUS)
        self.stdout.write(f"Verified: the results match in {counts[Agreement.MATCHES]:,} of {runs:,} runs.")


def _line(stored: StoredExperiment, finding: Finding) -> str:
    plan = stored.plans[finding.number]
    which = run_title(plan.condition, plan.replication)
    return f"Run {finding.number} ({which}) {': '.join(filter(None, [finding.agreement, finding.detail]))}."
