"""A run's history: a structured array with one row per generation."""

from typing import Any

import numpy as np

from simulation.core.arrays import Array, pack, unpack

History = Array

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


def figure_rows(history: History) -> list[dict[str, Any]]:
    """Each generation without its champion, as plain values by name."""
    names = [name for name, _ in FIGURES]
    return [dict(zip(names, row, strict=True)) for row in history[names].tolist()]


def to_bytes(history: History) -> bytes:
    return pack({"history": history}, compress=True)


def from_bytes(data: bytes) -> History:
    """Raises ValueError if the bytes are not a history."""
    history = unpack(data).get("history", np.empty(0))
    fields = history.dtype.descr
    if history.ndim != 1 or np.dtype(fields[:-1]) != np.dtype(FIGURES) or fields[-1][0] != "champion":
        raise ValueError("it does not hold a run's history")
    return history
