"""One pool, in which a genome is a whole team (after Luke and Spector 1996)."""

from typing import ClassVar, Literal

from simulation.core.streams import Stream
from simulation.methods.base import Evaluation, Method, State, Trial, trial_of_teams
from simulation.methods.breeding import GeneticMethod, GeneticSettings
from simulation.worlds.base import World


class TeamGenomeSettings(GeneticSettings):
    """One population, in which each genome holds every member of a team."""

    title: ClassVar[str] = "Team genome"
    fewest_predators: ClassVar[int] = 1
    inherits_learning: ClassVar[bool] = False
    kind: Literal["team_genome"] = "team_genome"

    def build(self, world: World) -> Method:
        return TeamGenome(self, world)


class TeamGenome(GeneticMethod):
    def start(self, stream: Stream) -> State:
        pool = self.random_pools(stream, 1, self.world.predators * self.world.genes)[0]
        return {"pool": pool, "champion": pool[0].reshape(self.world.predators, -1)}

    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        return trial_of_teams(state["pool"], self.world.predators)

    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        pool = self.breed(state["pool"][None], evaluation.fitness[None], stream)[0]
        return {"pool": pool, "champion": trial.best(evaluation)}
