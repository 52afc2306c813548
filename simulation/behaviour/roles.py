"""The role that each predator plays in each frame.

Nitschke named flankers, blockers, knockers and idle predators from watching them. These rules are our
reading of those words. The chaser is our addition: a predator on the prey's trail is none of the four.
"""

import math
from enum import IntEnum

import numpy as np

from simulation.behaviour.geometry import Geometry, Stretches, stretches
from simulation.core.scene import shortest

SECTOR = math.cos(math.radians(45))
"""Ahead and behind each span 45° to either side of the prey's axis."""
AIM = math.cos(math.radians(60))
CREEP = 0.02
"""A step shorter than this share of the contact distance is standing still."""
TOUCH = 1.15
"""A move that would overlap is dropped, so robots in contact may stay a step apart."""
SETTLED = 10
"""Frames for which a knock lasts, and for which a role must last to count in a switch."""


class Role(IntEnum):
    BLOCKER = 0
    FLANKER = 1
    KNOCKER = 2
    CHASER = 3
    IDLE = 4

    @property
    def label(self) -> str:
        return self.name.lower()


ROLE_RULES = {
    Role.BLOCKER: "Within reach of the prey, and within 45° of straight ahead of it.",
    Role.FLANKER: "Within reach of the prey, and to its side: 45° to 135° from its heading.",
    Role.KNOCKER: f"Has driven into the prey in the last {SETTLED} steps. This overrides the other roles.",
    Role.CHASER: "Within reach and behind the prey, or out of reach and moving towards it (within 60°).",
    Role.IDLE: "Out of reach and not moving towards the prey, or out of play.",
}


def assign_roles(geometry: Geometry) -> np.ndarray:
    """Each predator's `Role` towards its nearest prey, as [predator, frame]."""
    ahead, edge = geometry.place.real, SECTOR * geometry.distance
    approaching = _approaching(geometry)

    roles = np.full(ahead.shape, Role.IDLE, np.int8)
    roles[approaching | geometry.near] = Role.CHASER
    roles[geometry.near & (ahead >= -edge)] = Role.FLANKER
    roles[geometry.near & (ahead > edge)] = Role.BLOCKER

    touching = geometry.distance <= TOUCH * geometry.scene["contact"]
    knocks = touching[:, 1:] & ~touching[:, :-1] & approaching[:, 1:]
    for predator, before in zip(*np.nonzero(knocks), strict=True):
        roles[predator, before + 1 : before + 1 + SETTLED] = Role.KNOCKER
    roles[np.isinf(geometry.distance)] = Role.IDLE
    return roles


def _approaching(geometry: Geometry) -> np.ndarray:
    """Whether the step that led to each frame was aimed at the prey. Robots may drive backwards."""
    step = shortest(geometry.scene, np.diff(geometry.predators))
    length = np.abs(step)
    offset = geometry.offset[:, 1:]
    aimed = -(step * offset.conj()).real > AIM * length * np.abs(offset)
    approaching = np.zeros(geometry.predators.shape, bool)
    approaching[:, 1:] = aimed & (length > CREEP * geometry.scene["contact"])
    return approaching


def settled_roles(roles: np.ndarray) -> Stretches:
    """The stretches in which a predator kept one role for long enough to rule out flicker."""
    spells = stretches(roles)
    return spells.where(spells.stop - spells.start >= SETTLED)


def count_switches(roles: np.ndarray) -> np.ndarray:
    """How often each predator went from one settled role to another."""
    spells = settled_roles(roles)
    switched = (spells.row[1:] == spells.row[:-1]) & (spells.value[1:] != spells.value[:-1])
    return np.bincount(spells.row[1:][switched], minlength=len(roles))


def count_roles(roles: np.ndarray) -> np.ndarray:
    """Frames spent in each role, as [predator, role]."""
    return np.array([np.bincount(row, minlength=len(Role)) for row in roles])


def specialisation(frames: np.ndarray) -> float:
    """How much knowing the predator says about the role, given frames as [predator, role].

    This is their mutual information over the entropy of the roles: 0 if all predators divide their time
    alike, 1 if no role is shared.
    """
    joint = frames / frames.sum()
    of_roles = _entropy(joint.sum(axis=0))
    if of_roles < 1e-12:
        return 0.0
    shared = of_roles + _entropy(joint.sum(axis=1)) - _entropy(joint)
    return min(max(shared / of_roles, 0.0), 1.0)


def _entropy(shares: np.ndarray) -> float:
    shares = shares[shares > 0]
    return float(-(shares * np.log(shares)).sum())
