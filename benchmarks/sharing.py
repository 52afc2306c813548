"""How long copies of an experiment take to make and to restore, and how large they are."""

import time
from collections.abc import Callable, Iterator

from benchmarks.app import scratch_installation
from benchmarks.figures import Figure
from simulation.config_files import load_config
from tests.support.processes import wait_until_finished

STUDY = ["generations=20", "episodes=1", "replications=25", "sweep={'world.predators'=[2, 3, 4, 5]}"]
LARGEST = ["generations=1", "episodes=1", "world.predators=12", "world.prey=4", "world.cycles=10000"]
SUBJECTS = {"quickstart": [], "12 against 4 for 10,000 cycles": LARGEST, "a study of 100 runs": STUDY}


def figures() -> Iterator[Figure]:
    with scratch_installation() as installation:
        server = installation.serve()
        for subject, settings in SUBJECTS.items():
            experiment = installation.submit(load_config("quickstart", settings))
            wait_until_finished(server, experiment)
            page, bundle = installation.folder / "page.html", installation.folder / "bundle.zip"
            for what, *command in [
                ("export as a single file", "export", experiment, page),
                ("export as a bundle", "export", experiment, bundle),
                ("import", "import", bundle),
                ("verify", "verify", bundle),
            ]:
                yield Figure(f"{subject}: {what}", _seconds(installation.command, *command), "s")
            yield Figure(f"{subject}: single file", page.stat().st_size / 1e6, "MB", goal=5, better="lower")
            yield Figure(f"{subject}: bundle", bundle.stat().st_size / 1e6, "MB")


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.perf_counter()
    work(*arguments)
    return time.perf_counter() - started
