"""Genomes that are a network's weights."""

from dataclasses import dataclass

import numpy as np

from simulation.core.arrays import Array
from simulation.core.streams import Stream
from simulation.worlds.genome import Genome, swap_genes
from simulation.worlds.khepera.network import MAX_WEIGHT


@dataclass(frozen=True)
class WeightGenome(Genome):
    dtype = np.dtype(np.float32)
    mutation_rate: float
    mutation_step: float

    def random(self, stream: Stream, count: int, genes: int) -> Array:
        return ((2 * stream.uniform((count, genes)) - 1) * MAX_WEIGHT).astype(np.float32)

    def admits(self, genomes: Array) -> bool:
        return bool((abs(genomes) <= MAX_WEIGHT).all())

    def cross(self, stream: Stream, mothers: Array, fathers: Array) -> Array:
        """Single-point crossover."""
        pairs, genes = mothers.shape
        cuts = 1 + stream.integers(genes - 1, (pairs, 1))
        return swap_genes(mothers, fathers, np.arange(genes) >= cuts)

    def mutate(self, stream: Stream, genomes: Array) -> None:
        chosen = np.nonzero(stream.child("which").uniform(genomes.shape) < self.mutation_rate)
        changes = (2 * stream.child("how far").uniform(len(chosen[0])) - 1) * self.mutation_step
        genomes[chosen] = (genomes[chosen] + changes).clip(-MAX_WEIGHT, MAX_WEIGHT)
