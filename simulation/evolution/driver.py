"""Joins a world and a method into a run. Python, the command line and the workers all evolve through this."""

import hashlib
import math
import struct
import time
from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from simulation.config.model import Config
from simulation.core.arrays import Array
from simulation.evolution import history
from simulation.evolution.checkpoint import FINALISTS, Checkpoint
from simulation.evolution.curriculum import Standing, standing_after
from simulation.evolution.evaluation import BRIEF_TEST, Evaluator, run_stream
from simulation.evolution.history import History
from simulation.evolution.objective import fitness_of, total
from simulation.evolution.scoring import Scorer, Stopped
from simulation.methods.base import Evaluation, Trial
from simulation.worlds.base import Batch, BatchScores, World
from simulation.worlds.tallies import Objective


class RunResult(NamedTuple):
    generation: int  # how many are done
    score: float  # on fresh episodes, as are the capture rate and the measures
    capture_rate: float
    measures: dict[str, float]
    episodes: int  # played for evolution
    robot_steps: int
    seconds: float
    digest: str
    team: Array  # [predators, genes]
    notable: dict[str, int]  # the numbers of the typical, best and worst of the fresh episodes


class _Stage(NamedTuple):
    """The task as teams train on it in one stage of the curriculum."""

    number: int
    world: World
    objective: Objective | None  # unless it is simply the score
    selection: Objective | None  # unless the method selects by the objective itself
    counting: bool


class Evolution:
    """One run, from its start or from a checkpoint. Threads, pauses and checkpoints never change its result."""

    def __init__(self, config: Config, checkpoint: bytes | None = None, threads: int = 1) -> None:
        self.config = config
        self.generations = config.planned_generations
        self._stream = run_stream(config)
        self._scorer = Scorer(threads)
        self.evaluator = Evaluator(config, self._scorer)
        self._world = self.evaluator.world
        self._method = config.method.build(self._world)
        state = self._method.start(self._stream.child("start"))
        champion = self._world.as_genomes(state["champion"], self._world.predators)
        self._tallies = [measure.name for measure in config.objective.measures()]
        self._row_type = history.row_type(champion, self._tallies)
        start = Checkpoint(
            state, champions=champion[None][:0], standing=Standing() if config.curriculum.last_stage else None
        )
        self._staged: _Stage | None = None
        self._now = start if checkpoint is None else start.restored(checkpoint)

    @property
    def generation(self) -> int:
        """How many generations are done."""
        return self._now.generation

    @property
    def done(self) -> bool:
        return self._now.generation >= self.generations

    @property
    def episodes(self) -> int:
        return self._now.episodes

    @property
    def robot_steps(self) -> int:
        return self._now.robot_steps

    @property
    def seconds(self) -> float:
        return self._now.seconds

    @property
    def stage(self) -> int:
        """Of the curriculum, for the coming generation."""
        return self._now.standing.stage if self._now.standing else 0

    @property
    def is_compiled(self) -> bool:
        return self._world.is_compiled and self._stage().world.is_compiled

    @property
    def champion(self) -> Array:
        """The latest generation's champion, or some unevolved team before the first."""
        return self._now.state["champion"]

    def advance(self, seconds: float = math.inf, should_stop: Callable[[], bool] = lambda: False) -> History:
        """Evolve until the run is done or the time is up, and return the new generations.

        `should_stop` is asked before each generation and every 50 ms within one. A generation that it stops is
        dropped whole.
        """
        self._world.warm_up()
        rows, deadline = [], time.perf_counter() + seconds
        try:
            while not (self.done or should_stop()):
                rows.append(self._evolve(should_stop))
                if time.perf_counter() >= deadline:
                    break
        except Stopped:
            pass
        except Exception:
            if not rows:  # otherwise the caller gets the good generations, and the next call fails afresh
                raise
        return np.array(rows, self._row_type)

    def checkpoint(self) -> bytes:
        return self._now.to_bytes()

    def result(self) -> RunResult:
        """Choose the final team among the recent champions, and test it."""
        now = self._now
        if not now.generation:
            raise ValueError("A run has no result before its first generation.")
        team = self.evaluator.choose(now.champions)
        tested = self.evaluator.test(team)
        digest = hashlib.sha256(now.chain + team.tobytes() + tested.scores.tobytes()).hexdigest()
        return RunResult(
            generation=now.generation,
            score=tested.score,
            capture_rate=tested.capture_rate,
            measures=self.evaluator.measures(team, tested),
            episodes=now.episodes,
            robot_steps=now.robot_steps,
            seconds=now.seconds,
            digest=digest,
            team=team,
            notable=tested.notable(),
        )

    def _evolve(self, should_stop: Callable[[], bool]) -> tuple[Any, ...]:
        """One generation, as its row of history. Nothing changes until it is whole."""
        stage = self._stage()
        stage.world.warm_up()
        started, now = time.perf_counter(), self._now
        generation, stream = now.generation, self._stream
        trial = self._method.ask(now.state, generation, stream.child("ask", generation))
        played = self._play(trial, stage, generation, should_stop)
        totals, episodes = total(played.scores), played.scores.size
        if not math.isfinite(mean := totals.sum() / episodes):
            raise FloatingPointError(f"A team scored {mean} in generation {generation}.")
        scores = totals / self.config.episodes
        fitness = scores if stage.objective is None else self._fitness(stage.objective, played)
        selected_by = fitness if stage.selection is None else self._fitness(stage.selection, played)
        evaluation = Evaluation(selected_by, scores, played.learned)
        state = self._method.tell(now.state, trial, evaluation, generation, stream.child("tell", generation))
        champion = self._world.as_genomes(state["champion"], self._world.predators)

        fresh, fresh_tallies = (math.nan, math.nan), [math.nan] * len(self._tallies)
        if history.is_tested(generation):
            tested = self.evaluator.test(champion, BRIEF_TEST, should_stop)
            fresh, means = (tested.score, tested.capture_rate), tested.means
            fresh_tallies = [means[name] for name in self._tallies]
        training = (scores.max(), mean, np.count_nonzero(played.captured) / episodes)
        in_fitness = training[:2] if fitness is scores else (fitness.max(), total(fitness) / len(fitness))
        spent = (now.episodes + episodes, now.robot_steps + played.robot_steps)
        chain = hashlib.sha256(
            now.chain + struct.pack("<5d2q", *training, *fresh, *spent) + champion.tobytes()
        )
        standing = now.standing and standing_after(self.config.curriculum, now.standing, generation, played)
        seconds = now.seconds + time.perf_counter() - started
        champions = _with_newest(now.champions, champion)
        self._now = Checkpoint(state, champions, generation + 1, *spent, seconds, chain.digest(), standing)
        figures = (generation, *training, *spent, trial.punctuated, *fresh)
        return (*figures, stage.number, *in_fitness, *fresh_tallies, champion)

    def _stage(self) -> _Stage:
        if self._staged is None or self._staged.number != self.stage:
            settings, objective = self.config.curriculum.task_at(self.stage, self.config.task)
            world = self._world if settings == self.config.world else self.evaluator.world_of(settings)
            selection = self.config.method.selects_by(objective)
            self._staged = _Stage(
                self.stage,
                world,
                None if objective.is_score else objective,
                None if selection == objective else selection,
                self.config.counts_tallies(self.stage),
            )
        return self._staged

    def _fitness(self, objective: Objective, played: BatchScores) -> Array:
        return total(fitness_of(objective, played.tallies)) / self.config.episodes

    def _play(
        self, trial: Trial, stage: _Stage, generation: int, should_stop: Callable[[], bool]
    ) -> BatchScores:
        world, episodes = stage.world, self.config.episodes
        genomes = world.as_genomes(trial.genomes, len(trial.genomes))
        teams = np.ascontiguousarray(trial.teams, np.intp)
        fits = teams.ndim == 2 and len(teams) and teams.shape[1] == world.predators
        if not fits or (teams.size and teams.view(np.uintp).max() >= len(genomes)):
            raise ValueError(
                f"A trial's teams must be [teams, {world.predators}] numbers of its {len(genomes)} genomes."
            )
        first_episodes = np.arange(len(teams)) * (0 if world.shares_episodes else episodes)
        batch = Batch(
            genomes, teams, first_episodes, episodes, self._stream.child("play", generation), stage.counting
        )
        return self._scorer.play(world, batch, should_stop, learned=trial.inherit)


def _with_newest(champions: Array, champion: Array) -> Array:
    if len(champions) and champions[-1].tobytes() == champion.tobytes():
        return champions
    return np.concatenate([champions[1 - FINALISTS :], champion[None]])
