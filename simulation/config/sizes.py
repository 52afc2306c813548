"""Refuses a config whose generations or history would not fit in memory."""

from simulation.core.limits import (
    MAX_COUNTED_EPISODES,
    MAX_EPISODES_PER_GENERATION,
    MAX_GENES,
    MAX_HISTORY_BYTES,
    MAX_POPULATION,
    MAX_TEAMS_PER_GENERATION,
)
from simulation.core.settings import ConfigError
from simulation.worlds.base import WorldSettings

# A row of history: its figures, and each gene of its champion.
_FIGURE_BYTES = 72
_GENE_BYTES = 4


def check_generation(teams: int, episodes: int, counting: bool) -> None:
    """Refuse a generation that is too large for memory."""
    if teams > MAX_TEAMS_PER_GENERATION:
        raise ConfigError(
            f"method.population is too large: a generation would hold {teams:,} teams in memory, and at most "
            f"{MAX_TEAMS_PER_GENERATION:,} are allowed.",
            "method.population",
        )
    most = MAX_COUNTED_EPISODES if counting else MAX_EPISODES_PER_GENERATION
    if teams * episodes > most:
        raise ConfigError(
            f"episodes must be at most {most // teams:,} with {teams:,} teams in a "
            f"generation, not {episodes:,}: memory allows {most:,} episodes per "
            "generation. Lower episodes or method.population.",
            "episodes",
        )


def check_history(generations: int, world: WorldSettings) -> None:
    """Refuse a run whose champions, one for each generation, are too many for memory."""
    longest = MAX_HISTORY_BYTES // (_FIGURE_BYTES + world.predators * world.genes * _GENE_BYTES)
    if generations > longest:
        raise ConfigError(
            f"generations must be at most {longest:,} with {world.predators} predators, not {generations:,}: "
            f"a run's history must fit in {MAX_HISTORY_BYTES // 10**6} MB of memory.",
            "generations",
        )


def check_genes(teams: int, world: WorldSettings) -> None:
    """Refuse a population of networks that is too large for memory. Beyond a point, teams share their genomes."""
    genes = world.predators * world.genes
    if min(teams, MAX_POPULATION) * genes > MAX_GENES:
        raise ConfigError(
            f"method.population is too large for teams of {genes:,} genes: memory allows {MAX_GENES // genes:,} "
            f"such teams in a generation, not {teams:,}.",
            "method.population",
        )
