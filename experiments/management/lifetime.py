"""How the commands that run until they are stopped begin and end."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn

PATIENCE_SECONDS = 15


def in_background(work: Callable[[], object]) -> None:
    threading.Thread(target=work, daemon=True).start()


def on_stop_request(begin_to_stop: Callable[[], None]) -> None:
    """Answer Ctrl-C and SIGTERM in good order. If a database hangs, exit anyway: its leases will lapse."""

    def handle(*_: object) -> None:
        begin_to_stop()
        threading.Timer(PATIENCE_SECONDS, exit_now, [1]).start()

    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, handle)


def exit_now(status: int = 0) -> NoReturn:
    """An ordinary exit would wait for pool threads, which may be compiling."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(status)
