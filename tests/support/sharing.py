"""People with each kind of access, and what they get back."""

import io
import zipfile
from contextlib import asynccontextmanager

from asgiref.sync import async_to_sync
from channels.testing import WebsocketCommunicator
from django.test import Client

from experiments.live import routing

# It breaks out of text, attributes and scripts alike.
MARKUP = "\"'></script><img src=x onerror=alert(1)>"


def signed_in(user):
    client = Client()
    client.force_login(user)
    return client


def body_of(response):
    """All that a reader could find in a response: the files of a zip, or else its bytes."""

    async def gathered():
        return b"".join([chunk async for chunk in response.streaming_content])

    body = async_to_sync(gathered)() if response.streaming else response.content
    if response.get("Content-Type") != "application/zip":
        return body
    with zipfile.ZipFile(io.BytesIO(body)) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@asynccontextmanager
async def socket_of(client, path, origin="http://testserver", host="testserver"):
    """The websocket of the page at `path`, opened with a client's cookies. None if it is refused."""
    cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in client.cookies.items())
    headers = [(b"host", host.encode()), (b"origin", origin.encode()), (b"cookie", cookies.encode())]
    socket = WebsocketCommunicator(routing.application, f"/ws{path}", headers)
    connected, _ = await socket.connect(timeout=30)
    try:
        yield socket if connected else None
    finally:
        await socket.disconnect(timeout=30)


@async_to_sync
async def can_connect(client, path, **headers):
    async with socket_of(client, path, **headers) as socket:
        return socket is not None
