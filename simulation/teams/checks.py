"""What a caller hands to a team, checked: kernels would play anything, and report a score for it."""

from bisect import bisect_left
from numbers import Integral
from pathlib import Path

import numpy as np
from numpy.typing import ArrayLike

from simulation.config.model import Config
from simulation.config_files import load_config
from simulation.core.arrays import Array
from simulation.core.settings import ConfigError
from simulation.worlds.base import World


def checked_config(source: Config | str | Path) -> Config:
    """The config of one condition, given as it is, or as a preset's name or a TOML file."""
    config = load_config(source) if isinstance(source, str | Path) else source
    if not isinstance(config, Config):
        raise TypeError(
            f"Expected a Config from `configure`, a preset's name or a TOML file, not {type(source).__name__}."
        )
    if config.sweep or config.conditions:
        raise ConfigError(
            "A team plays in one condition, but this config lists a sweep or conditions. Take the team from "
            "`results.team(run)`, or leave them out with `configure(config, sweep={}, conditions={})`.",
            "sweep" if config.sweep else "conditions",
        )
    return config


def checked_genomes(values: ArrayLike, world: World) -> Array:
    """A read-only copy, so that what a team has worked out stays true of its genomes."""
    shape = (world.predators, world.genes)
    expected = f"Expected {shape[0]} genomes of {shape[1]} genes, one for each predator"
    try:
        given = np.asarray(values)
    except ValueError:
        raise ValueError(f"{expected}, not rows of unequal lengths.") from None
    if given.dtype.kind not in "iuf":
        kind = f"values of type {given.dtype.name}" if given.ndim else type(values).__name__
        raise TypeError(f"{expected}, as lists or an array of numbers, not {kind}.")
    if given.shape != shape and (given.size or world.predators):
        raise ValueError(f"{expected}, not an array of shape {given.shape}.")
    if not _are_genes(given, world):
        predator, gene = next(place for place in np.ndindex(shape) if not _are_genes(given[place], world))
        raise ValueError(
            f"Each gene must be {_allowed_genes(world)}, but genomes[{predator}][{gene}] is "
            f"{given[predator, gene]}."
        )
    genomes = given.astype(world.genome.dtype, order="C").reshape(shape)
    genomes.setflags(write=False)
    return genomes


def whole_number(value: object, what: str) -> int:
    if isinstance(value, bool) or not isinstance(value, Integral):
        raise TypeError(f"{what} must be a whole number, not {value!r}.")
    return int(value)


def _are_genes(values: ArrayLike, world: World) -> bool:
    with np.errstate(invalid="ignore", over="ignore"):
        genes = np.array(values, ndmin=2).astype(world.genome.dtype)
    # A cast to whole numbers drops fractions, and wraps round what doesn't fit.
    intact = np.isfinite(genes) if genes.dtype.kind == "f" else genes == values
    return bool(intact.all()) and world.genome.admits(genes)


def _allowed_genes(world: World) -> str:
    if world.gene_limit is not None:
        return f"a number from {-world.gene_limit:g} to {world.gene_limit:g}"
    patterns = bisect_left(range(2**62), True, key=lambda gene: not _are_genes(gene, world))
    return f"a whole number from 0 to {patterns - 1}"
