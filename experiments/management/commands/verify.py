"""`predprey verify`: evolve a bundle again, with no server and no database, and compare."""

from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from experiments.bundles.reading import Bundle
from experiments.bundles.verification import Agreement, Finding, verify
from experiments.management.arguments import add_threads_argument
from experiments.management.bundle_files import explained
from experiments.management.plain import INTERRUPTED, PlainCommand
from simulation.config.sweep import run_title
from simulation.study.progress import progress_bar

UNCHECKED_STATUS = 3  # 1 is a difference or a refused bundle, and 2 is bad usage


class Command(PlainCommand):
    help = "Evolve a bundle's runs again, and say whether their digests and results match."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("path", metavar="FILE.zip", type=Path)
        parser.add_argument(
            "--run", type=int, action="append", metavar="N", help="only this run, from 1; may be repeated"
        )
        add_threads_argument(parser)

    def handle(self, *, path: Path, run: list[int] | None, threads: int | None, **options: Any) -> None:
        with explained(path), path.open("rb") as file:
            bundle = Bundle(file)
            numbers = set(run or bundle.plans)
            if unknown := numbers - bundle.plans.keys():
                raise CommandError(f"--run must be from 1 to {len(bundle.plans)}, not {min(unknown)}.")
            try:
                with progress_bar() as show:
                    findings = verify(bundle, sorted(numbers), threads, show)
            except KeyboardInterrupt:
                raise CommandError("Interrupted. --run N checks one run.", returncode=INTERRUPTED) from None
        for finding in findings:
            self.stdout.write(_line(bundle, finding))
        self._conclude(Counter(finding.agreement for finding in findings), len(bundle.plans))

    def _conclude(self, counts: Counter[Agreement], runs: int) -> None:
        if differing := counts[Agreement.DIFFERS]:
            raise CommandError(f"Not verified: the results differ in {differing:,} of {runs:,} runs.")
        if counts[Agreement.UNCHECKED] or not counts[Agreement.MATCHES]:
            unchecked = counts.total() - counts[Agreement.MATCHES]
            message = f"Not verified: {unchecked:,} of {runs:,} runs could not be checked."
            raise CommandError(message, returncode=UNCHECKED_STATUS)
        self.stdout.write(f"Verified: the results match in {counts[Agreement.MATCHES]:,} of {runs:,} runs.")


def _line(bundle: Bundle, finding: Finding) -> str:
    plan = bundle.plans[finding.number]
    which = run_title(plan.condition, plan.replication)
    return f"Run {finding.number} ({which}) {': '.join(filter(None, [finding.agreement, finding.detail]))}."
