"""An evolved team, and the questions that can be put to it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from itertools import permutations
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from simulation.analysis.table import Table
from simulation.behaviour.totals import Behaviour, observe
from simulation.config.model import Config
from simulation.core.episode import Episode
from simulation.core.settings import ConfigError
from simulation.evolution.evaluation import EpisodeScores, Evaluator
from simulation.teams.checks import checked_config, checked_genomes, whole_number
from simulation.teams.probes import other_arenas, probed_config, suggested_values
from simulation.teams.variations import Variation, ablation_table, arena_table, probe_table

if TYPE_CHECKING:
    from simulation.worlds.base import Pursuit


class Team:
    """Genomes, [predators, genes], in the world of the run that they came from.

    Every answer rests on that run's fresh episodes. Predators are numbered from 1, as on pages and in plots.
    """

    def __init__(
        self, config: Config | str | Path, genomes: ArrayLike, removed: tuple[int, ...] = ()
    ) -> None:
        """`removed` has the index of each predator that was taken out of the config's team, in turn."""
        self.config = checked_config(config)
        self.evaluator = reduce(Evaluator.without, removed, Evaluator(self.config))
        self.genomes = checked_genomes(genomes, self.evaluator.world)
        self._removed = removed
        # Not `cached_property`: in Python 3.11 its lock would make one team wait for another's episodes.
        self._scores: EpisodeScores | None = None
        self._behaviour: Behaviour | None = None

    @property
    def scores(self) -> EpisodeScores:
        """Of each fresh episode: `scores`, `captured`, `fitness` and `tallies` by name. `means` averages them."""
        self._scores = self._scores or self.evaluator.test(self.genomes)
        return self._scores

    def episode_number(self, which: int | str) -> int:
        """The number of the "typical" (closest to the mean), "best" or "worst" episode by fitness, or the one given."""
        if not isinstance(which, str):
            return whole_number(which, "An episode's number")
        notable = self.scores.notable()
        if which not in notable:
            raise ValueError(f"An episode is a number or one of {', '.join(notable)}, not {which!r}.")
        return notable[which]

    def record(self, episode: int | str = "typical", *, detail: bool = False) -> Episode:
        """One fresh episode, frame by frame. `detail` adds what each robot senses and does."""
        return self.evaluator.record(self.genomes, self.episode_number(episode), detail)

    def pursuit(self, episode: int | str) -> "Pursuit":
        """A fresh episode at its start, to be stepped with any robot steered from outside."""
        return self.evaluator.pursuit(self.genomes, self.episode_number(episode))

    @property
    def behaviour(self) -> Behaviour:
        """Roles, strategies, heat maps and subgroups, over the episodes that a result's measures come from."""
        self._behaviour = self._behaviour or observe(self.evaluator.recordings(self.genomes))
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

    def without_signals(self) -> "Team":
        """This team with every signal kept at 0."""
        return self.with_lesion("signals silenced")

    def without_memory(self) -> "Team":
        """This team with hidden units that no longer read their last values."""
        return self.with_lesion("memory wiped")

    @property
    def lesions(self) -> list[str]:
        """What can be done to this team's controllers, such as "signals silenced"."""
        return list(self.evaluator.world.lesions(self.genomes))

    def with_lesion(self, name: str) -> "Team":
        """This team with one of its `lesions` in every predator."""
        lesions = self.evaluator.world.lesions(self.genomes)
        if name not in lesions:
            possible = f"It can have: {', '.join(lesions)}." if lesions else "It has no such faculty to lose."
            raise ValueError(f"This team's controller cannot have {name!r}. {possible}")
        return Team(self.config, lesions[name], self._removed)

    def under(self, **settings: Any) -> "Team":
        """This team in a world with some settings changed, such as `prey_speed=1.5`."""
        config = probed_config(self.config, settings)
        removed = () if "predators" in settings else self._removed
        if (config.world.predators - len(removed), config.world.genes) != self.genomes.shape:
            raise ConfigError(
                f"A team of {len(self.genomes)} genomes of {self.genomes.shape[1]} genes doesn't fit a world "
                f"that needs {config.world.predators - len(removed)} of {config.world.genes}."
            )
        return Team(config, self.genomes, removed)

    def ablate(self) -> Table:
        """How it does with each predator removed, each replaced by a clone of each team-mate, and each lesion."""
        return ablation_table(self.config.objective, self.scores, self._ablations())

    def probe(self, settings: Mapping[str, Sequence[Any]] | None = None) -> Table:
        """The score under each value of each setting, changed one at a time. The world suggests some."""
        probed = list(self._probes(self._suggested_probes() if settings is None else settings))
        return probe_table(
            self.config.objective,
            self.scores,
            (
                ({"setting": name, "value": getattr(team.config.world, name)}, team.scores)
                for name, team in probed
            ),
        )

    def probe_arenas(self) -> Table:
        """How it does in each of the world's other arenas. Each new kind takes some seconds to compile."""
        if not (arenas := other_arenas(self.config)):
            raise ConfigError(
                f"This {self.config.world.kind} world has no other arena for a team to move to."
            )
        moved = (({"arena": name}, self.under(**changes).scores) for name, changes in arenas.items())
        return arena_table(self.config.objective, self.scores, moved)

    def _ablations(self) -> Iterator[Variation]:
        """A clone of an identical team-mate would change nothing, so there is none."""
        numbers = range(1, len(self.genomes) + 1)
        if len(numbers) > 1 and self.evaluator.world.offers("without"):
            for predator in numbers:
                yield {"treatment": "removed", "predator": predator}, self.without(predator).scores
        for predator, mate in permutations(numbers, 2):
            if not np.array_equal(self.genomes[predator - 1], self.genomes[mate - 1]):
                change = {"treatment": "replaced", "predator": predator, "clone_of": mate}
                yield change, self.with_clone(predator, of=mate).scores
        for name in self.lesions:
            yield {"treatment": name}, self.with_lesion(name).scores

    def _probes(self, settings: Mapping[str, Sequence[Any]]) -> Iterator[tuple[str, "Team"]]:
        if not isinstance(settings, Mapping):
            raise TypeError(f'A probe takes a dict such as {{"prey_speed": [1, 1.5]}}, not {settings!r}.')
        for name, values in settings.items():
            if isinstance(values, str) or not isinstance(values, Iterable):
                raise ConfigError(f"A probe takes a list of values for {name}, such as [{values!r}].")
            teams = [self.under(**{name: value}) for value in values]
            if not teams:
                raise ConfigError(f"A probe needs at least one value for {name}.")
            yield from ((name, team) for team in teams)

    def _suggested_probes(self) -> dict[str, list[Any]]:
        world = self.config.world
        if not world.probes():
            raise ConfigError(
                f"The {world.kind} world suggests no probes. Name the settings and their values."
            )
        others = {
            name: [value for value in suggested_values(self.config, name) if value != getattr(world, name)]
            for name in world.probes()
        }
        return {name: values for name, values in others.items() if values}

    def _index(self, predator: int) -> int:
        if not 1 <= whole_number(predator, "A predator's number") <= len(self.genomes):
            raise ValueError(f"The team has predators 1 to {len(self.genomes)}, and no predator {predator}.")
        return predator - 1
