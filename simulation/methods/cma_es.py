"""CMA-ES (Hansen and Ostermeier 2001) on a whole team's weights, through the `cmaes` package."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import ClassVar, Literal

import numpy as np
from threadpoolctl import ThreadpoolController

from simulation.core.arrays import Array
from simulation.core.settings import ConfigError, setting
from simulation.core.streams import Stream
from simulation.methods.base import Evaluation, Method, MethodSettings, State, Trial, trial_of_teams
from simulation.worlds.base import World, WorldSettings

# `cmaes` can save itself only as a pickle, so the state holds these private attributes of it.
_KEPT = ("_mean", "_sigma", "_C", "_p_sigma", "_pc")
# Its update builds two arrays of population × weights² float64s: this is 1 GB.
_MAX_UPDATE_ENTRIES = 64_000_000
_FEWEST_TEAMS = 4
# Beyond this many weights a whole covariance matrix takes longer to learn, and to decompose, than a run lasts.
# Only its diagonal is kept then (Ros and Hansen 2008).
_MOST_FOR_A_MATRIX = 800


class CmaEsSettings(MethodSettings):
    """An evolution strategy that learns which of a whole team's weights should vary together."""

    title: ClassVar[str] = "CMA-ES"
    fewest_predators: ClassVar[int] = 1
    portable: ClassVar[bool] = False
    mutates: ClassVar[bool] = False
    inherits_learning: ClassVar[bool] = False
    kind: Literal["cma_es"] = "cma_es"
    sigma: float = setting(
        4.0,
        "Initial spread",
        "The standard deviation of each weight at first.",
        main=True,
        between=(0.001, 100),
    )

    def build(self, world: World) -> Method:
        return CmaEs(self, world)

    def check(self, world: WorldSettings) -> None:
        super().check(world)
        if world.gene_limit is None:
            raise ConfigError(
                f"method.kind cannot be cma_es in the {world.kind} world: CMA-ES varies real numbers, and "
                "these genomes are bits. team_genome also evolves whole teams.",
                "method.kind",
            )
        weights = world.predators * world.genes
        most = _MAX_UPDATE_ENTRIES // weights ** (2 if weights <= _MOST_FOR_A_MATRIX else 1)
        if not _FEWEST_TEAMS <= self.population <= most:
            raise ConfigError(
                f"method.population must be from {_FEWEST_TEAMS} to {most:,} for cma_es on {weights} weights, "
                f"not {self.population:,}. It learns nothing from fewer teams, and memory allows no more.",
                "method.population",
            )


class CmaEs(Method):
    def __init__(self, settings: CmaEsSettings, world: World) -> None:
        self.settings = settings
        self.world = world
        self._separable = world.predators * world.genes > _MOST_FOR_A_MATRIX
        self._limit = world.gene_limit or 0

    def start(self, stream: Stream) -> State:
        zeros = np.zeros(self.world.predators * self.world.genes)
        covariance = np.ones(len(zeros)) if self._separable else np.eye(len(zeros))
        search = (zeros, np.array(self.settings.sigma), covariance, zeros, zeros)
        with _one_blas_thread():
            return self._sampled(dict(zip(_KEPT, search, strict=True)), stream)

    def ask(self, state: State, generation: int, stream: Stream) -> Trial:
        return trial_of_teams(self._as_genes(state["samples"]), self.world.predators)

    def tell(
        self, state: State, trial: Trial, evaluation: Evaluation, generation: int, stream: Stream
    ) -> State:
        from cmaes import CMA, SepCMA  # it imports SciPy, which other methods need not wait for

        strategy = SepCMA if self._separable else CMA
        search = strategy(
            state["_mean"], self.settings.sigma, population_size=self.settings.population, seed=0
        )
        vars(search).update({name: state[name].copy() for name in _KEPT}, _g=generation)
        with _one_blas_thread():
            search.tell(list(zip(state["samples"], self._costs(state, evaluation.fitness), strict=True)))
            updated = {name: np.asarray(getattr(search, name)) for name in _KEPT}
            return self._sampled(updated | {"_mean": self._in_range(updated["_mean"])}, stream)

    def _costs(self, state: State, fitness: Array) -> Array:
        """Each team's rank, plus a penalty for its weights that were out of range.

        Those play as if they were at the limit, so without a penalty nothing would stop the search from
        drifting out there. Ranks and deviations make it independent of the scales of fitness and of the search.
        """
        from scipy.stats import rankdata

        # Capped, so that the penalty also reins in a search that is wider than the range.
        variances = state["_C"] if self._separable else state["_C"].diagonal()
        deviations = np.minimum(state["_sigma"] * np.sqrt(abs(variances)), self._limit / 2)
        excess = (state["samples"] - self._in_range(state["samples"])) / deviations
        costs: Array = rankdata(-fitness) / len(fitness) + np.mean(excess**2, axis=1)
        return costs

    def _sampled(self, search: State, stream: Stream) -> State:
        """The state with its next teams. `CMA.ask` would multiply two whole matrices for each one."""
        variances, axes = (search["_C"], None) if self._separable else np.linalg.eigh(search["_C"])
        # RandomState's output is frozen for all NumPy versions, unlike Generator's.
        normal = np.random.RandomState(divmod(stream.key, 2**32)).randn(
            self.settings.population, len(variances)
        )
        steps = search["_sigma"] * (normal * np.sqrt(abs(variances)))
        samples = search["_mean"] + (steps if axes is None else steps @ axes.T)
        champion = self._as_genes(search["_mean"]).reshape(self.world.predators, -1)
        return search | {"samples": samples, "champion": champion}

    def _as_genes(self, point: Array) -> Array:
        return self._in_range(point).astype(np.float32)

    def _in_range(self, point: Array) -> Array:
        return point.clip(-self._limit, self._limit)


_blas_lock = threading.Lock()
_blas = cache(ThreadpoolController)


@contextmanager
def _one_blas_thread() -> Iterator[None]:
    """BLAS rounds differently on more threads. Its limit is the whole process's, hence the lock."""
    with _blas_lock, _blas().limit(limits=1, user_api="blas"):
        yield
