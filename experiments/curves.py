"""A run's history thinned for drawing, so that a long run's page is as small as a short one's.

A curve is three tables of equally long columns:

    training    generation, episodes, best, mean, capture_rate   at most MAX_POINTS rows, and the newest
    fresh       generation, episodes, score, capture_rate        wherever the champion was tested
    punctuated  generation, episodes                             the first between any two training rows

It depends on the history alone, not on the pieces in which that arrived.
"""

import numpy as np
from numpy.typing import NDArray

Table = dict[str, list[float]]
Curve = dict[str, Table]

MAX_POINTS = 200
DECIMALS = 3

# For each table: its columns, and the fields of the history that they come from.
_POSITION = {"generation": "generation", "episodes": "episodes"}
_COLUMNS = {
    "training": _POSITION | {"best": "best", "mean": "mean", "capture_rate": "capture_rate"},
    "fresh": _POSITION | {"score": "fresh_score", "capture_rate": "fresh_capture_rate"},
    "punctuated": _POSITION,
}


def empty() -> Curve:
    return {table: {column: [] for column in columns} for table, columns in _COLUMNS.items()}


def extended(curve: Curve, history: NDArray[np.void]) -> Curve:
    """The curve, followed by the generations of `history`."""
    curve = curve or empty()
    if not len(history):
        return curve
    newest = int(history["generation"][-1])
    stride = 1 << (newest // MAX_POINTS).bit_length()  # a power of two, so thinning again keeps a subset
    new_rows = {
        "training": history,
        "fresh": history[~np.isnan(history["fresh_score"])],
        "punctuated": history[history["punctuated"].astype(bool)],
    }
    thinned = {}
    for table, columns in _COLUMNS.items():
        added = new_rows[table]
        generations = np.concatenate([np.array(curve[table]["generation"], int), added["generation"]])
        keep = np.diff(generations // (1 if table == "fresh" else stride), prepend=-1) > 0
        if table == "training":
            keep[-1] = True
        thinned[table] = {
            column: _joined(curve[table][column], added[field], keep) for column, field in columns.items()
        }
    return thinned


def _joined(old: list[float], new: NDArray[np.number], keep: NDArray[np.bool_]) -> list[float]:
    wide = np.float64 if new.dtype.kind == "f" else np.int64
    return np.concatenate([np.array(old, wide), new.astype(wide).round(DECIMALS)])[keep].tolist()
