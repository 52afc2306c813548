"""Selection and reproduction, which all the genetic methods share."""

import math
from typing import Literal, Self

import numpy as np
from pydantic import model_validator

from simulation.core.arrays import Array
from simulation.core.settings import ConfigError, equals, setting
from simulation.core.streams import Stream
from simulation.methods.base import Method, MethodSettings
from simulation.worlds.base import World

# Few enough that no pointer can round up to the end of the wheel.
_SPIN_STOPS = 1 << 20


class GeneticSettings(MethodSettings):
    selection: Literal["truncation", "roulette", "universal", "tournament"] = setting(
        "truncation",
        "Selection",
        "Truncation (the Khepera paper) pairs the best at random. Roulette (assumed for the hexapods) picks "
        "parents in proportion to their fitness, and universal sampling does so with less luck. A tournament "
        "picks the best of a few.",
    )
    parent_share: float = setting(
        0.2,
        "Share that breeds",
        "How much of each pool, from the best down, become parents.",
        source="paper",
        between=(0.01, 1),
        only_if=[equals("method.selection", "truncation")],
    )
    tournament_size: int = setting(
        2,
        "Tournament size",
        "How many genomes compete to be each parent.",
        source="assumed",
        between=(2, 16),
        only_if=[equals("method.selection", "tournament")],
    )
    elitism: int = setting(
        0,
        "Elitism",
        "How many of each pool's best genomes pass on unchanged.",
        unit="genomes",
        source="assumed",
        between=(0, 1000),
    )

    @model_validator(mode="after")
    def _leave_room_for_children(self) -> Self:
        if self.elitism >= self.population:
            raise ConfigError(
                f"method.elitism must be less than method.population ({self.population}), not {self.elitism}.",
                "method.elitism",
            )
        return self


class GeneticMethod(Method):
    """Pools are [pools, population, genes] and their fitness [pools, population]."""

    def __init__(self, settings: GeneticSettings, world: World) -> None:
        self.settings = settings
        self.world = world

    def random_pools(self, stream: Stream, pools: int, genes: int) -> Array:
        population = self.settings.population
        return self.world.genome.random(stream, pools * population, genes).reshape(pools, population, genes)

    def breed(self, pools: Array, fitness: Array, stream: Stream, mutations: float = 1) -> Array:
        """The next generation of each pool. With 2.25 `mutations`, all mutate twice and a quarter once more."""
        count, population, genes = pools.shape
        pairs, each_pool = (population + 1) // 2, np.arange(count)[:, None]
        parents = pools[each_pool, self._select(fitness, 2 * pairs, stream.child("select"))]
        parents = parents.reshape(count * pairs, 2, genes)
        children = self.world.genome.cross(stream.child("cross"), parents[:, 0], parents[:, 1])
        children = children.reshape(count, 2 * pairs, genes)
        self._mutate(children, mutations, stream)
        children = children[:, :population]
        if elitism := self.settings.elitism:
            children[:, :elitism] = pools[each_pool, _ranking(fitness, stream.child("elite"))[:, :elitism]]
        return np.ascontiguousarray(children)

    def _mutate(self, pools: Array, mutations: float, stream: Stream) -> None:
        _, size, genes = pools.shape
        for done in range(math.ceil(mutations)):
            stream = stream.child("mutate")
            count = min(math.ceil((mutations - done) * size), size)
            first = min(self.settings.elitism, size - count)  # the elite will take the first places
            chosen = pools[:, first : first + count]
            mutants = chosen.reshape(-1, genes).copy()
            self.world.genome.mutate(stream, mutants)
            chosen[:] = mutants.reshape(chosen.shape)

    def _select(self, fitness: Array, parents: int, stream: Stream) -> Array:
        """[pools, parents] places in each pool. Neighbours mate."""
        if self.settings.selection == "roulette":
            return _roulette(fitness, stream.uniform((len(fitness), parents)))
        if self.settings.selection == "universal":
            return _roulette(fitness, _even_spins(len(fitness), parents, stream))
        if self.settings.selection == "tournament":
            return _tournament(fitness, parents, self.settings.tournament_size, stream)
        return _truncation(fitness, parents, self.settings.parent_share, stream)


def _ranking(fitness: Array, stream: Stream) -> Array:
    """Places from best to worst. Ties fall at random, or a pool of zeros would breed from a few siblings."""
    return np.lexsort((stream.uniform(fitness.shape), -fitness))


def _truncation(fitness: Array, parents: int, share: float, stream: Stream) -> Array:
    kept = max(round(share * fitness.shape[1]), 2)
    best = _ranking(fitness, stream.child("ties"))[:, :kept]
    shuffled = np.take_along_axis(best, stream.child("pairs").shuffles(best.shape), axis=1)
    return shuffled[:, np.arange(parents) % kept]


def _even_spins(pools: int, parents: int, stream: Stream) -> Array:
    """Stochastic universal sampling: one spin of evenly spaced pointers, read in a random order."""
    offsets = (stream.child("spin").integers(_SPIN_STOPS, (pools, 1)) + 0.5) / _SPIN_STOPS
    return (stream.shuffles((pools, parents)) + offsets) / parents


def _roulette(fitness: Array, pools_spins: Array) -> Array:
    """A spin runs from 0 up to 1. Where any fitness is negative, shares count from the pool's lowest."""
    if fitness.min() < 0:
        fitness = fitness - fitness.min(axis=1, keepdims=True, initial=0)
    places = np.empty(pools_spins.shape, np.intp)
    for pool, (edges, spins) in enumerate(zip(fitness.cumsum(axis=1), pools_spins, strict=True)):
        places[pool] = edges.searchsorted(spins * edges[-1], "right") if edges[-1] > 0 else spins * len(edges)
    return places


def _tournament(fitness: Array, parents: int, size: int, stream: Stream) -> Array:
    pools, population = fitness.shape
    entrants = stream.integers(population, (pools, parents, size))
    winners = fitness[np.arange(pools)[:, None, None], entrants].argmax(axis=2)
    return np.take_along_axis(entrants, winners[..., None], axis=2)[..., 0]
