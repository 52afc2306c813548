"""A game against a run's team: the browser sends where to go, and the server steps the world.

`start` is answered with `ready` (or `refused`), after `compiling` if the world is new to the server. The clock
runs from the first `steer` until `pause`, with a `frame` for each step and `over` after the last.
"""

import asyncio
import time
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal

from channels.db import database_sync_to_async
from django.urls import path
from pydantic import BaseModel, Field, TypeAdapter, ValidationError

from experiments.errors import Refused
from experiments.live.consumers.base import BoundedConsumer
from experiments.messaging.publishing import socket_text
from experiments.models import Run
from experiments.selectors.teams import COMPILING, StoredTeam, find_team
from experiments.services.allowances import RateLimited
from simulation.core.settings import ConfigError
from simulation.teams.game import Game, own_freedom

MOST_GAMES = 24  # under way at once on one server
MOST_STEPS_PER_SECOND = 60
VISITOR_GAMES_PER_MINUTE = 30
QUIET_SECONDS = 1.0


class Start(BaseModel):
    type: Literal["start"]
    start: int = Field(ge=0, lt=1_000_000)
    generation: int | None = Field(None, ge=0)
    speed: float = Field(ge=0.5, le=100)  # as a multiple of real time


class Steer(BaseModel):
    type: Literal["steer"]
    x: float = Field(ge=-1, le=1)
    y: float = Field(ge=-1, le=1)


class Pause(BaseModel):
    type: Literal["pause"]


_MESSAGE: TypeAdapter[Start | Steer | Pause] = TypeAdapter(
    Annotated[Start | Steer | Pause, Field(discriminator="type")]
)


class PlayConsumer(BoundedConsumer):
    _under_way: ClassVar[set[asyncio.Task[None]]] = set()
    _game: Game | None = None
    _clock: asyncio.Task[None] | None = None
    _course = 0j
    _step_seconds = 0.0

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        try:
            match _MESSAGE.validate_json(text_data or ""):
                case Start() as start:
                    await self._start(start)
                case Steer(x=x, y=y):
                    self._steer(complex(x, y))
                case Pause():
                    self._pause()
        except ValidationError as error:
            problem = error.errors()[0]
            name = str(problem["loc"][-1]) if problem["loc"] else "message"
            await self._tell("refused", f"{name.capitalize()}: {problem['msg']}.")
        except (Refused, RateLimited, ConfigError) as refusal:
            await self._tell("refused", str(refusal))

    async def disconnect(self, code: int) -> None:
        self._pause()

    async def _start(self, start: Start) -> None:
        self._pause()
        self._game = None
        subject = await database_sync_to_async(self._opponent, thread_sensitive=False)(start)
        setting_up = asyncio.create_task(asyncio.to_thread(self._set_up, subject, start))
        # Loading a kernel from disk is over before there is anything to say.
        await asyncio.wait([setting_up], timeout=QUIET_SECONDS)
        if not setting_up.done() and not subject.team().evaluator.world.is_compiled:
            await self._tell("compiling", COMPILING)
        self._game, ready = await setting_up
        self._step_seconds = ready["step_seconds"]
        await self._tell("ready", ready)

    def _opponent(self, start: Start) -> StoredTeam:
        self.scope["access"].spend("games", VISITOR_GAMES_PER_MINUTE)
        run = Run.objects.filter(pk=self.scope["run"].pk).first()  # it may have gone on since we connected
        if run is None:
            raise Refused("This run was deleted.")
        subject = find_team(run, start.model_dump(include={"generation"}, exclude_none=True))
        subject.team()  # imports numba, which is too slow for the event loop
        return subject

    def _set_up(self, subject: StoredTeam, start: Start) -> tuple[Game, dict[str, Any]]:
        team = subject.team()
        Game(team, start.start).step(0j)  # any compiling happens here, and never on the event loop
        game = Game(team, start.start)
        return game, {
            "title": subject.title,
            "start": start.start,
            "speed": start.speed,
            "episode": game.frame.to_json(),
            "step_seconds": max(
                game.frame.scene["seconds_per_frame"] / start.speed, 1 / MOST_STEPS_PER_SECOND
            ),
            "own_prey": own_freedom(team, start.start)._asdict(),
        }

    def _steer(self, course: complex) -> None:
        self._course = course
        if self._game is None or self._clock or not course:
            return
        if len(self._under_way) >= MOST_GAMES:
            raise Refused(f"{MOST_GAMES} games are under way on this server. Try again shortly.")
        self._clock = asyncio.create_task(self._play(self._game))
        self._under_way.add(self._clock)
        self._clock.add_done_callback(self._under_way.discard)

    def _pause(self) -> None:
        if self._clock:
            self._clock.cancel()
        self._clock = None

    async def _play(self, game: Game) -> None:
        due = time.monotonic()
        while not game.freedom:
            # After a hitch, hurrying to catch up would take steps that the player never saw coming.
            due = max(due + self._step_seconds, time.monotonic())
            await asyncio.sleep(due - time.monotonic())
            game.step(self._course)
            await self._tell("frame", game.frame.to_json())
        await self._tell("over", game.freedom._asdict())

    async def _tell(self, kind: str, data: Any) -> None:
        with suppress(OSError, RuntimeError):  # the player has left, and `disconnect` will stop the clock
            await self.send(text_data=socket_text(kind, data))


sockets = [path("runs/<int:run_id>/play/", PlayConsumer.as_asgi())]
