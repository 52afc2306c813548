"""A person steers the first prey against an evolved team."""

import cmath
import math
from typing import NamedTuple

from simulation.core.episode import Episode
from simulation.teams.team import Team

FULL_TURN_AT = math.radians(45)
"""A prey this far off course turns as hard as it can."""


class Freedom(NamedTuple):
    """How long the first prey stayed free, and whether it ended "caught", by "time", or as "escaped"."""

    steps: int
    ending: str


class Game:
    """The first episode of the team's lifetime number `start`, cut short if the prey is held or captured."""

    def __init__(self, team: Team, start: int) -> None:
        self._team = team
        self._pursuit = team.pursuit(start * team.evaluator.lifetime)
        self._steps = 0
        self.frame: Episode = self._pursuit.frame()

    def step(self, course: complex) -> None:
        """Head along `course`, x + iy in the arena's axes, whose length up to 1 is the throttle."""
        prey = self.frame.predators
        heading = complex(*self.frame.poses[0, prey, 2:])
        off_course, throttle = cmath.phase(course / heading), min(abs(course), 1)
        forward = throttle * max(math.cos(off_course), 0)
        left = throttle * max(-1, min(off_course / FULL_TURN_AT, 1))
        self._pursuit.step({prey: self._team.evaluator.world.steer(forward, left)})
        self._steps += 1
        self.frame = self._pursuit.frame()

    @property
    def freedom(self) -> Freedom | None:
        """None until the game is over."""
        if self.frame.channels["caught"][0, self.frame.predators]:
            return Freedom(self._steps, "caught")
        if self._pursuit.done:
            return Freedom(self._steps, "time" if self._pursuit.timed_out else "escaped")
        return None


def own_freedom(team: Team, start: int) -> Freedom:
    """How the world's own prey does in the same game."""
    episode = team.record(start * team.evaluator.lifetime)
    caught = episode.channels["caught"][:, episode.predators]
    if caught.any():
        return Freedom(int(caught.argmax()), "caught")
    escaped = "out" in episode.channels and episode.channels["out"][-1, episode.predators]
    return Freedom(episode.frames - 1, "escaped" if escaped else "time")
