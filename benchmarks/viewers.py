"""Many viewers of one run, some of whom have stopped reading."""

import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress

from websockets.exceptions import ConnectionClosed
from websockets.sync.client import ClientConnection

from benchmarks.app import megabytes, scratch_installation, wait_until_idle
from benchmarks.figures import Figure, print_table
from simulation.config_files import load_config
from tests.support.lab import run_path

SETTLING_SECONDS, MEASURED_SECONDS = 10, 28  # the server closes a stalled socket after 40 s


def figures() -> Iterator[Figure]:
    yield from _watched("200 viewers, 50 stalled", reading=150, stalled=50, steps=1000)
    # Ordinary episodes take most of the 40 s to fill the system's own buffers. These fill them at once.
    yield from _watched("50 stalled viewers of long episodes", reading=1, stalled=50, steps=10_000)


def _watched(what: str, *, reading: int, stalled: int, steps: int) -> Iterator[Figure]:
    config = load_config("quickstart", ["generations=100000", f"world.cycles={steps}"])
    with scratch_installation() as installation, ExitStack() as sockets:
        server = installation.serve()
        wait_until_idle(server)
        path = run_path(installation, installation.submit(config))
        received = [0] * reading
        for number in range(reading):
            viewer = sockets.enter_context(server.socket(path, max_size=None))
            threading.Thread(target=_read, args=(viewer, received, number), daemon=True).start()
        for _ in range(stalled):
            sockets.enter_context(server.stalled_socket(path))
        time.sleep(SETTLING_SECONDS)

        before, sizes, read_before, seconds = megabytes(server), [], min(received), []
        end = time.perf_counter() + MEASURED_SECONDS
        while (started := time.perf_counter()) < end:
            server.get(path)
            seconds.append(time.perf_counter() - started)
            sizes.append(megabytes(server))
            time.sleep(0.2)
        rate = (min(received) - read_before) / MEASURED_SECONDS

    slow = 1000 * statistics.quantiles(seconds, n=20)[-1]
    yield Figure(f"{what}: the run's page, 95th percentile", slow, "ms", 200, "lower")
    yield Figure(
        f"{what}: the server's growth in {MEASURED_SECONDS} s", max(sizes) - before, "MB", None, "lower"
    )
    yield Figure(f"{what}: the server's memory at its peak", max(sizes), "MB", 500, "lower")
    yield Figure(f"{what}: messages to the least served reader", rate, "a second")


def _read(viewer: ClientConnection, received: list[int], number: int) -> None:
    with suppress(ConnectionClosed):
        while viewer.recv(decode=False):
            received[number] += 1


if __name__ == "__main__":
    print_table(figures())
