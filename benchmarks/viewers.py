"""Many viewers of one run, a quarter of whom have stopped reading."""

import socket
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
from tests.support.configs import tiny_config
from tests.support.lab import run_path
from tests.support.processes import Server

VIEWERS, STALLED = 200, 50
SETTLING_SECONDS, MEASURED_SECONDS = 15, 60  # the second is longer than the server's patience with a ping


def figures() -> Iterator[Figure]:
    with scratch_installation() as installation, ExitStack() as sockets:
        server = installation.serve()
        quiet = run_path(installation, installation.submit(tiny_config()))
        wait_until_idle(server)
        path = run_path(installation, installation.submit(load_config("quickstart", ["generations=100000"])))
        idle = sockets.enter_context(server.socket(quiet, ping_interval=None, max_queue=None))
        received = [0] * (VIEWERS - STALLED)
        for number in range(len(received)):
            viewer = sockets.enter_context(server.socket(path))
            threading.Thread(target=_read, args=(viewer, received, number), daemon=True).start()
        for _ in range(STALLED):
            sockets.enter_context(_stalled_viewer(server, path))
        time.sleep(SETTLING_SECONDS)

        before, peak, read_before, seconds = megabytes(server), 0.0, min(received), []
        end = time.perf_counter() + MEASURED_SECONDS
        while (started := time.perf_counter()) < end:
            server.get(path)
            seconds.append(time.perf_counter() - started)
            peak = max(peak, megabytes(server))
            time.sleep(0.25)
        if not idle.ping().wait(5):
            raise AssertionError("The idle socket no longer answers.")

        what = f"{VIEWERS} viewers, {STALLED} stalled"
        slowest = 1000 * statistics.quantiles(seconds, n=100)[-1]
        yield Figure(f"{what}: the run's page, 99th percentile", slowest, "ms", 200, "lower")
        yield Figure(f"{what}: the server's growth in {MEASURED_SECONDS} s", peak - before, "MB", 20, "lower")
        rate = (min(received) - read_before) / MEASURED_SECONDS
        yield Figure(f"{what}: messages to the least served reader", rate, "a second", 4)


def _read(viewer: ClientConnection, received: list[int], number: int) -> None:
    with suppress(ConnectionClosed):
        while viewer.recv(decode=False):
            received[number] += 1


def _stalled_viewer(server: Server, path: str) -> socket.socket:
    """A bare socket that completes the handshake and never reads again."""
    stalled = socket.socket()
    stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    stalled.connect(("127.0.0.1", server.port))
    stalled.sendall(
        f"GET /ws{path} HTTP/1.1\r\nHost: 127.0.0.1:{server.port}\r\nCookie: {server.cookie}\r\n"
        "Connection: Upgrade\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
        "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n\r\n".encode()
    )
    if not stalled.recv(12).endswith(b"101"):
        raise AssertionError("The server refused a viewer.")
    return stalled


if __name__ == "__main__":
    print_table(figures())
