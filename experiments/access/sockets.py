"""The gate of `pages.py` for websockets, which must also close when the right to them ends."""

import asyncio
import io
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Any
from urllib.parse import urlsplit

from channels.db import database_sync_to_async
from channels.routing import URLRouter
from django.conf import settings
from django.contrib.auth import get_user
from django.core.exceptions import DisallowedHost, PermissionDenied
from django.core.handlers.asgi import ASGIRequest
from django.db import Error as DatabaseError
from django.http import Http404
from django.urls import URLPattern, path, re_path
from django.utils.functional import SimpleLazyObject

from experiments.access.pages import SCOPES, Access, SignInRequired, admit, find_access
from experiments.services.allowances import RateLimited

Scope = dict[str, Any]
Message = dict[str, Any]
Receive = Callable[[], Awaitable[Message]]
Send = Callable[[Message], Awaitable[None]]
Application = Callable[[Scope, Receive, Send], Awaitable[None]]

ACCESS_ENDED = 4403  # the close code that tells a page not to reconnect
RECHECK_SECONDS = 1.0

logger = logging.getLogger(__name__)


def socket_router(patterns: Sequence[URLPattern]) -> URLRouter:
    """Serve consumers in both scopes under `/ws`, with `scope["access"]` and, by `run_id`, `scope["run"]`."""
    guarded = [
        path(f"ws/{prefix}{pattern.pattern}", _guard(pattern.callback))  # type: ignore[arg-type]
        for prefix in SCOPES
        for pattern in patterns
    ]
    return URLRouter([*guarded, re_path("", _refuse)])  # type: ignore[arg-type]


@partial(database_sync_to_async, thread_sensitive=False)
def is_signed_in(scope: Scope) -> bool:
    """Known from a request's headers, before its body is accepted."""
    return _as_request(scope).user.is_authenticated


def _guard(consumer: Application) -> Application:
    async def guarded(scope: Scope, receive: Receive, send: Send) -> None:
        try:
            access, arguments = await database_sync_to_async(_admit, thread_sensitive=False)(scope)
        except (Http404, SignInRequired, PermissionDenied, DisallowedHost, RateLimited):
            return await _refuse(scope, receive, send)

        async with _watching(scope, access) as ended:

            async def send_while_allowed(message: Message) -> None:
                if not ended.is_set():
                    await send(message)

            async def close_when_ended() -> None:
                await ended.wait()
                with suppress(OSError, RuntimeError):  # either side may have closed it already
                    await send({"type": "websocket.close", "code": ACCESS_ENDED})

            closer = asyncio.create_task(close_when_ended())
            try:
                return await consumer({**scope, **arguments, "access": access}, receive, send_while_allowed)
            finally:
                closer.cancel()

    return guarded


async def _refuse(scope: Scope, receive: Receive, send: Send) -> None:
    await receive()
    await send({"type": "websocket.close", "code": ACCESS_ENDED})


def _as_request(scope: Scope) -> ASGIRequest:
    """The handshake as a request, so that Django's own host and session checks apply to it."""
    request = ASGIRequest({**scope, "method": "GET"}, io.BytesIO())
    sessions = import_module(settings.SESSION_ENGINE)
    request.session = sessions.SessionStore(request.COOKIES.get(settings.SESSION_COOKIE_NAME))
    request.user = SimpleLazyObject(lambda: get_user(request))  # type: ignore[assignment]
    return request


def _admit(scope: Scope) -> tuple[Access, dict[str, Any]]:
    request = _as_request(scope)
    # Any web page can open a socket here with our cookies, even one on another port of this machine.
    # Browsers always say which page it was; other clients hold no cookies but their own.
    if (origin := request.headers.get("Origin")) and origin not in settings.CSRF_TRUSTED_ORIGINS:
        try:
            foreign = urlsplit(origin).netloc != request.get_host()
        except ValueError:
            foreign = True
        if foreign:
            raise PermissionDenied
    return admit(request, scope["url_route"]["kwargs"])


@dataclass
class _Watch:
    ended: asyncio.Event
    task: asyncio.Task[None]
    sockets: int = 0


_watches: dict[tuple[object, ...], _Watch] = {}


@asynccontextmanager
async def _watching(scope: Scope, access: Access) -> AsyncIterator[asyncio.Event]:
    """An event that is set once this access has ended. Sockets with one credential share one watch."""
    credential = access.link.token if access.link else _as_request(scope).session.session_key
    key = (asyncio.get_running_loop(), access.experiment.pk, credential)
    watch = _watches.get(key)
    if watch is None or watch.ended.is_set():
        ended = asyncio.Event()
        watch = _watches[key] = _Watch(ended, asyncio.create_task(_recheck(scope, ended)))
    watch.sockets += 1
    try:
        yield watch.ended
    finally:
        watch.sockets -= 1
        if not watch.sockets:
            watch.task.cancel()
            if _watches.get(key) is watch:
                del _watches[key]


async def _recheck(scope: Scope, ended: asyncio.Event) -> None:
    """Ask the database rather than wait for a message, which another process could fail to deliver."""
    find = database_sync_to_async(find_access, thread_sensitive=False)
    while not ended.is_set():
        await asyncio.sleep(RECHECK_SECONDS)
        try:
            await find(_as_request(scope), scope["url_route"]["kwargs"])
        except (Http404, SignInRequired):
            ended.set()
        except DatabaseError as error:
            logger.debug("Could not recheck a socket's access: %s", error)  # nor can anyone revoke it now
