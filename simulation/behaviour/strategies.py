"""The strategy by which each hold or capture came about.

Encirclement, entrapment and role switching are Nitschke's words for what he saw; the rules are ours.
"""

import math
from enum import StrEnum
from itertools import combinations
from typing import NamedTuple

import numpy as np

from simulation.behaviour.geometry import Geometry, stretches
from simulation.behaviour.roles import Role, settled_roles
from simulation.core.scene import clearance

LEAD_IN = 20
"""Frames before a hold that count towards how the predators moved."""
SHORTEST_LOOK = 5
"""A briefer hold is judged with the frames before it: at the instant of a capture, bearings are noise."""
CIRCLING = math.radians(90)
REPOSITIONING = math.radians(45)
SURROUNDED = math.radians(180)
"""The widest opening that still leaves the prey inside the predators' polygon."""
PINCHED = math.radians(240)


class Strategy(StrEnum):
    PINNING = "pinning"
    ENCIRCLEMENT = "encirclement"
    ROLE_SWITCHING = "role_switching"
    ENTRAPMENT = "entrapment"
    PINCER = "pincer"
    UNCLASSIFIED = "unclassified"

    @property
    def label(self) -> str:
        return self.value.replace("_", " ")


SURROUNDING = (Strategy.ENCIRCLEMENT, Strategy.ROLE_SWITCHING, Strategy.ENTRAPMENT)

STRATEGY_RULES = {
    Strategy.PINNING: "The prey is within one body width of a wall or obstacle, with a predator within reach.",
    Strategy.ENCIRCLEMENT: "The prey is surrounded, and every predator within reach goes at least 90° "
    "round it in the same direction.",
    Strategy.ROLE_SWITCHING: "The prey is surrounded, a blocker and a flanker trade roles, and one of the "
    "two goes at least 45° round it.",
    Strategy.ENTRAPMENT: "The prey is surrounded: three or more predators within reach leave it no "
    "opening wider than 180°.",
    Strategy.PINCER: "Predators within reach are on opposite sides: they leave no opening wider than 240°.",
    Strategy.UNCLASSIFIED: "None of the other rules fits, as when the prey is stuck by itself.",
}
"""In the order in which they are tried. A position must last for more than half of the hold."""


class Hold(NamedTuple):
    """The frames from `start` to before `stop` in which a prey was held. A capture is one frame long."""

    prey: int
    start: int
    stop: int
    strategy: Strategy


def find_holds(geometry: Geometry, roles: np.ndarray) -> list[Hold]:
    """Every hold or capture of an episode, by prey and then by time."""
    spells = stretches(geometry.caught)
    held = spells.where(spells.value)
    return [
        Hold(prey, start, stop, _classify(geometry, roles, prey, start, stop))
        for prey, start, stop in zip(held.row.tolist(), held.start.tolist(), held.stop.tolist(), strict=True)
    ]


def _classify(geometry: Geometry, roles: np.ndarray, prey: int, start: int, stop: int) -> Strategy:
    hold = slice(max(min(start, stop - SHORTEST_LOOK), 0), stop)
    near = geometry.distances[prey, :, hold] <= geometry.scene["reach"]
    if not _mostly(near.any(axis=0)):
        return Strategy.UNCLASSIFIED
    if _mostly(_at_wall(geometry, geometry.prey[prey, hold])):
        return Strategy.PINNING

    opening = _widest_opening(geometry.offsets[prey, :, hold], near)
    if not _mostly((opening <= SURROUNDED) & (near.sum(axis=0) >= 3)):
        return Strategy.PINCER if _mostly(opening <= PINCHED) else Strategy.UNCLASSIFIED

    members = near.mean(axis=1) >= 0.5
    window = slice(max(start - LEAD_IN, 0), stop)
    offsets = geometry.offsets[prey, members, window]
    swept = np.angle(offsets[:, 1:] * offsets[:, :-1].conj()).sum(axis=1)
    if len(swept) >= 3 and ((swept >= CIRCLING).all() or (swept <= -CIRCLING).all()):
        return Strategy.ENCIRCLEMENT
    if _trade_roles(roles[members, window], moved=np.abs(swept) >= REPOSITIONING):
        return Strategy.ROLE_SWITCHING
    return Strategy.ENTRAPMENT


def _mostly(condition: np.ndarray) -> bool:
    return 2 * int(np.count_nonzero(condition)) > len(condition)


def _at_wall(geometry: Geometry, positions: np.ndarray) -> np.ndarray:
    """Whether no robot would fit between each position and the nearest wall or obstacle."""
    return clearance(geometry.scene, positions) < 3 * geometry.scene["radius"]


def _widest_opening(offsets: np.ndarray, near: np.ndarray) -> np.ndarray:
    """In each frame, the widest angle around the prey that has no predator within reach."""
    bearings = np.angle(offsets)
    # A far predator takes the bearing of a near one, where it closes no opening.
    stand_in = np.where(near, bearings, -np.pi).max(axis=0)
    bearings = np.sort(np.where(near, bearings, stand_in), axis=0)
    return np.diff(bearings, axis=0, append=bearings[:1] + 2 * np.pi).max(axis=0)


def _trade_roles(roles: np.ndarray, moved: np.ndarray) -> bool:
    """Whether a blocker became a flanker and another predator the reverse.

    One of them must have moved: a prey that turns on the spot changes everyone's role by itself.
    """
    spells = settled_roles(roles)
    spells = spells.where(np.isin(spells.value, (Role.BLOCKER, Role.FLANKER)))
    changed = (spells.row[1:] == spells.row[:-1]) & (spells.value[1:] != spells.value[:-1])
    changes = set(zip(spells.row[1:][changed].tolist(), spells.value[1:][changed].tolist(), strict=True))
    return any(
        one != other and role != other_role and (moved[one] or moved[other])
        for (one, role), (other, other_role) in combinations(changes, 2)
    )
