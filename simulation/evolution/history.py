"""A run's history: a structured array with one row per generation."""

from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np

from simulation.core.arrays import Array, pack, unpack

History = Array

# Every history starts with these columns, and ends with `champion`. Further figures may stand between.
FIGURES = [
    ("generation", "<i8"),  # from 0
    ("best", "<f8"),  # training score of the best team
    ("mean", "<f8"),  # training score, over all teams
    ("capture_rate", "<f8"),  # in training, over all teams
    ("episodes", "<i8"),  # played for evolution so far
    ("robot_steps", "<i8"),  # simulated for evolution so far
    ("punctuated", "?"),
    ("fresh_score", "<f8"),  # of the champion; NaN where it was not tested
    ("fresh_capture_rate", "<f8"),
]


# These follow, and then the champion's fresh fitness and tallies. A stored history may lack any of them.
_TRAINING = [("stage", "<i8"), ("best_fitness", "<f8"), ("mean_fitness", "<f8")]


def row_type(team: Array, tallies: Iterable[str]) -> np.dtype:
    """The type of a row whose champion is a team like this one, [predators, genes]."""
    fresh = [(f"fresh_{name}", "<f8") for name in tallies]
    return np.dtype([*FIGURES, *_TRAINING, *fresh, ("champion", team.dtype, team.shape)])


def is_tested(generation: int) -> bool:
    """Whether this generation's champion is scored on fresh episodes.

    The first 16 are, and then eight in each doubling: 55 points in 500 generations, 99 in 20,480. The rule
    ignores the run's length, so an extended run has the history of one that was longer from the start.
    """
    return generation % (1 << max(generation.bit_length() - 4, 0)) == 0


def empty() -> History:
    """The history of a run that has not begun."""
    return np.empty(0, FIGURES)


def joined(slices: Sequence[History]) -> History:
    """Consecutive slices as one. Figures that an earlier release did not keep are NaN, and its stage is 0."""
    if len({piece.dtype for piece in slices}) == 1:
        return np.concatenate(slices)
    whole = np.zeros(sum(map(len, slices)), max(slices, key=lambda piece: len(piece.dtype.descr)).dtype)
    first = 0
    for piece in slices:
        for name in whole.dtype.names or ():
            missing = np.nan if whole.dtype[name].kind == "f" else 0
            whole[name][first : first + len(piece)] = (
                piece[name] if name in (piece.dtype.names or ()) else missing
            )
        first += len(piece)
    return whole


def figure_names(history: History) -> list[str]:
    return [name for name in history.dtype.names or () if name != "champion"]


def begins_with(history: History, start: History) -> bool:
    """Whether a history goes on from this one, in the figures that both have."""
    shared = set(history.dtype.names or ()) & set(start.dtype.names or ())
    if len(history) < len(start):
        return False
    for name in shared:
        may_lack = name not in dict(FIGURES) and name != "champion"
        ours, theirs = history[name][: len(start)], start[name]
        kept = ~(np.isnan(ours) | np.isnan(theirs)) if may_lack else slice(None)
        if ours[kept].tobytes() != theirs[kept].tobytes():
            return False
    return True


def known_figures(history: History) -> list[Array]:
    """Each column of numbers, without the generations in which it may be NaN."""
    tested = history[~np.isnan(history["fresh_score"])]
    always = [(tested if name.startswith("fresh_") else history)[name] for name, _ in FIGURES]
    further = [history[name] for name in figure_names(history)[len(FIGURES) :]]
    columns = always + [column[~np.isnan(column)] for column in further]
    return [column for column in columns if column.dtype.kind == "f"]


def figure_rows(history: History) -> list[dict[str, Any]]:
    """Each generation without its champion, as plain values by name."""
    names = figure_names(history)
    return [dict(zip(names, row, strict=True)) for row in history[names].tolist()]


def to_bytes(history: History) -> bytes:
    return pack({"history": history}, compress=True)


def from_bytes(data: bytes) -> History:
    """Raises ValueError if the bytes are not a history."""
    return checked(unpack(data).get("history", np.empty(0)))


def checked(history: Array) -> History:
    """Raises ValueError if the array is not a history."""
    *figures, last = history.dtype.descr
    if not (
        history.ndim == 1
        and np.dtype(figures[: len(FIGURES)]) == np.dtype(FIGURES)
        and all(history.dtype[name].kind in "bif" for name in figure_names(history))
        and last[0] == "champion"
    ):
        raise ValueError("it does not hold a run's history")
    return history
