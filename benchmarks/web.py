"""The web app on one machine: how soon it shows a pursuit, and what it costs beside the bare driver."""

import statistics
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from timeit import repeat

from benchmarks.app import megabytes, scratch_installation, seconds_to_finish, submit_paused, wait_until_idle
from benchmarks.figures import Figure, print_table
from simulation.config.model import Config
from simulation.config_files import load_config
from simulation.evolution.driver import Evolution
from simulation.evolution.estimate import warm_up
from tests.support.lab import run_path
from tests.support.processes import Installation, Server, messages, wait_until_finished

ONE_CORE_RUNS = {
    "Khepera": load_config("nitschke", ["generations=300", "episodes=10", "replications=1"]),
    "hexapod": load_config("blumenthal-parker", ["replications=1"]),
}
SHORT_RUN = 200
STUDIES = {
    "Khepera": load_config("nitschke", ["generations=60", "episodes=10", "replications=8"]),
    "hexapod": load_config("blumenthal-parker", ["generations=2000", "replications=8"]),
}


def figures() -> Iterator[Figure]:
    warm_up()
    yield from _start_up()
    with scratch_installation() as installation:
        server = installation.serve("--threads", 1)
        wait_until_idle(server)
        for world, config in ONE_CORE_RUNS.items():
            yield from _beside_the_driver(installation, server, world, config)
        on_one_thread = dict(_study_seconds(installation, server))
        server.interrupt()

        server = installation.serve("--threads", 2)
        wait_until_idle(server)
        for world, seconds in _study_seconds(installation, server):
            what = f"a {world} study in the app: two threads against one"
            yield Figure(what, on_one_thread[world] / seconds, "×", 1.8)
        yield Figure("Start button to a moving arena", _start_button(server), "s", 1, "lower")
        installation.submit(load_config("nitschke-study"))
        yield Figure("the same, with 400 runs queued", _start_button(server), "s", 3, "lower")
        yield Figure("the server's memory after all that", megabytes(server), "MB", 500, "lower")


def _study_seconds(installation: Installation, server: Server) -> Iterator[tuple[str, float]]:
    for world, config in STUDIES.items():
        yield world, seconds_to_finish(server, submit_paused(installation, config))


def _start_up() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as cache, scratch_installation(NUMBA_CACHE_DIR=cache) as installation:
        for what, goal in (("first `serve`, with compilation,", 15), ("a later `serve`", 2)):
            started = time.perf_counter()
            server = installation.serve(examples=True)
            path = _watch_quickstart(server)
            yield Figure(f"{what} to a moving arena", time.perf_counter() - started, "s", goal, "lower")
            server.post(f"{path}control/", action="cancel")
            wait_until_idle(server)
            yield Figure("its memory once warmed up", megabytes(server), "MB", 500, "lower")
            server.interrupt()


def _watch_quickstart(server: Server) -> str:
    """Press Start, load the run's page and wait for an episode, as a browser does. Returns the page's path."""
    path = server.post("/start/", preset="quickstart")
    with server.socket(path) as socket:
        next(messages(socket, "episode"))
    return path


def _start_button(server: Server) -> float:
    seconds = []
    for _ in range(7):
        started = time.perf_counter()
        path = _watch_quickstart(server)
        seconds.append(time.perf_counter() - started)
        server.post(f"{path}control/", action="cancel")
        time.sleep(0.5)
    return statistics.median(seconds)


def _beside_the_driver(
    installation: Installation, server: Server, world: str, config: Config
) -> Iterator[Figure]:
    started = time.perf_counter()
    evolution = Evolution(config)
    evolution.advance()
    digest = evolution.result().digest
    bare = time.perf_counter() - started

    path = run_path(installation, submit_paused(installation, config))
    with server.socket(path) as socket:
        started = time.perf_counter()
        server.post(f"{path}control/", action="resume")
        last = next(now for now in messages(socket, "progress") if now["state"] in ("finished", "failed"))
        watched = time.perf_counter() - started
    if last["digest"] != digest:
        raise AssertionError(f"The app's digest is not the driver's. {last['error']}")
    what = f"{world}, {config.generations:,} generations"
    yield Figure(f"{what}: the app's rate with a viewer, against the driver's", bare / watched, "%", 0.9)

    if config.generations > 10 * SHORT_RUN:
        short = installation.submit(config.changed({"generations": SHORT_RUN}))
        wait_until_finished(server, short)
        for generations, page in ((SHORT_RUN, run_path(installation, short)), (config.generations, path)):
            what = f"{world}, {generations:,} generations: the run's page"
            yield Figure(what, len(server.get(page)) / 1000, "kB")
            yield Figure(what, 1000 * statistics.median(repeat(partial(server.get, page), number=1)), "ms")


if __name__ == "__main__":
    print_table(figures())
