"""`predprey prey`: new Khepera prey, in the form that a config takes."""

import os
from argparse import ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError
from loky import cpu_count
from rich.console import Console

from experiments.management.arguments import add_threads_argument, whole_number
from experiments.management.plain import PlainCommand
from simulation.core.settings import describe
from simulation.evolution.prey import Prey, PreySettings, as_conditions, as_config, evolve_prey, hardest


class Command(PlainCommand):
    help = "Evolve Khepera prey, and print the weights of the one that a lone evolved predator holds least."

    def add_arguments(self, parser: ArgumentParser) -> None:
        for setting in describe(PreySettings):
            flag = "--" + setting.name.replace("_", "-")
            if setting.type == "boolean":
                parser.add_argument(flag, action="store_true", help=setting.help)
            else:
                parser.add_argument(
                    flag,
                    type=whole_number(int(setting.minimum or 0), int(setting.maximum or 0)),
                    default=setting.default,
                    metavar="N",
                    help=f"{setting.help} (default: {setting.default})",
                )
        add_threads_argument(parser)
        parser.add_argument(
            "--out", type=Path, metavar="FILE", help="also write the chosen prey to this file"
        )
        parser.add_argument("--all", type=Path, metavar="FILE", help="write every prey, each as a condition")

    def handle(self, **options: Any) -> None:
        settings = PreySettings(**{name: options[name] for name in PreySettings.model_fields})
        for path in filter(None, (options["out"], options["all"])):
            if path.exists() or not os.access(path.parent, os.W_OK):  # say so now, not after minutes of work
                raise CommandError(f"{path} must be a new file in a folder that can be written to.")
        found = _evolved(settings, options["threads"] or cpu_count())
        chosen = hardest(found)
        self.stderr.write(f"The least held is {chosen.name}.", style_func=str)
        self.stdout.write(as_config(chosen))
        for path, text in ((options["out"], as_config(chosen)), (options["all"], as_conditions(found))):
            if path:
                path.write_text(text, encoding="utf-8")


def _evolved(settings: PreySettings, threads: int) -> list[Prey]:
    console, pool, found = Console(stderr=True, highlight=False), ThreadPoolExecutor(threads), []
    try:
        with console.status(f"Evolving {settings.candidates} candidates, then {settings.rounds} rounds"):
            for prey in evolve_prey(settings, pool):
                found.append(prey)
                console.print(f"{prey.name}: lone predators hold it for {prey.held:.1f} cycles")
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # so that Ctrl-C need not wait for the rest
    return found
