"""Where each predator stays, in the frame of its nearest prey."""

from typing import Any

import numpy as np

from simulation.behaviour.geometry import Geometry

CELLS = 25
"""Along each side. Odd, so that the prey is in the middle of a cell."""


def map_extent(scene: dict[str, Any]) -> float:
    """How far a map extends from the prey: two reaches, which for blind robots would be nothing."""
    return 2 * float(max(scene["reach"], scene["contact"]))


def count_places(geometry: Geometry) -> np.ndarray:
    """Frames spent in each cell, as [predator, row, column].

    The prey is in the centre and faces row 0, so column 0 is on its left. Frames off the map are left out.
    """
    cell = 2 * map_extent(geometry.scene) / CELLS
    row = np.floor(CELLS / 2 - geometry.place.real / cell).astype(np.intp)
    column = np.floor(CELLS / 2 - geometry.place.imag / cell).astype(np.intp)
    on_map = (np.minimum(row, column) >= 0) & (np.maximum(row, column) < CELLS)
    on_map &= np.isfinite(geometry.distance)
    predators = len(row)
    index = (np.arange(predators)[:, None] * CELLS + row) * CELLS + column
    return np.bincount(index[on_map], minlength=predators * CELLS**2).reshape(predators, CELLS, CELLS)
