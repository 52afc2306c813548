"""Punctuated anytime learning (Blumenthal and Parker 2004, sections IV.C and IV.D).

It is `best_partner` with partners, the alphas, that are chosen seldom and with care: in a punctuated generation
every genome plays with samples of the other pools, and the best mean of each pool becomes its alpha.
"""

from typing import ClassVar, Literal

import numpy as np

from simulation.core import limits
from simulation.core.settings import ConfigError, Requirement, above, setting
from simulation.core.streams import Stream
from simulation.methods.base import Evaluation, Method, State, Trial
from simulation.methods.best_partner import BestPartner, best_of_each
from simulation.methods.breeding import GeneticSettings
from simulation.worlds.base import World, WorldSettings

# In a pair, all combinations of the one other pool's samples are just those samples.
_NOT_A_PAIR = Requirement("world.predators", "is not 2", lambda config: config.world.predators != 2)


class PalSettings(GeneticSettings):
    """One population for each predator. Genomes play with fixed partners, which are chosen anew at intervals."""

    title: ClassVar[str] = "Punctuated anytime learning"
    fewest_predators: ClassVar[int] = 1
    inherits_learning: ClassVar[bool] = False
    kind: Literal["pal"] = "pal"
    sample_size: int = setting(
        8,
        "Sample size",
        "Genomes drawn from each pool as partners in a punctuated generation.",
        source="paper",
        main=True,
        between=(1, 1000),
    )
    period: int = setting(
        64,
        "Period",
        "The time from one punctuated generation to the next.",
        unit="generations",
        source="paper",
        main=True,
        between=(1, limits.MAX_GENERATIONS),
    )
    combinations: Literal["all", "sampled"] = setting(
        "all",
        "Partner combinations",
        "All: each genome plays with every combination of the other pools' samples. Sampled: with only as many "
        "teams as the sample size, which is far cheaper.",
        source="paper",
        only_if=[above("method.sample_size", 1), _NOT_A_PAIR],
    )

    def build(self, world: World) -> Method:
        return Pal(self, world)

    def partner_teams(self, predators: int) -> int:
        """The teams in which each genome plays in a punctuated generation."""
        return int(self.sample_size ** (predators - 1)) if self.combinations == "all" else self.sample_size

    def teams_until(self, generation: int, predators: int) -> int:
        punctuated = -(-generation // self.period)
        return predators * self.population * (generation + punctuated * (self.partner_teams(predators) - 1))

    def check(self, world: WorldSettings) -> None:
        super().check(world)
        if self.sample_size > self.population:
            raise ConfigError(
                f"method.sample_size must be at most method.population ({self.population}), "
                f"not {self.sample_size}.",
                "method.sample_size",
            )
        teams = self.teams_until(1, world.predators)
        if self.combinations == "all" and teams > limits.MAX_TEAMS_PER_GENERATION:
            raise ConfigError(
                f"method.combinations = all makes {teams:,} teams in each punctuated generation, and at most "
                f"{limits.MAX_TEAMS_PER_GENERATION:,} are allowed. Set method.combinations = sampled "
                f"({world.predators * self.population * self.sample_size:,} teams), or lower method.sample_size.",
                "method.combinations",
            )


class Pal(BestPartner):
    settings: PalSettings

    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        if generation % self.settings.period:
            return super().ask(state, generation, stream)
        predators, population, genes = state["pools"].shape
        size, each_pool = self.settings.sample_size, np.arange(predators)
        genomes = np.arange(predators * population).reshape(predators, population)
        samples = np.take_along_axis(genomes, stream.shuffles(genomes.shape)[:, :size], axis=1)
        teams = np.empty((predators, population, self.settings.partner_teams(predators), predators), np.intp)
        for pool in each_pool:
            others = np.delete(each_pool, pool)
            combination = np.arange(teams.shape[2])[:, None]
            # With all combinations, a combination's number spells out its picks in base `size`.
            picks = combination // size ** np.arange(len(others)) % size
            picks = picks if self.settings.combinations == "all" else combination
            teams[pool] = np.insert(samples[others, picks], pool, 0, axis=1)
            teams[pool, :, :, pool] = genomes[pool, :, None]
        return Trial(state["pools"].reshape(-1, genes), teams.reshape(-1, predators), punctuated=True)

    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        pools = state["pools"]
        # Totals rank as means do. A running sum adds in one order on every machine.
        totals = evaluation.fitness.reshape(*pools.shape[:2], -1).cumsum(axis=2)[..., -1]
        alphas = best_of_each(pools, totals) if trial.punctuated else state["partners"]
        return {"pools": self.breed(pools, totals, stream), "partners": alphas, "champion": alphas}
