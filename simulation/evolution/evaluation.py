"""Tests teams on fresh episodes: ones that played no part in evolving or choosing them."""

import copy
import math
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple, Self

import numpy as np

from simulation.behaviour.totals import team_measures
from simulation.config.model import Config
from simulation.core.arrays import Array
from simulation.core.episode import Episode
from simulation.core.limits import MAX_GENES
from simulation.core.streams import Stream
from simulation.evolution.objective import fitness_of, total
from simulation.evolution.scoring import Scorer
from simulation.worlds.base import Batch, Pursuit, World, WorldSettings, build_world

# The fewest episodes behind any reported figure. Points of a curve and measures of behaviour use this many.
BRIEF_TEST = 100
# Kernels number episodes in int32.
MAX_EPISODE = 2**31 - 1
# Episodes on which each recent champion tries out to be the final team.
TRYOUT = 200


class EpisodeScores(NamedTuple):
    scores: Array  # [episodes]
    captured: Array
    lifetime: int = 1  # only lifetimes are independent, as a learning team changes within one
    tallies: Mapping[str, Array] = {}  # [episodes] of each, and of "fitness"

    @property
    def score(self) -> float:
        return float(self.scores.mean(dtype=float))

    @property
    def capture_rate(self) -> float:
        return float(self.captured.mean())

    @property
    def fitness(self) -> Array:
        """[episodes]. Under the default objective these are the scores."""
        return self.tallies.get("fitness", self.scores)

    @property
    def means(self) -> dict[str, float]:
        """Of the fitness and of each tally."""
        return {
            name: float(total(values.astype(float))) / len(values) for name, values in self.tallies.items()
        }

    def notable(self) -> dict[str, int]:
        """The numbers of the episode closest to the mean fitness, of the fittest and of the least fit."""
        fitness = self.fitness
        places = abs(fitness - float(fitness.mean(dtype=float))).argmin(), fitness.argmax(), fitness.argmin()
        return dict(zip(("typical", "best", "worst"), map(int, places), strict=True))


def run_stream(config: Config) -> Stream:
    """All of a run's randomness comes from this, so equal replications of two conditions are paired."""
    return Stream().child(config.seed, config.first_replication)


class Evaluator:
    """The fresh episodes of one run, numbered from 0. A learning team is born anew every `lifetime` of them."""

    def __init__(self, config: Config, scorer: Scorer | None = None) -> None:
        self.config = config
        self.world = self.world_of(config.world)
        self._scorer = scorer or Scorer()
        self._stream = run_stream(config).child("test")

    @property
    def lifetime(self) -> int:
        return self.config.episodes if self.world.learns else 1

    def test(
        self, team: Array, episodes: int | None = None, should_stop: Callable[[], bool] = lambda: False
    ) -> EpisodeScores:
        """The team's first episodes (by default `test_episodes` of them), rounded up to whole lifetimes."""
        lives = self._lives(episodes or self.config.test_episodes)
        picks = np.zeros(lives, np.intp)
        return self._play(self._checked(team)[None], picks, np.arange(lives), self._stream, should_stop)

    def record(self, team: Array, episode: int, detail: bool = False) -> Episode:
        """The episode that earns `test(team).scores[episode]`. With `detail`, also what went on in each robot."""
        number = self._numbered(episode)
        return next(
            self.world.record(
                self._checked(team), self._stream, range(number, number + 1), self.lifetime, detail
            )
        )

    def recordings(self, team: Array, episodes: int = BRIEF_TEST) -> Iterator[Episode]:
        """The team's first episodes, one at a time, rounded up to whole lifetimes."""
        numbers = range(self._lives(episodes) * self.lifetime)
        return self.world.record(self._checked(team), self._stream, numbers, self.lifetime, False)

    def pursuit(self, team: Array, episode: int) -> Pursuit:
        return self.world.pursuit(self._checked(team), self._stream, self._numbered(episode))

    def baseline(self, kind: Literal["random", "scripted"]) -> EpisodeScores:
        """The same episodes with a new random team in each life, or with predators that head for the prey."""
        if kind == "scripted":
            world, team = self.world.scripted()
            return self.in_world(world).test(team)
        lives, world = self._lives(self.config.test_episodes), self.world
        # Teams of the largest networks come round again after some thousands of lives, or they would fill memory.
        count = min(lives, MAX_GENES // max(world.predators * world.genes, 1))
        genomes = world.genome.random(
            self._stream.child("random teams"), count * world.predators, world.genes
        )
        teams = genomes.reshape(count, world.predators, world.genes)
        return self._play(teams, np.arange(lives) % count, np.arange(lives), self._stream)

    def without(self, member: int) -> Self:
        """The same episodes with one predator fewer. Pass it teams without that member."""
        return self.in_world(self.world.without(member))

    def world_of(self, settings: WorldSettings) -> World:
        """With whatever this run draws once and keeps."""
        return build_world(settings, run_stream(self.config).child("world"))

    def in_world(self, world: World) -> Self:
        evaluator = copy.copy(self)
        evaluator.world = world
        return evaluator

    def choose(self, teams: Array) -> Array:
        """The fittest team on episodes kept for this purpose, the latest if they tie."""
        lives = self._lives(TRYOUT)
        stream = run_stream(self.config).child("choose")
        picks, life_numbers = np.divmod(np.arange(len(teams) * lives), lives)
        tried = self._play(teams, picks, life_numbers, stream)
        totals = total(tried.tallies["fitness"].reshape(len(teams), -1))
        return teams[len(teams) - 1 - totals[::-1].argmax()]

    def measures(self, team: Array, tested: EpisodeScores) -> dict[str, float]:
        """All that a result reports besides the score: tallies, behaviour, and figures to compare with."""
        sums: defaultdict[str, Array] = defaultdict(lambda: np.zeros(2))

        def measured() -> Iterator[Episode]:
            for episode in self.recordings(team):
                for name, value_and_weight in self.world.measure(episode).items():
                    sums[name] += value_and_weight
                yield episode

        found = team_measures(measured())
        found |= {name: float(value / weight) for name, (value, weight) in sums.items() if weight}
        found |= {name: mean for name, mean in tested.means.items() if name not in ("score", "capture_rate")}
        for prefix, world in self.world.variants().items():
            other = self.in_world(world).test(team)
            found |= {f"{prefix}_score": other.score, f"{prefix}_capture_rate": other.capture_rate}
        for baseline in ("random", "scripted") if self.world.offers("scripted") else ("random",):
            found |= {f"{baseline}_{name}": mean for name, mean in self.baseline(baseline).means.items()}
        return found

    def _lives(self, episodes: int) -> int:
        return math.ceil(episodes / self.lifetime)

    def _play(
        self,
        teams: Array,
        picks: Array,
        life_numbers: Array,
        stream: Stream,
        should_stop: Callable[[], bool] = lambda: False,
    ) -> EpisodeScores:
        """Each numbered life, lived by the team that is picked for it."""
        count, predators, genes = teams.shape
        members = np.arange(count * predators).reshape(count, predators)
        batch = Batch(
            teams.reshape(-1, genes),
            members[picks],
            life_numbers * self.lifetime,
            self.lifetime,
            stream,
            counting=True,
        )
        played = self._scorer.play(self.world, batch, should_stop)
        tallies = {name: values.ravel() for name, values in played.tallies.items()}
        tallies["fitness"] = fitness_of(self.config.objective, tallies)
        return EpisodeScores(tallies["score"], tallies["capture_rate"], self.lifetime, tallies)

    def _checked(self, team: Array) -> Array:
        return self.world.as_genomes(team, self.world.predators)

    @staticmethod
    def _numbered(episode: int) -> int:
        if not 0 <= episode <= MAX_EPISODE:
            raise ValueError(f"An episode's number must be from 0 to {MAX_EPISODE:,}, not {episode:,}.")
        return episode
