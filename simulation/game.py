"""A person steers the first prey against an evolved team."""

import cmath
import math
from typing import NamedTuple

from simulation.episode import Episode
from simulation.evolved import Team

FULL_TURN_AT = math.radians(45)
"""A prey this far off course turns as hard as it can."""


class Freedom(NamedTuple):
    """How long the first prey stayed free, and whether it ended "caught", by "time", or as "escaped"."""

    steps: int
    ending: str


class Game:
    """Fresh episode `start`, with a newborn team. It ends early if the prey is held or captured."""

    def __init__(self, team: Team, start: int) -> None:
        self._team = team
        self._pursuit = team.pursuit(start)
        self._steps = 0
        self.frame: Episode = self._pursuit.frame()

    def step(self, course: complex | None) -> None:
        """Head along `course`, x + iy in the arena's axes, whose length up to 1 is the throttle.

        Without one, the prey's own controller steers.
        """
        prey = self.frame.predators
        actions = {}
        if course is not None:
            heading = complex(*self.frame.poses[0, prey, 2:])
            off_course, throttle = cmath.phase(course / heading), min(abs(course), 1)
            forward = throttle * max(math.cos(off_course), 0)
            left = throttle * max(-1, min(off_course / FULL_TURN_AT, 1))
            actions[prey] = self._team.examiner.world.steer(forward, left)
        self._pursuit.step(actions)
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
    game = Game(team, start)
    while not game.freedom:
        game.step(None)
    return game.freedom
