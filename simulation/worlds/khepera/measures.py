"""The Khepera world's own measures, taken from a recorded episode."""

import itertools

import numpy as np

from simulation.core.episode import Episode
from simulation.core.scene import clearance, shortest
from simulation.worlds.khepera.settings import GROUP_BODIES, KheperaSettings


def stability_index(episode: Episode, settings: KheperaSettings) -> float:
    """The group stability index. The paper gives no formula, so this one is ours.

    For each cycle and prey, the group is the prey and the predators near it after that cycle. With fewer than
    two predators its value is 0. Otherwise it is 1 minus the mean, over the group's pairs, of the change in
    their distance as a share of the most that it could have changed.
    """
    places = np.ascontiguousarray(_places(episode).T)
    predators = range(episode.predators)
    steps_mm = np.maximum(settings.steps_mm, 1e-9).tolist()

    def distance_mm(one: int, other: int) -> np.ndarray:
        return abs(shortest(episode.scene, places[one] - places[other]))

    mates = {
        pair: abs(np.diff(distance_mm(*pair))) / (steps_mm[pair[0]] + steps_mm[pair[1]])
        for pair in itertools.combinations(predators, 2)
    }
    total = 0.0
    for prey in range(episode.predators, len(places)):
        apart_mm = np.array([distance_mm(prey, one) for one in predators]).reshape(-1, episode.frames)
        near = apart_mm[:, 1:] <= GROUP_BODIES * settings.body_mm
        change = (
            near * abs(np.diff(apart_mm)) / np.add(steps_mm[: episode.predators], steps_mm[prey])[:, None]
        ).sum(axis=0)
        change += sum(shift * (near[one] & near[other]) for (one, other), shift in mates.items())
        size = near.sum(axis=0)
        grouped = size >= 2
        total += float((1 - change[grouped] / (size * (size + 1) / 2)[grouped]).sum())
    return total / (episode.prey * (episode.frames - 1))


def held_at_wall(episode: Episode, settings: KheperaSettings) -> tuple[int, int]:
    """Held cycles with the prey less than a body radius from a wall or obstacle, and all held cycles."""
    places = _places(episode)[episode.channels["caught"]]
    return int((clearance(episode.scene, places) < settings.body_mm).sum()), len(places)


def _places(episode: Episode) -> np.ndarray:
    """[frames, robots], as x + iy."""
    return episode.poses[..., 0] + np.complex64(1j) * episode.poses[..., 1]
