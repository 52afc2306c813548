"""What every world provides."""

from __future__ import annotations

import importlib
import importlib.util
from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, ClassVar, Literal, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from simulation.core.arrays import Array
from simulation.core.episode import Episode
from simulation.core.kinds import KindSettings
from simulation.core.measures import Measure
from simulation.core.settings import ConfigError, Settings
from simulation.core.streams import Stream
from simulation.worlds.genome import Genome
from simulation.worlds.tallies import Objective

_USUAL_EPISODE_WORK = 4000


class Unsupported(ConfigError):
    """The world leaves out what was asked of it."""


@cache
def _import_if_there(module: str) -> None:
    if importlib.util.find_spec(module):
        importlib.import_module(module)


def _is_folder(module: str) -> bool:
    return hasattr(importlib.import_module(module), "__path__")


@cache
def _default_of(settings: type[Settings]) -> Settings:
    return settings()


class WorldSettings(KindSettings):
    package: ClassVar[str] = "simulation.worlds"
    entry_point_group: ClassVar[str] = "predprey.worlds"
    # Values from this world's paper, for the settings that a config leaves out.
    method_defaults: ClassVar[Mapping[str, Any]] = {}
    # What `World.measure` can report.
    measures: ClassVar[tuple[Measure, ...]] = ()
    # Genes that are real numbers lie within this distance of 0. None where genes are bits.
    gene_limit: ClassVar[float | None] = None
    # What a point of score is.
    score_unit: ClassVar[str] = ""
    # Whether an episode without a capture can score above 0.
    misses_score: ClassVar[bool] = True
    # The settings of a config's [controller] and [objective] in this world.
    controller_type: ClassVar[type[Settings]] = Settings
    objective_type: ClassVar[type[Objective]] = Objective
    # The settings that a curriculum may move: numbers that change neither a genome nor how it is bred.
    gradual: ClassVar[tuple[str, ...]] = ()
    # The settings that lay out its arena, which a form keeps beside its preview. There, the scene's discs and
    # segments can be dragged, if tables among these have the columns x, y, radius and x1, y1, x2, y2.
    layout: ClassVar[tuple[str, ...]] = ()
    # The settings that only breeding reads, so that they cannot affect a finished team.
    breeding: ClassVar[tuple[str, ...]] = ()
    # Set by the world that names these settings. It goes with them to a study's other processes.
    played_by: ClassVar[type[World]]

    predators: int
    _controller: Settings | None = None  # unless it is the default

    @property
    def controller(self) -> Any:
        """The config's [controller]. It shapes genomes and kernels, so the world's settings carry it."""
        return self._controller or _default_of(self.controller_type)

    def with_controller(self, controller: Settings) -> Self:
        settings = self.model_copy()
        settings._controller = None if controller == _default_of(self.controller_type) else controller
        return settings

    @property
    @abstractmethod
    def genes(self) -> int:
        """The length of one predator's genome."""

    @abstractmethod
    def scene(self) -> dict[str, Any]:
        """What a drawing needs to know of the world; see `Episode`."""

    @property
    def episode_work(self) -> float:
        """Roughly what an episode costs, in robot-steps of the default Khepera world."""
        return _USUAL_EPISODE_WORK

    @property
    def prey_count(self) -> int:
        return 1

    @property
    def scattered_radii(self) -> list[float]:
        """Of the discs that each episode adds to the scene."""
        return []

    def probes(self) -> dict[str, list[Any]]:
        """Settings under which a finished team is worth testing, with values around the present ones.

        One without values is offered, but tested only on request.
        """
        return {}

    def other_arenas(self) -> dict[str, dict[str, Any]]:
        """Changes of settings that move a finished team elsewhere, by name. Each may need a kernel of its own."""
        return {}

    def world_type(self) -> type[World]:
        """The world that names these settings, or else their nearest parent.

        A module `world` beside a module `settings` is imported only now, as numba is slow to.
        """
        for settings in type(self).__mro__:
            package, _, module = settings.__module__.rpartition(".")
            if "played_by" not in vars(settings) and package and module == "settings":
                _import_if_there(f"{package}.world")
            if "played_by" in vars(settings):
                return self.played_by
        name = type(self).__name__
        raise ConfigError(f"No world plays {self.kind}. Define one as class Mine(World, settings={name}).")

    def import_code(self) -> None:
        self.world_type()

    def check_scorable(self) -> None:
        """Raise ConfigError if no team could score. New input is checked for this; a stored config is not."""

    def canonical(self) -> Self:
        """Settings with the same results, in which whatever can follow from other settings is left to."""
        return self

    @classmethod
    def modules(cls) -> list[str]:
        return [f"{package}.settings" for package in super().modules() if _is_folder(package)]


class Batch(NamedTuple):
    """Teams to play, each through one lifetime of consecutive episodes.

    An episode's number and the stream decide all its randomness, so a team's result never depends on which
    other teams are played with it.
    """

    genomes: Array  # [genomes, genes]
    teams: Array  # [teams, predators], rows of `genomes`
    first_episodes: Array  # [teams]: the number of each team's first episode
    episodes: int  # in a lifetime
    stream: Stream
    counting: bool = False  # asks for the tallies that only the kernel can count


class BatchScores(NamedTuple):
    scores: Array  # [teams, episodes]
    captured: Array  # [teams, episodes]
    robot_steps: int
    learned: Array | None = None  # [teams, predators, genes] at the end of life, where predators learn
    counted: Mapping[str, Array] = {}  # [teams, episodes] of each, if the batch asked for them

    @property
    def tallies(self) -> dict[str, Array]:
        """[teams, episodes] of each, by name."""
        return {
            "score": self.scores,
            "capture_rate": self.captured,
            "captured_score": self.scores * self.captured,
            **self.counted,
        }


class Spaces(NamedTuple):
    """What one robot senses and does. An action is `action_size` numbers from -1 to 1, or one of `choices`."""

    inputs: int
    input_range: tuple[float, float]
    action_size: int = 0
    choices: int = 0


class Pursuit(ABC):
    """One episode, a step at a time. Robots are numbered predators first."""

    @abstractmethod
    def step(self, actions: Mapping[int, ArrayLike]) -> float:
        """Advance one step and return what it added to the score.

        A robot that is given no action follows its own controller. A bad action raises ValueError.
        """

    def observe(self) -> list[Array]:
        """What each robot senses now, in float32. A world that has `spaces` has this too."""
        raise Unsupported("This world does not say what its robots sense.")

    @abstractmethod
    def frame(self, detail: bool = False) -> Episode:
        """The present state and the score so far, as an episode of one frame."""

    @property
    @abstractmethod
    def done(self) -> bool: ...

    @property
    @abstractmethod
    def timed_out(self) -> bool:
        """Whether it was the clock that ended the episode."""


class World(ABC):
    """It needs a `genome`, `play`, `record` and `pursuit`. See `offers` for the rest."""

    genome: Genome
    # Whether the teams of one generation all face the same episodes, or each has its own.
    shares_episodes: ClassVar[bool] = True
    # Whether a team changes as it lives, so that its episodes must be played in order.
    learns = False

    def __init_subclass__(cls, settings: type[WorldSettings] | None = None) -> None:
        """`class Mine(World, settings=MySettings)` names the settings that a world is built from."""
        if settings:
            settings.played_by = cls

    @classmethod
    def offers(cls, feature: Literal["spaces", "steer", "inspect", "scripted", "without"]) -> bool:
        """Whether it has this optional method. If not, calling that raises Unsupported."""
        return getattr(cls, feature) is not getattr(World, feature)

    def __init__(self, settings: WorldSettings, stream: Stream) -> None:
        """`stream` decides whatever is drawn once and kept for a whole run."""
        self._stream = stream
        self.kind = settings.kind
        self.predators = settings.predators
        self.genes = settings.genes
        self.gene_limit = settings.gene_limit
        self.episode_work = settings.episode_work
        self._warm = False

    def as_genomes(self, values: ArrayLike, count: int) -> Array:
        """`count` genomes as the kernels take them. Kernels check no bounds, so all input passes through here."""
        genomes = np.require(values, self.genome.dtype, ("C", "W", "A"))
        if genomes.shape != (count, self.genes):
            raise ValueError(
                f"Expected {count} genomes of {self.genes} genes, not an array of {genomes.shape}."
            )
        return genomes

    @property
    def is_compiled(self) -> bool:
        """Whether this process has the kernel ready. If not, the first episode may take some seconds."""
        return True

    def warm_up(self) -> None:
        """Compile the kernel, or load it from the cache, so that this is not counted as evolving."""
        if not self._warm:
            nobody = np.zeros((0, self.predators), np.intp)
            self.play(Batch(np.zeros((0, self.genes), self.genome.dtype), nobody, np.arange(0), 1, Stream()))
            self._warm = True

    @abstractmethod
    def play(self, batch: Batch) -> BatchScores:
        """Score the teams, on one thread and without the GIL."""

    @abstractmethod
    def record(
        self, team: Array, stream: Stream, numbers: range, lifetime: int, detail: bool
    ) -> Iterator[Episode]:
        """The numbered episodes, as `play` plays them when a new life starts at each multiple of `lifetime`."""

    @abstractmethod
    def pursuit(self, team: Array, stream: Stream, number: int) -> Pursuit:
        """The numbered episode at its start, with a newborn team."""

    def spaces(self, robot: int) -> Spaces:
        raise Unsupported(f"The {self.kind} world does not say what its robots sense and do.")

    def steer(self, forward: float, left: float) -> ArrayLike:
        """The action that comes closest to a joystick's two axes, each from -1 to 1."""
        raise Unsupported(f"The prey of the {self.kind} world cannot be steered.")

    def inspect(self, team: Array) -> dict[str, Any]:
        """What a page needs, besides an episode's channels, to show the inside of a robot."""
        raise Unsupported(f"The {self.kind} world does not show the inside of its robots.")

    def scripted(self) -> tuple[Self, Array]:
        """A world and team in which every predator simply heads for the prey."""
        raise Unsupported(f"The {self.kind} world has no scripted team.")

    def without(self, member: int) -> Self:
        """This world with one predator fewer, and the others starting as they did."""
        raise Unsupported(f"The {self.kind} world cannot take a predator out of a team.")

    def lesions(self, team: Array) -> dict[str, Array]:
        """The team with one of its faculties taken away, by what is done to it, such as "signals silenced"."""
        return {}

    def measure(self, episode: Episode) -> dict[str, tuple[float, float]]:
        """This world's own measures of an episode, each as (sum, weight) for a mean over episodes."""
        return {}

    def variants(self) -> dict[str, Self]:
        """Other versions of this world in which a final team is also scored, by their measures' prefix."""
        return {}


def build_world(settings: WorldSettings, stream: Stream) -> World:
    return settings.world_type()(settings, stream)
