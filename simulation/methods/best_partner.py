"""Cooperative coevolution with the last generation's best as partners (Potter and De Jong 1994)."""

from functools import cached_property
from typing import ClassVar, Literal

import numpy as np

from simulation.core.arrays import Array
from simulation.core.streams import Stream
from simulation.methods.base import Evaluation, Method, State, Trial
from simulation.methods.breeding import GeneticMethod, GeneticSettings
from simulation.worlds.base import World


class BestPartnerSettings(GeneticSettings):
    """One population for each predator. Each genome plays with the others' best of the last generation."""

    title: ClassVar[str] = "Best partner"
    fewest_predators: ClassVar[int] = 1
    inherits_learning: ClassVar[bool] = False
    kind: Literal["best_partner"] = "best_partner"

    def build(self, world: World) -> Method:
        return BestPartner(self, world)

    def teams_until(self, generation: int, predators: int) -> int:
        return generation * predators * self.population


class BestPartner(GeneticMethod):
    def start(self, stream: Stream) -> State:
        pools = self.random_pools(stream, self.world.predators, self.world.genes)
        return {"pools": pools, "partners": pools[:, 0], "champion": pools[:, 0]}

    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        genomes = np.concatenate([state["pools"].reshape(-1, self.world.genes), state["partners"]])
        return Trial(genomes, self._with_partners)

    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        pools = state["pools"]
        fitness = evaluation.fitness.reshape(len(pools), -1)
        return {
            "pools": self.breed(pools, fitness, stream),
            "partners": best_of_each(pools, fitness),
            "champion": trial.best(evaluation),
        }

    @cached_property
    def _with_partners(self) -> Array:
        """A team for each genome of each pool, filled up with the partners, which follow the pools."""
        predators, population = self.world.predators, self.settings.population
        genomes = np.arange(predators * population)
        teams = np.tile(len(genomes) + np.arange(predators), (len(genomes), 1))
        teams[genomes, genomes // population] = genomes
        return teams


def best_of_each(pools: Array, fitness: Array) -> Array:
    return pools[np.arange(len(pools)), fitness.argmax(axis=1)]
