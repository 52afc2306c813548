"""The Khepera world's own measures, taken from a recorded episode."""

import itertools

import numpy as np

from simulation.core.episode import Episode
from simulation.worlds.khepera.settings import GROUP_BODIES, KheperaSettings


def stability_index(episode: Episode, settings: KheperaSettings) -> float:
    """The group stability index. The paper gives no formula, so this one is ours.

    For each cycle and prey, the group is the prey and the predators near it after that cycle. With fewer than
    two predators its value is 0. Otherwise it is 1 minus the mean, over the group's pairs, of the change in
    their distance as a share of the most that it could have changed.
    """
    x, y = np.ascontiguousarray(episode.poses[..., :2].T)
    predators = range(episode.predators)
    step_mm = settings.speed_mm_s * settings.cycle_s

    def distance_mm(one: int, other: int) -> np.ndarray:
        return np.sqrt((x[one] - x[other]) ** 2 + (y[one] - y[other]) ** 2)

    mates = {
        pair: abs(np.diff(distance_mm(*pair))) / (2 * step_mm)
        for pair in itertools.combinations(predators, 2)
    }
    total = 0.0
    for prey in range(episode.predators, len(x)):
        apart_mm = np.array([distance_mm(prey, one) for one in predators]).reshape(-1, episode.frames)
        near = apart_mm[:, 1:] <= GROUP_BODIES * settings.body_mm
        change = (near * abs(np.diff(apart_mm))).sum(axis=0) / (step_mm * (1 + settings.prey_speed))
        change += sum(shift * (near[one] & near[other]) for (one, other), shift in mates.items())
        size = near.sum(axis=0)
        grouped = size >= 2
        total += float((1 - change[grouped] / (size * (size + 1) / 2)[grouped]).sum())
    return total / (episode.prey * (episode.frames - 1))


def held_at_wall(episode: Episode, settings: KheperaSettings) -> tuple[int, int]:
    """Held cycles with the prey less than a body radius from a wall, and all held cycles."""
    places = episode.poses[..., :2][episode.channels["caught"]]
    at_wall = (np.minimum(places, settings.arena_mm - places) < settings.body_mm).any(axis=1)
    return int(at_wall.sum()), len(places)
