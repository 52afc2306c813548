"""`predprey serve`: pages, websockets and a worker in one process."""

import asyncio
import errno
import gc
import logging
import os
import socket
import webbrowser
from argparse import ArgumentParser
from contextlib import nullcontext
from functools import partial
from typing import Any

import uvicorn
from django.conf import settings
from django.contrib.auth.models import User
from django.core.management.base import CommandError
from django.db import Error as DatabaseError
from django.db import connection
from django.urls import get_resolver

from experiments import limits
from experiments.http.serving import listen_on
from experiments.jobs.worker import working
from experiments.management.arguments import add_threads_argument, whole_number
from experiments.management.base import DatabaseCommand
from experiments.management.lifetime import exit_now, in_background, on_stop_request
from experiments.selectors.health import broker_problem
from experiments.services.accounts import ensure_owner, sign_in_link
from experiments.services.examples import give_examples, wait_for_examples
from simulation.analysis.figures import rendering
from simulation.evolution import estimate

STALLED_MILLISECONDS = 40_000

logger = logging.getLogger(__name__)


class Command(DatabaseCommand):
    help = "Start the web app and a worker, and print a sign-in link."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--host", default="127.0.0.1", help="0.0.0.0 serves the network (default: loopback)"
        )
        parser.add_argument("--port", type=whole_number(0, 65535), default=8000, help="default: 8000")
        parser.add_argument("--no-browser", action="store_true", help="don't open the sign-in link")
        parser.add_argument("--no-examples", action="store_true", help="start a new installation empty")
        add_threads_argument(parser, fewest=0)

    def handle(self, *, host: str, port: int, threads: int | None, **options: Any) -> None:
        _check_database_is_writable()
        listener = _listener(host, port)
        listen_on(host, listener.getsockname()[1])
        server = _server()
        owner = ensure_owner()
        link = sign_in_link(owner)
        connection.close()
        # uvicorn handles the signals while it runs, and raises them again when it ends.
        on_stop_request(partial(setattr, server, "should_exit", True))
        with nullcontext() if threads == 0 else working(threads):
            self.stdout.write(f"predprey is running. Sign in at\n\n    {link}\n")
            self.stdout.write(f"\nIts data folder is {settings.DATA_DIR}. Ctrl-C stops it and loses nothing.")
            self.stdout.flush()
            if not options["no_browser"]:
                in_background(partial(webbrowser.open, link))
            if not options["no_examples"]:
                in_background(partial(_give_examples, owner))
            in_background(_report_broker)
            in_background(_warm_up)
            server.run([listener])
        exit_now()


def _check_database_is_writable() -> None:
    """SQLite opens a read-only file without a word, and then every sign-in would fail."""
    name = connection.settings_dict["NAME"]
    if connection.vendor == "sqlite" and not os.access(name, os.W_OK):
        raise CommandError(f"The database {name} is read-only. Make it writable.")


def _listener(host: str, port: int) -> socket.socket:
    """Bound before anything starts, so that a busy port is one message and the printed link already works."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, TypeError) as error:  # the second is for a host name that cannot be encoded
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise CommandError(
                f"Port {port} is in use, perhaps by another predprey. Stop that, or choose another with --port."
            ) from None
        raise CommandError(f"Cannot listen on {host}, port {port}: {error}") from None
    if hasattr(socket, "TCP_USER_TIMEOUT"):
        # Closing waits for unsent data, so a client that never reads would hold its buffers for ever.
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, STALLED_MILLISECONDS)
    return listener


def _server() -> uvicorn.Server:
    config = uvicorn.Config(
        ":".join(settings.ASGI_APPLICATION.rsplit(".", 1)),
        lifespan="off",
        log_config=None,
        access_log=False,  # paths hold the secrets of share links
        server_header=False,
        ws_max_size=limits.MAX_SOCKET_MESSAGE_BYTES,
        ws_per_message_deflate=False,  # it would compress each episode once for every viewer
        timeout_graceful_shutdown=1,
    )
    config.load()
    get_resolver().url_patterns  # noqa: B018  (imports the views now, not in the first request)
    server = uvicorn.Server(config)
    logging.getLogger("uvicorn.error").addFilter(
        lambda record: not (server.should_exit and _is_cut_short(record))
    )
    return server


def _is_cut_short(record: logging.LogRecord) -> bool:
    """Stopping does not wait for a request that waits for the compiler, and uvicorn reports that as a fault."""
    cancelled = record.exc_info and isinstance(record.exc_info[1], asyncio.CancelledError)
    return bool(cancelled) or "graceful shutdown exceeded" in record.getMessage()


def _give_examples(owner: User) -> None:
    try:
        give_examples(owner)
    except (DatabaseError, OSError) as error:
        logger.warning("The examples could not be added, so the next start will try again: %s", error)


def _report_broker() -> None:
    """Pages work without it, so nothing else would tell why they lag."""
    if problem := broker_problem():
        logger.warning("Redis cannot be used, so pages update only at each commit: %s", problem)


def _warm_up() -> None:
    wait_for_examples()
    estimate.warm_up()
    rendering.warm_up()
    gc.freeze()  # or each full collection walks all that these hold, and stops pages for a tenth of a second
