"""One pool for each predator, shuffled into teams (Nitschke 2005, sections 3.4 and 3.5)."""

from typing import ClassVar, Literal

import numpy as np

from simulation.core.streams import Stream
from simulation.methods.base import Evaluation, Method, State, Trial
from simulation.methods.breeding import GeneticMethod, GeneticSettings
from simulation.worlds.base import World


class MultiplePoolsSettings(GeneticSettings):
    """One population for each predator, shuffled into new teams each generation. Members share their fitness."""

    title: ClassVar[str] = "Multiple pools"
    kind: Literal["multiple_pools"] = "multiple_pools"

    def build(self, world: World) -> Method:
        return MultiplePools(self, world)


class MultiplePools(GeneticMethod):
    def start(self, stream: Stream) -> State:
        pools = self.random_pools(stream, self.world.predators, self.world.genes)
        return {"pools": pools, "champion": pools[:, 0]}

    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        predators, population, genes = state["pools"].shape
        places = stream.shuffles((predators, population)) + population * np.arange(predators)[:, None]
        return Trial(state["pools"].reshape(-1, genes), places.T, inherit=True)

    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        played = trial.genomes[trial.teams] if evaluation.learned is None else evaluation.learned
        fitness = np.tile(evaluation.fitness, (self.world.predators, 1))
        return {
            "pools": self.breed(played.swapaxes(0, 1), fitness, stream),
            "champion": trial.best(evaluation),
        }
