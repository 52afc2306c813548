"""A run's history thinned for drawing, so that a long run's page is as small as a short one's.

A curve is five tables of equally long columns:

    training    generation, episodes, best, mean, capture_rate,  at most MAX_POINTS rows, and the newest
                and unless they are the same as those scores,
                best_fitness, mean_fitness
    fresh       generation, episodes, score, capture_rate        wherever the champion was tested
    tallies     fitness and each tally                           beside the rows of `fresh`; None if not counted
    punctuated  generation, episodes                             the first between any two training rows
    stages      generation, episodes                             the first of each stage, from stage 1 on

It depends on the history alone, not on the pieces in which that arrived. Reports are made from `fresh` and
`tallies`, so those are stored unrounded. A curve that an earlier release stored lacks tallies, stages and fitness.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simulation.analysis.outcomes import TESTED_COLUMNS, stage_openings, tested_points

Table = dict[str, list[Any]]
Curve = dict[str, Table]

MAX_POINTS = 200
DECIMALS = 3
SHOWN_DIGITS = 5

_PLACE = ("generation", "episodes")
# For each thinned table: its columns, which are fields of the history.
_THINNED = {
    "training": (*_PLACE, "best", "mean", "capture_rate", "best_fitness", "mean_fitness"),
    "punctuated": _PLACE,
}
# Where fitness is not recorded, it was the score.
_AS_SCORE = {"best_fitness": "best", "mean_fitness": "mean"}


def extended(curve: Curve, history: NDArray[np.void]) -> Curve:
    """The curve, followed by the generations of `history`."""
    curve = _whole(curve)
    if not len(history):
        return curve
    tested, openings = tested_points(history), stage_openings(history, len(curve["stages"]["generation"]))
    uncounted = [None] * len(curve["fresh"]["generation"])
    longer = {
        "fresh": {name: curve["fresh"][name] + tested.pop(name) for name in TESTED_COLUMNS},
        "tallies": {name: curve["tallies"].get(name, uncounted) + new for name, new in tested.items()},
        "stages": {name: curve["stages"][name] + openings[name].tolist() for name in _PLACE},
    }
    newest = int(history["generation"][-1])
    stride = 1 << (newest // MAX_POINTS).bit_length()  # a power of two, so thinning again keeps a subset
    for table, added in (("training", history), ("punctuated", history[history["punctuated"]])):
        generations = np.concatenate([np.array(curve[table]["generation"], int), added["generation"]])
        keep = np.diff(generations // stride, prepend=-1) > 0
        if table == "training":
            keep[-1] = True
        longer[table] = {
            name: _joined(_stored_column(curve[table], name), _history_column(added, name), keep)
            for name in _THINNED[table]
        }
    training = longer["training"]
    if all(training[fitness] == training[score] for fitness, score in _AS_SCORE.items()):
        longer["training"] = {name: column for name, column in training.items() if name not in _AS_SCORE}
    return longer


def for_page(curve: Curve) -> dict[str, Any]:
    """As "curve" and "tallies". The tallies change seldom, and so travel apart."""
    tables = _whole(curve)
    tallies = {
        name: [value and float(f"{value:.{SHOWN_DIGITS}g}") for value in column]
        for name, column in tables.pop("tallies").items()
    }
    return {"curve": tables, "tallies": tallies}


def _whole(curve: Curve) -> Curve:
    tables = {**_THINNED, "fresh": TESTED_COLUMNS, "tallies": (), "stages": _PLACE}
    return {
        table: {name: [] for name in names if name not in _AS_SCORE} for table, names in tables.items()
    } | curve


def _stored_column(table: Table, name: str) -> list[Any]:
    return table[name if name in table else _AS_SCORE[name]]


def _history_column(history: NDArray[np.void], name: str) -> NDArray[Any]:
    if name not in _AS_SCORE:
        return history[name]
    scores = history[_AS_SCORE[name]]
    return (
        np.where(np.isnan(history[name]), scores, history[name])
        if name in (history.dtype.names or ())
        else scores
    )


def _joined(old: list[float], new: NDArray[np.number], keep: NDArray[np.bool_]) -> list[float]:
    wide = np.float64 if new.dtype.kind == "f" else np.int64
    return np.concatenate([np.array(old, wide), new.astype(wide).round(DECIMALS)])[keep].tolist()
