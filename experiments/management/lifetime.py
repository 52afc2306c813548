"""How the commands that run until they are stopped begin and end."""

import os
import signal
import sys
import threading
from collections.abc import Callable
from typing import NoReturn


def in_background(work: Callable[[], object]) -> None:
    threading.Thread(target=work, daemon=True).start()


def stop_request() -> threading.Event:
    """An event that Ctrl-C and SIGTERM set, in place of raising wherever the main thread is."""
    requested = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: requested.set())
    return requested


def exit_now() -> NoReturn:
    """Everything is committed. An ordinary exit would wait for pool threads, which may be compiling."""
    sys.stdout.flush()
    sys.stderr.flush()
    os._exit(0)
