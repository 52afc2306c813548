"""`predprey examples`: for maintainers, after a change to the engine or to an example's config."""

from argparse import ArgumentParser
from typing import Any

from experiments import examples
from experiments.management.arguments import add_threads_argument
from experiments.management.plain import PlainCommand
from simulation.config_files import presets
from simulation.storage.episodes import with_episodes
from simulation.storage.files import replacing
from simulation.storage.writing import write_bundle
from simulation.study import run_study
from simulation.study.progress import progress_bar


class Command(PlainCommand):
    help = "Evolve the example experiments again, and replace the bundles that the package ships."

    def add_arguments(self, parser: ArgumentParser) -> None:
        add_threads_argument(parser)

    def handle(self, *, threads: int | None, **options: Any) -> None:
        for name, example in presets(examples.FOLDER).items():
            path = examples.FOLDER / f"{name}.zip"
            with replacing(path) as file, progress_bar() as show:
                runs = run_study(example.config, threads=threads, on_progress=show)
                write_bundle(
                    file, example.config, example.summary, (with_episodes(run.stored()) for run in runs)
                )
            self.stdout.write(f"Wrote {path} ({path.stat().st_size / 1e6:.2f} MB).")
