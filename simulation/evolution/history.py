"""A run's history: a structured array with one row per generation."""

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


def row_type(team: Array) -> np.dtype:
    """The type of a row whose champion is a team like this one, [predators, genes]."""
    return np.dtype([*FIGURES, ("champion", team.dtype, team.shape)])


def is_tested(generation: int) -> bool:
    """Whether this generation's champion is scored on fresh episodes.

    The first 16 are, and then eight in each doubling: 55 points in 500 generations, 99 in 20,480. The rule
    ignores the run's length, so an extended run has the history of one that was longer from the start.
    """
    return generation % (1 << max(generation.bit_length() - 4, 0)) == 0


def empty() -> History:
    """The history of a run that has not begun."""
    return np.empty(0, FIGURES)


def figure_names(history: History) -> list[str]:
    return [name for name in history.dtype.names or () if name != "champion"]


def begins_with(history: History, start: History) -> bool:
    """Whether a history goes on from this one, in the columns that both have."""
    shared = set(history.dtype.names or ()) & set(start.dtype.names or ())
    return all(history[name][: len(start)].tobytes() == start[name].tobytes() for name in shared)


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
