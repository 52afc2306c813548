"""`predprey examples`: for maintainers, after a change to the engine or to an example's config."""

from argparse import ArgumentParser
from typing import Any

from experiments import examples
from experiments.management.arguments import add_threads_argument
from experiments.management.bundle_files import replacing
from experiments.management.example_bundles import evolve_example
from experiments.management.plain import PlainCommand
from simulation.config_files import presets
from simulation.study.progress import progress_bar


class Command(PlainCommand):
    help = "Evolve the example experiments again, and replace the bundles that the package ships."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_threads_argument(parser)

    def handle(self, *, threads: int | None, **options: Any) -> None:
        for name, example in presets(examples.FOLDER).items():
            path = examples.FOLDER / f"{name}.zip"
            with replacing(path) as file, progress_bar() as show:
                evolve_example(example, file, threads, show)
            self.stdout.write(f"Wrote {path} ({path.stat().st_size / 1e6:.2f} MB).")
