"""Where each predator stays, in the frame of its nearest prey."""

import numpy as np

from simulation.analysis.geometry import Geometry

CELLS = 25
"""Along each side. Odd, so that the prey is in the middle of a cell."""
REACHES = 2
"""How far the map extends from the prey, in reaches."""


def count_places(geometry: Geometry) -> np.ndarray:
    """Frames spent in each cell, as [predator, row, column].

    The prey is in the centre and faces row 0, so column 0 is on its left. Frames off the map are left out.
    """
    cell = 2 * REACHES * geometry.scene["reach"] / CELLS
    row = np.floor(CELLS / 2 - geometry.place.real / cell).astype(np.intp)
    column = np.floor(CELLS / 2 - geometry.place.imag / cell).astype(np.intp)
    on_map = (np.minimum(row, column) >= 0) & (np.maximum(row, column) < CELLS)
    on_map &= np.isfinite(geometry.distance)
    predators = len(row)
    index = (np.arange(predators)[:, None] * CELLS + row) * CELLS + column
    return np.bincount(index[on_map], minlength=predators * CELLS**2).reshape(predators, CELLS, CELLS)
