"""What every method provides."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import ClassVar, NamedTuple

import numpy as np

from simulation.core import limits
from simulation.core.arrays import Array
from simulation.core.kinds import KindSettings
from simulation.core.settings import ConfigError, setting
from simulation.core.streams import Stream
from simulation.worlds.base import World, WorldSettings
from simulation.worlds.tallies import Objective

# All that a method remembers between generations, and so its checkpoint. An array keeps its shape and type
# from the start. After `tell`, "champion" is the team to show and test, [predators, genes].
State = dict[str, Array]


class MethodSettings(KindSettings):
    package: ClassVar[str] = "simulation.methods"
    entry_point_group: ClassVar[str] = "predprey.methods"

    fewest_predators: ClassVar[int] = 0
    # Whether a run repeats exactly on every kind of machine.
    portable: ClassVar[bool] = True
    # Whether it may use the world's mutation, and ask for what predators have learned. A method that never does
    # says so, and then the settings of those are refused as having no effect.
    mutates: ClassVar[bool] = True
    inherits_learning: ClassVar[bool] = True

    population: int = setting(
        100,
        "Population",
        "Genomes in each pool or island. The Khepera paper has 100, and the hexapod paper 64.",
        source="paper",
        main=True,
        between=(2, limits.MAX_POPULATION),
    )

    @abstractmethod
    def build(self, world: World) -> Method:
        """The method itself."""

    def teams_until(self, generation: int, predators: int) -> int:
        """How many teams play in all generations before this one. Generation 0 must be the largest."""
        return generation * self.population

    def selects_by(self, objective: Objective) -> Objective:
        """The objective behind the fitness that this method is told."""
        return objective

    def check(self, world: WorldSettings) -> None:
        """Raise ConfigError if the method cannot run in this world."""
        if world.predators < self.fewest_predators:
            raise ConfigError(
                f"world.predators must be at least {self.fewest_predators} for {self.kind}, not "
                f"{world.predators}. To watch the prey alone, use single_pool or multiple_pools.",
                "world.predators",
            )


class Trial(NamedTuple):
    """The teams that a method wants scored."""

    genomes: Array  # [genomes, genes]
    teams: Array  # [teams, predators], rows of `genomes`
    punctuated: bool = False  # marks the generation on curves
    inherit: bool = False  # asks for what the predators have learned

    def best(self, evaluation: Evaluation) -> Array:
        """The fittest team, as it was born."""
        return self.genomes[self.teams[evaluation.fitness.argmax()]]


def trial_of_teams(teams: Array, predators: int) -> Trial:
    """A trial of whole teams, given as [teams, predators × genes]."""
    genomes = teams.reshape(len(teams) * predators, -1)
    return Trial(genomes, np.arange(len(genomes)).reshape(-1, predators))


class Evaluation(NamedTuple):
    """How the teams of a trial did."""

    fitness: Array  # [teams], the objective's mean over each team's episodes: what to select by. It may be negative.
    scores: Array  # [teams], likewise the world's own score
    learned: Array | None = None  # [teams, predators, genes], if asked for and the world passes it on


class Method(ABC):
    """Keeps nothing between calls: the state is passed in, and so is all randomness."""

    @abstractmethod
    def start(self, stream: Stream) -> State:
        """The state before generation 0."""

    @abstractmethod
    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        """The teams to score. Must leave `state` as it is, as a pause may drop the generation."""

    @abstractmethod
    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        """The state after this generation."""
