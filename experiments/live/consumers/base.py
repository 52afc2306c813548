"""What every websocket of the app shares: limits on what comes in, and no backlog in what goes out."""

import asyncio
import time
from contextlib import ExitStack, suppress
from typing import Any

from channels.consumer import get_handler_name
from channels.generic.websocket import AsyncWebsocketConsumer

from experiments import limits

TOO_BIG = 1009
TOO_FAST = 1008


class BoundedConsumer(AsyncWebsocketConsumer):
    """A socket whose cost stays bounded, however its client behaves.

    Subclasses define `receive` as usual, and send with `offer` whatever a later message makes obsolete.
    """

    channel_layer_alias = None  # no subscription for each socket: feeds hold one for all their viewers

    async def __call__(self, scope: Any, receive: Any, send: Any) -> None:
        self._outbox: dict[str, str] = {}
        self._offered = asyncio.Event()
        self._second, self._received = 0, 0
        self._refused = False
        with ExitStack() as self.resources:  # released however the socket ends
            self.resources.callback(asyncio.create_task(self._send_offers()).cancel)
            await super().__call__(scope, receive, send)

    def offer(self, kind: str, text: str) -> None:
        """Send `text` when the client is ready, in place of any unsent message of the same kind."""
        self._outbox[kind] = text
        self._offered.set()

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels would first queue on the one thread that all consumers share, to tidy its connection.
        await getattr(self, get_handler_name(message))(message)

    async def websocket_receive(self, message: dict[str, Any]) -> None:
        if self._refused:
            return
        second = int(time.monotonic())
        self._received = self._received + 1 if second == self._second else 1
        self._second = second
        if len(message.get("text") or message.get("bytes") or "") > limits.MAX_SOCKET_MESSAGE_BYTES:
            await self._refuse(TOO_BIG, f"At most {limits.MAX_SOCKET_MESSAGE_BYTES} bytes a message.")
        elif self._received > limits.MAX_SOCKET_MESSAGES_PER_SECOND:
            await self._refuse(
                TOO_FAST, f"At most {limits.MAX_SOCKET_MESSAGES_PER_SECOND} messages a second."
            )
        else:
            await super().websocket_receive(message)

    async def _refuse(self, code: int, reason: str) -> None:
        self._refused = True
        await self.close(code, reason)

    async def _send_offers(self) -> None:
        with suppress(OSError, RuntimeError):  # the socket closed first
            while await self._offered.wait():
                self._offered.clear()
                while self._outbox:
                    await self.send(text_data=self._outbox.pop(next(iter(self._outbox))))
