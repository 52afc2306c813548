"""A run's history thinned for drawing, so that a long run's page is as small as a short one's.

A curve is three tables of equally long columns:

    training    generation, episodes, best, mean, capture_rate   at most MAX_POINTS rows, and the newest
    fresh       generation, episodes, score, capture_rate        wherever the champion was tested
    punctuated  generation, episodes                             the first between any two training rows

It depends on the history alone, not on the pieces in which that arrived. Reports are made from the fresh table,
so only the other two are rounded.
"""

import numpy as np
from numpy.typing import NDArray

from simulation.analysis.outcomes import TESTED_COLUMNS, tested_points

Table = dict[str, list[float]]
Curve = dict[str, Table]

MAX_POINTS = 200
DECIMALS = 3

# For each thinned table: its columns, which are fields of the history.
_THINNED = {
    "training": ("generation", "episodes", "best", "mean", "capture_rate"),
    "punctuated": ("generation", "episodes"),
}


def empty() -> Curve:
    tables = {**_THINNED, "fresh": TESTED_COLUMNS}
    return {table: {column: [] for column in columns} for table, columns in tables.items()}


def extended(curve: Curve, history: NDArray[np.void]) -> Curve:
    """The curve, followed by the generations of `history`."""
    curve = curve or empty()
    if not len(history):
        return curve
    newest = int(history["generation"][-1])
    stride = 1 << (newest // MAX_POINTS).bit_length()  # a power of two, so thinning again keeps a subset
    longer = {"fresh": {name: curve["fresh"][name] + new for name, new in tested_points(history).items()}}
    for table, added in (("training", history), ("punctuated", history[history["punctuated"]])):
        generations = np.concatenate([np.array(curve[table]["generation"], int), added["generation"]])
        keep = np.diff(generations // stride, prepend=-1) > 0
        if table == "training":
            keep[-1] = True
        longer[table] = {name: _joined(curve[table][name], added[name], keep) for name in _THINNED[table]}
    return longer


def _joined(old: list[float], new: NDArray[np.number], keep: NDArray[np.bool_]) -> list[float]:
    wide = np.float64 if new.dtype.kind == "f" else np.int64
    return np.concatenate([np.array(old, wide), new.astype(wide).round(DECIMALS)])[keep].tolist()
