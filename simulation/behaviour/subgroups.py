"""How a team divides itself among several prey."""

from collections import Counter

import numpy as np

from simulation.behaviour.geometry import Geometry, stretches

Split = tuple[tuple[int, ...], ...]
"""The predators around each attended prey. Prey are alike, so it doesn't say which group has which."""


def count_splits(geometry: Geometry) -> Counter[Split]:
    """For how many frames each split lasted. Frames with fewer than two attended prey have none."""
    splits: Counter[Split] = Counter()
    prey_count = len(geometry.prey)
    if prey_count < 2:
        return splits
    company = np.where(geometry.near, geometry.target, -1)
    attended = sum((company == prey).any(axis=0).astype(np.int8) for prey in range(prey_count))
    company = company[:, attended >= 2]
    if not company.size:
        return splits

    # Predators change sides seldom, so the Python loop below is short.
    starts = np.unique(stretches(company).start)
    lengths = np.diff(starts, append=company.shape[1])
    for sides, length in zip(company[:, starts].T.tolist(), lengths.tolist(), strict=True):
        groups = (
            tuple(predator for predator, side in enumerate(sides) if side == prey)
            for prey in set(sides) - {-1}
        )
        splits[tuple(sorted(groups))] += length
    return splits


def has_subgroups(split: Split) -> bool:
    """Whether two prey each have at least two predators, which is what Nitschke calls subgroups."""
    return sum(len(group) >= 2 for group in split) >= 2
