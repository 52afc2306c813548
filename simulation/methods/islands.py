"""Small pools that evolve apart, of which the weakest are replaced at intervals by copies of the strongest.

Both worlds have many local optima, and one pool soon settles in one of them, however large it is. Islands try
several at once, and move their effort to the best.
"""

import math
from typing import ClassVar, Literal

import numpy as np

from simulation.core import limits
from simulation.core.arrays import Array
from simulation.core.settings import ConfigError, Requirement, above, setting
from simulation.core.streams import Stream
from simulation.methods.base import Evaluation, Method, State, Trial, trial_of_teams
from simulation.methods.breeding import GeneticMethod, GeneticSettings
from simulation.worlds.base import World, WorldSettings
from simulation.worlds.tallies import Objective

# The weight of the latest generation in an island's standing.
_RECENCY = 1 / 16
# One island in this many is replaced each time.
_REPLACED = 4

_MISSES_SCORE = Requirement(
    "world.kind",
    "is one in which an episode without a capture scores",
    lambda config: config.world.misses_score,
)
_WEIGHS_SCORE = Requirement(
    "objective.score",
    "is not 0",
    lambda config: config.objective.score or config.curriculum.starts.get("objective.score"),
)
_MUTATIONS_FALL = Requirement(
    "method.first_mutations",
    "is above method.last_mutations",
    lambda config: config.method.first_mutations > config.method.last_mutations,
)


class IslandsSettings(GeneticSettings):
    """Several small populations of whole teams. At intervals, the strongest replace the weakest."""

    title: ClassVar[str] = "Islands"
    fewest_predators: ClassVar[int] = 1
    inherits_learning: ClassVar[bool] = False
    kind: Literal["islands"] = "islands"
    islands: int = setting(4, "Islands", "How many populations evolve apart.", main=True, between=(1, 1000))
    period: int = setting(
        64,
        "Period",
        "The time from one replacement of the weakest quarter of the islands to the next.",
        unit="generations",
        main=True,
        between=(1, limits.MAX_GENERATIONS),
        only_if=[above("method.islands", 1)],
    )
    clones: bool = setting(
        False,
        "Teams of clones",
        "All predators share one genome, so there are fewer genes to find. It suits predators that sense the prey.",
        main=True,
        only_if=[above("world.predators", 1)],
    )
    only_captures: bool = setting(
        True,
        "Only captures score",
        "Selection weighs the tally captured_score in place of score, so that no island settles for a long chase.",
        only_if=[_MISSES_SCORE, _WEIGHS_SCORE],
    )
    first_mutations: float = setting(
        1.0,
        "Mutations at first",
        "How many times the world's mutation is applied to each child, on average.",
        between=(0.01, 100),
    )
    last_mutations: float = setting(
        1.0,
        "Mutations at last",
        "Their number is halved at intervals, but not below this.",
        between=(0.01, 100),
    )
    half_life: int = setting(
        100,
        "Half-life of mutations",
        "The time from one halving to the next.",
        unit="generations",
        between=(1, limits.MAX_GENERATIONS),
        only_if=[_MUTATIONS_FALL],
    )

    def selects_by(self, objective: Objective) -> Objective:
        of_captures = objective.model_copy(
            update={"score": 0.0, "captured_score": objective.score + objective.captured_score}
        )
        # If the two weights cancel, only misses were to count, and nothing would be left to select by.
        return of_captures if self.only_captures and of_captures.weights else objective

    def mutations_in(self, generation: int) -> float:
        return max(math.ldexp(self.first_mutations, -(generation // self.half_life)), self.last_mutations)

    def build(self, world: World) -> Method:
        return Islands(self, world)

    def teams_until(self, generation: int, predators: int) -> int:
        return generation * self.islands * self.population

    def check(self, world: WorldSettings) -> None:
        super().check(world)
        if self.islands * self.population > limits.MAX_POPULATION:
            raise ConfigError(
                f"method.islands × method.population must be at most {limits.MAX_POPULATION:,}, "
                f"not {self.islands:,} × {self.population:,}.",
                "method.islands",
            )
        if self.first_mutations < self.last_mutations:
            raise ConfigError(
                f"method.first_mutations must be at least method.last_mutations ({self.last_mutations:g}), "
                f"not {self.first_mutations:g}.",
                "method.first_mutations",
            )


class Islands(GeneticMethod):
    settings: IslandsSettings

    def start(self, stream: Stream) -> State:
        members = 1 if self.settings.clones else self.world.predators
        pools = self.random_pools(stream, self.settings.islands, members * self.world.genes)
        return {"pools": pools, "standings": np.zeros(len(pools)), "champion": self._team(pools[0, 0])}

    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        genomes = state["pools"].reshape(-1, state["pools"].shape[2])
        trial = trial_of_teams(genomes, 1 if self.settings.clones else self.world.predators)
        return trial._replace(teams=np.broadcast_to(trial.teams, (len(genomes), self.world.predators)))

    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        fitness = evaluation.fitness.reshape(state["pools"].shape[:2])
        pools = self.breed(state["pools"], fitness, stream, self.settings.mutations_in(generation))

        # A running sum adds in one order on every machine.
        standings = state["standings"] + _RECENCY * (fitness.cumsum(axis=1)[:, -1] - state["standings"])
        ranking = standings.argsort(kind="stable")
        if (generation + 1) % self.settings.period == 0:
            count = -(-len(pools) // _REPLACED)
            weakest, strongest = ranking[:count], ranking[-count:]
            pools[weakest], standings[weakest] = pools[strongest], standings[strongest]
        # The best score in a generation is mostly luck. Each gene's median is free of the latest mutations.
        median = np.sort(pools[ranking[-1]], axis=0)[self.settings.population // 2]
        return {"pools": pools, "standings": standings, "champion": self._team(median)}

    def _team(self, genome: Array) -> Array:
        return np.resize(genome, (self.world.predators, self.world.genes))
