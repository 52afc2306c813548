"""An evolved team, and the questions that can be put to it."""

from collections.abc import Mapping, Sequence
from functools import reduce
from typing import TYPE_CHECKING, Any

from simulation.analysis import trials
from simulation.analysis.tables import Table
from simulation.analysis.team import Behaviour, observe
from simulation.arrays import Array
from simulation.assessment import Examiner, Scores
from simulation.config import Config, ConfigError
from simulation.episode import Episode

if TYPE_CHECKING:
    from simulation.worlds.base import Pursuit


class Team:
    """Genomes, [predators, genes], in the world of the run that they came from.

    Every answer rests on that run's fresh episodes. Predators are numbered from 1, as on pages and in plots.
    """

    def __init__(self, config: Config, genomes: Array, removed: tuple[int, ...] = ()) -> None:
        """`removed` has the index of each predator that was taken out of the config's team, in turn."""
        self.config = config
        self.genomes = genomes
        self.examiner = reduce(Examiner.without, removed, Examiner(config))
        self._removed = removed
        # Not `cached_property`: in Python 3.11 its lock would make one team wait for another's episodes.
        self._scores: Scores | None = None
        self._behaviour: Behaviour | None = None

    @property
    def scores(self) -> Scores:
        """The score of each fresh episode, and whether it had a hold or capture."""
        self._scores = self._scores or self.examiner.test(self.genomes)
        return self._scores

    def episode_number(self, which: int | str) -> int:
        """The number of the "typical" (closest to the mean), "best" or "worst" episode, or the number given."""
        if not isinstance(which, str):
            return which
        notable = self.scores.notable()
        if which not in notable:
            raise ValueError(f"An episode is a number or one of {', '.join(notable)}, not {which!r}.")
        return notable[which]

    def record(self, episode: int | str = "typical", *, detail: bool = False) -> Episode:
        """One fresh episode, frame by frame. `detail` adds what each robot senses and does."""
        return self.examiner.record(self.genomes, self.episode_number(episode), detail)

    def pursuit(self, episode: int) -> "Pursuit":
        """A fresh episode at its start, to be stepped with any robot steered from outside."""
        return self.examiner.pursuit(self.genomes, episode)

    @property
    def behaviour(self) -> Behaviour:
        """Roles, strategies, heat maps and subgroups, over the episodes that a result's measures come from."""
        self._behaviour = self._behaviour or observe(self.examiner.recordings(self.genomes))
        if self._behaviour is None:
            raise ValueError("A team without predators has no behaviour to measure.")
        return self._behaviour

    def without(self, predator: int) -> "Team":
        """The others alone, starting where they did."""
        index = self._index(predator)
        others = [member for member in range(len(self.genomes)) if member != index]
        return Team(self.config, self.genomes[others], (*self._removed, index))

    def with_clone(self, predator: int, of: int) -> "Team":
        """This team with one predator replaced by a clone of a team-mate."""
        genomes = self.genomes.copy()
        genomes[self._index(predator)] = genomes[self._index(of)]
        return Team(self.config, genomes, self._removed)

    def under(self, **settings: Any) -> "Team":
        """This team in a world with some settings changed, such as `prey_speed=1.5`."""
        config = self.config.changed({f"world.{name}": value for name, value in settings.items()})
        removed = () if "predators" in settings else self._removed
        if (config.world.predators - len(removed), config.world.genes) != self.genomes.shape:
            raise ConfigError(
                f"A team of {len(self.genomes)} genomes of {self.genomes.shape[1]} genes doesn't fit a world "
                f"that needs {config.world.predators - len(removed)} of {config.world.genes}."
            )
        return Team(config, self.genomes, removed)

    def ablate(self) -> Table:
        """The score with each predator removed, and with each replaced by a clone of each team-mate."""
        return trials.ablate(self)

    def probe(self, settings: Mapping[str, Sequence[Any]] | None = None) -> Table:
        """The score under each value of each setting, changed one at a time. The world suggests some."""
        return trials.probe(self, settings)

    def _index(self, predator: int) -> int:
        if not 1 <= predator <= len(self.genomes):
            raise ValueError(f"The team has predators 1 to {len(self.genomes)}, and no predator {predator}.")
        return predator - 1
