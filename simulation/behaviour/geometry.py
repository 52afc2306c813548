"""Where the predators are, as seen from the prey: the ground that roles and strategies stand on.

Points are complex numbers (x + iy), so that turning one into a robot's frame is a single product.
"""

from typing import NamedTuple

import numpy as np

from simulation.core.episode import Episode
from simulation.core.scene import shortest


class Geometry:
    """An episode's positions, with time as the last axis of every array."""

    def __init__(self, episode: Episode) -> None:
        self.scene = episode.scene
        poses = np.ascontiguousarray(episode.poses, np.float32).view(np.complex64)
        positions, headings = np.ascontiguousarray(poses.T)
        count = episode.predators

        self.predators = positions[:count]
        """[predator, frame]"""
        self.prey = positions[count:]
        """[prey, frame]"""
        self.caught = episode.channels["caught"].T[count:].astype(bool)
        """[prey, frame]: the prey is held or captured."""
        self.offsets = shortest(self.scene, self.predators - self.prey[:, None])
        """[prey, predator, frame]: from the prey to the predator, in the arena's axes."""
        self.distances = np.abs(self.offsets)
        """[prey, predator, frame]; infinite for a predator that is out of play."""
        if "out" in episode.channels:
            self.distances[:, episode.channels["out"].T[:count].astype(bool)] = np.inf

        self.target = np.zeros(self.predators.shape, np.int8)
        """[predator, frame]: the nearest prey. The arrays below are about that prey."""
        self.distance, self.offset, heading = self.distances[0], self.offsets[0], headings[count]
        for prey in range(1, len(self.prey)):
            nearer = self.distances[prey] < self.distance
            self.target[nearer] = prey
            self.distance = np.where(nearer, self.distances[prey], self.distance)
            self.offset = np.where(nearer, self.offsets[prey], self.offset)
            heading = np.where(nearer, headings[count + prey], heading)

        self.place = self.offset * heading.conj()
        """[predator, frame]: the real part is ahead of the prey, the imaginary part to its left."""
        self.near = self.distance <= self.scene["reach"]
        """[predator, frame]: the predator is close enough to take part."""


class Stretches(NamedTuple):
    """Runs of equal values along the rows of a table, in order. `stop` is exclusive."""

    row: np.ndarray
    start: np.ndarray
    stop: np.ndarray
    value: np.ndarray

    def where(self, keep: np.ndarray) -> "Stretches":
        return Stretches(*(field[keep] for field in self))


def stretches(table: np.ndarray) -> Stretches:
    """Cut each row of a [row, frame] table wherever its value changes."""
    begins = np.ones(table.shape, bool)
    np.not_equal(table[:, 1:], table[:, :-1], out=begins[:, 1:])
    flat = np.flatnonzero(begins)
    row, start = np.divmod(flat, table.shape[1])
    length = np.append(flat[1:], table.size) - flat
    return Stretches(row, start, start + length, table[row, start])
