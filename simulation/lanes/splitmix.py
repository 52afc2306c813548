"""The generator behind `Stream`: SplitMix64's mixing function, applied to a key and a counter."""

import numpy as np

from simulation.lanes import kernel


@kernel
def fill_uniform(key: int, numbers: np.ndarray) -> None:
    for place in range(len(numbers)):
        bits = np.uint64(key) + np.uint64(place + 1) * np.uint64(0x9E3779B97F4A7C15)
        bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
        bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
        numbers[place] = np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(11)) * 2.0**-53
