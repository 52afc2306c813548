"""Cyclic genomes: two cycles of genes, each a gait and a number of repeats, packed into ten bits."""

import numpy as np

from simulation.core.arrays import Array
from simulation.core.streams import Stream
from simulation.worlds.genome import Genome, swap_genes
from simulation.worlds.hexapod.settings import FIELD_BITS

GENE_BITS = 2 * FIELD_BITS


class CyclicGenome(Genome):
    dtype = np.dtype(np.uint16)

    def __init__(self, bit_flip_rate: float) -> None:
        # The chance of each pattern of flips in a gene, so that one draw serves for all its bits.
        chances = np.ones(1)
        for _ in range(GENE_BITS):
            chances = np.concatenate([chances * (1 - bit_flip_rate), chances * bit_flip_rate])
        self._pattern_edges = chances.cumsum()[:-1]

    def random(self, stream: Stream, count: int, genes: int) -> Array:
        return stream.integers(1 << GENE_BITS, (count, genes)).astype(self.dtype)

    def admits(self, genomes: Array) -> bool:
        return bool((genomes < 1 << GENE_BITS).all())

    def cross(self, stream: Stream, mothers: Array, fathers: Array) -> Array:
        """Two-point crossover at gene boundaries."""
        pairs, genes = mothers.shape
        past_cut = np.arange(genes) >= stream.integers(genes + 1, (2, pairs, 1))
        return swap_genes(mothers, fathers, past_cut[0] != past_cut[1])

    def mutate(self, stream: Stream, genomes: Array) -> None:
        draws = stream.uniform(genomes.size)
        changed = (draws >= self._pattern_edges[0]).nonzero()[0]
        genomes.flat[changed] ^= self._pattern_edges.searchsorted(draws[changed], "right").astype(self.dtype)
