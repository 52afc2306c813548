"""What a world says of its genomes, so that any method can breed them."""

from abc import ABC, abstractmethod
from typing import ClassVar

import numpy as np

from simulation.core.arrays import Array
from simulation.core.streams import Stream


class Genome(ABC):
    """How genomes are drawn and varied. Each call works on rows: one predator's genes, or a whole team's."""

    dtype: ClassVar[np.dtype]

    @abstractmethod
    def random(self, stream: Stream, count: int, genes: int) -> Array:
        """[count, genes] new genomes."""

    @abstractmethod
    def admits(self, genomes: Array) -> bool:
        """Whether every gene is one that evolution could have made."""

    @abstractmethod
    def cross(self, stream: Stream, mothers: Array, fathers: Array) -> Array:
        """Two children of each pair, in rows 2i and 2i + 1."""

    @abstractmethod
    def mutate(self, stream: Stream, genomes: Array) -> None:
        """Change the genomes in place."""


def swap_genes(mothers: Array, fathers: Array, swapped: Array) -> Array:
    """The two children of each pair, in rows 2i and 2i + 1, that result from swapping the marked genes."""
    children = np.empty((2 * len(mothers), mothers.shape[1]), mothers.dtype)
    children[0::2] = np.where(swapped, fathers, mothers)
    children[1::2] = np.where(swapped, mothers, fathers)
    return children
