"""One pool, whose genomes each play as a team of clones (Nitschke 2005, section 3.4)."""

from typing import ClassVar, Literal

import numpy as np

from simulation.core.streams import Stream
from simulation.methods.base import Evaluation, Method, State, Trial
from simulation.methods.breeding import GeneticMethod, GeneticSettings
from simulation.worlds.base import World


class SinglePoolSettings(GeneticSettings):
    """One population. A team is clones of one genome."""

    title: ClassVar[str] = "Single pool"
    kind: Literal["single_pool"] = "single_pool"

    def build(self, world: World) -> Method:
        return SinglePool(self, world)


class SinglePool(GeneticMethod):
    def start(self, stream: Stream) -> State:
        pool = self.random_pools(stream, 1, self.world.genes)[0]
        return {"pool": pool, "champion": pool[[0] * self.world.predators]}

    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        clones = np.arange(self.settings.population)[:, None].repeat(self.world.predators, axis=1)
        return Trial(state["pool"], clones, inherit=self.world.predators > 0)

    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        pool = state["pool"]
        if evaluation.learned is not None:
            # Clones learn different things, and the genome inherits their mean. In float64 the sum of equal
            # values is exact, so the teaching weights stay as they are.
            pool = evaluation.learned.mean(axis=1, dtype=float).astype(pool.dtype)
        return {
            "pool": self.breed(pool[None], evaluation.fitness[None], stream)[0],
            "champion": trial.best(evaluation),
        }
