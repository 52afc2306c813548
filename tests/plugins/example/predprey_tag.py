"""A plug-in in one file: a method, and the least that a world can be."""

from typing import ClassVar, Literal

import numpy as np

from simulation.core.episode import Episode
from simulation.core.settings import setting
from simulation.methods.base import Method, MethodSettings, Trial
from simulation.worlds.base import BatchScores, Pursuit, World, WorldSettings
from simulation.worlds.khepera.genome import WeightGenome
from simulation.worlds.khepera.network import MAX_WEIGHT

SIDE, RADIUS, PREY_STRIDE, PREDATOR_STRIDE = 400.0, 12.0, 5.0, 12.0


class ClimbSettings(MethodSettings):
    """Keeps one team, until one of its mutants does better."""

    title: ClassVar[str] = "Hill climbing"
    kind: Literal["climb"] = "climb"
    broods: int = setting(1, "Broods", "Populations of mutants in each generation.", between=(1, 10))

    def teams_until(self, generation, predators):
        return generation * self.broods * self.population

    def build(self, world):
        return Climb(self.broods * self.population, world)


class Climb(Method):
    def __init__(self, teams, world):
        self.teams, self.world = teams, world

    def start(self, stream):
        return {"champion": self.world.genome.random(stream, self.world.predators, self.world.genes)}

    def ask(self, state, generation, stream):
        genomes = np.tile(state["champion"], (self.teams, 1))
        self.world.genome.mutate(stream, genomes[self.world.predators :])  # the first team stays as it is
        return Trial(genomes, teams=np.arange(len(genomes)).reshape(self.teams, -1))

    def tell(self, state, trial, evaluation, generation, stream):
        return {"champion": trial.best(evaluation)}


class TagSettings(WorldSettings):
    """The prey walks straight to a wall. A predator's two genes say how fast it goes towards it, and round it."""

    title: ClassVar[str] = "Tag"
    score_unit: ClassVar[str] = "steps"
    gene_limit: ClassVar[float] = MAX_WEIGHT
    kind: Literal["tag"] = "tag"
    predators: int = setting(2, "Predators", "How many chase the prey.", main=True, between=(1, 8))
    steps: int = setting(30, "Steps", "The length of an episode.", main=True, between=(1, 500))

    @property
    def genes(self):
        return 2

    def scene(self):
        distances = {"size": SIDE, "radius": RADIUS, "contact": 2 * RADIUS, "reach": 6 * RADIUS}
        return distances | {"unit": "mm", "seconds_per_frame": 0.1, "walls": True}


class Tag(World, settings=TagSettings):
    genome = WeightGenome(mutation_rate=0.5, mutation_step=MAX_WEIGHT / 4)

    def __init__(self, settings, stream):
        super().__init__(settings, stream)
        self.settings = settings

    def play(self, batch):
        numbers = batch.first_episodes[:, None] + np.arange(batch.episodes)
        teams = batch.genomes[batch.teams].repeat(batch.episodes, axis=0)
        chase = Chase(self.settings, teams, batch.stream, numbers.ravel())
        while not chase.done:
            chase.step({})
        scores = chase.scores.reshape(numbers.shape)
        return BatchScores(scores, scores > 0, scores.size * self.settings.steps * (self.predators + 1))

    def record(self, team, stream, numbers, lifetime, detail):
        for number in numbers:
            chase = self.pursuit(team, stream, number)
            frames = [chase.frame()]
            while not chase.done:
                chase.step({})
                frames.append(chase.frame())
            yield Episode.joined(frames)

    def pursuit(self, team, stream, number):
        return Chase(self.settings, team[None], stream, [number])


class Chase(Pursuit):
    """Any number of episodes side by side. As a pursuit, it is the first of them."""

    def __init__(self, settings, teams, stream, numbers):
        self.settings, self.steps = settings, 0
        shape = (settings.predators + 1, 2)
        self.places = SIDE * np.reshape([stream.child(n).uniform(shape) for n in numbers], (-1, *shape))
        self.moves = np.ones_like(self.places) * PREY_STRIDE
        self.towards, self.around = np.split(teams * (PREDATOR_STRIDE / MAX_WEIGHT), 2, axis=-1)
        self.touched = np.zeros(len(teams), bool)
        self.scores = np.zeros(len(teams), np.float32)

    def step(self, actions):
        if actions:
            raise ValueError("The robots of tag take no actions.")
        offsets = self.places[:, -1:] - self.places[:, :-1]
        distances = np.sqrt((offsets * offsets).sum(axis=-1, keepdims=True))
        ahead = offsets / np.maximum(distances, 1)
        self.moves[:, :-1] = self.towards * ahead + self.around * ahead[..., ::-1] * [-1, 1]
        self.places = (self.places + self.moves).clip(RADIUS, SIDE - RADIUS)
        self.touched = (distances < 2 * RADIUS).any(axis=(1, 2))
        self.scores += self.touched
        self.steps += 1
        return float(self.touched[:1].sum())

    def frame(self, detail=False):
        heading = np.arctan2(self.moves[0, :, 1], self.moves[0, :, 0])
        poses = np.column_stack([self.places[0], np.cos(heading), np.sin(heading)])
        score = float(self.scores[0])
        return Episode(
            kind=self.settings.kind,
            scene=self.settings.scene(),
            predators=self.settings.predators,
            poses=poses[None].astype(np.float32),
            channels={"caught": np.array([[False] * self.settings.predators + [self.touched[0]]])},
            score=score,
            captured=score > 0,
            outcome=f"Touched for {score:.0f} steps",
        )

    @property
    def done(self):
        return self.steps >= self.settings.steps

    @property
    def timed_out(self):
        return self.done
