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
from simulation.evolution.evaluation import BRIEF_TEST, Evaluator, run_stream
from simulation.evolution.history import History
from simulation.evolution.scoring import Scorer, Stopped
from simulation.methods.base import Evaluation, Trial
from simulation.worlds.base import Batch, BatchScores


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
        self._row_type = history.row_type(champion)
        start = Checkpoint(state, champions=champion[None][:0])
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
            measures=self.evaluator.measures(team),
            episodes=now.episodes,
            robot_steps=now.robot_steps,
            seconds=now.seconds,
            digest=digest,
            team=team,
            notable=tested.notable(),
        )

    def _evolve(self, should_stop: Callable[[], bool]) -> tuple[Any, ...]:
        """One generation, as its row of history. Nothing changes until it is whole."""
        started, now = time.perf_counter(), self._now
        generation, stream = now.generation, self._stream
        trial = self._method.ask(now.state, generation, stream.child("ask", generation))
        played = self._play(trial, generation, should_stop)
        # Sums of float32 scores are exact in float64, so no order of adding changes them.
        totals = played.scores.sum(axis=1, dtype=float)
        episodes = played.scores.size
        if not math.isfinite(mean := totals.sum() / episodes):
            raise FloatingPointError(f"A team scored {mean} in generation {generation}.")
        evaluation = Evaluation(totals / self.config.episodes, played.learned)
        if trial.wins:
            won = played.scores.sum(axis=1, dtype=float, where=played.captured)
            evaluation = evaluation._replace(wins=won / self.config.episodes)
        state = self._method.tell(now.state, trial, evaluation, generation, stream.child("tell", generation))
        champion = self._world.as_genomes(state["champion"], self._world.predators)

        fresh = (math.nan, math.nan)
        if history.is_tested(generation):
            tested = self.evaluator.test(champion, BRIEF_TEST, should_stop)
            fresh = (tested.score, tested.capture_rate)
        training = (evaluation.scores.max(), mean, np.count_nonzero(played.captured) / episodes)
        spent = (now.episodes + episodes, now.robot_steps + played.robot_steps)
        chain = hashlib.sha256(
            now.chain + struct.pack("<5d2q", *training, *fresh, *spent) + champion.tobytes()
        )
        seconds = now.seconds + time.perf_counter() - started
        champions = _with_newest(now.champions, champion)
        self._now = Checkpoint(state, champions, generation + 1, *spent, seconds, chain.digest())
        return (generation, *training, *spent, trial.punctuated, *fresh, champion)

    def _play(self, trial: Trial, generation: int, should_stop: Callable[[], bool]) -> BatchScores:
        world, episodes = self._world, self.config.episodes
        genomes = world.as_genomes(trial.genomes, len(trial.genomes))
        teams = np.ascontiguousarray(trial.teams, np.intp)
        fits = teams.ndim == 2 and len(teams) and teams.shape[1] == world.predators
        if not fits or (teams.size and teams.view(np.uintp).max() >= len(genomes)):
            raise ValueError(
                f"A trial's teams must be [teams, {world.predators}] numbers of its {len(genomes)} genomes."
            )
        first_episodes = np.arange(len(teams)) * (0 if world.shares_episodes else episodes)
        batch = Batch(genomes, teams, first_episodes, episodes, self._stream.child("play", generation))
        return self._scorer.play(world, batch, should_stop, learned=trial.inherit)


def _with_newest(champions: Array, champion: Array) -> Array:
    if len(champions) and champions[-1].tobytes() == champion.tobytes():
        return champions
    return np.concatenate([champions[1 - FINALISTS :], champion[None]])
