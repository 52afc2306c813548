"""The hexapod world as the driver sees it."""

import operator
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from simulation.core.arrays import Array
from simulation.core.episode import Episode
from simulation.core.streams import Stream
from simulation.lanes import LANES, is_compiled_for, lane_table
from simulation.lanes.recording import NO_RECORDING, empty_recording
from simulation.worlds.base import Batch, BatchScores, Pursuit, Spaces, World
from simulation.worlds.hexapod import tallies
from simulation.worlds.hexapod.controllers import PLACE_SHIFT, decide, write_programs
from simulation.worlds.hexapod.genome import CyclicGenome
from simulation.worlds.hexapod.kernel import play
from simulation.worlds.hexapod.motion import draw_homes, reset, step
from simulation.worlds.hexapod.settings import GAITS, HexapodSettings
from simulation.worlds.hexapod.state import ROBOT, SEEN, physics_of
from simulation.worlds.kernel_output import named_means, poses_of
from simulation.worlds.per_predator import without_member

_PREY_IDENTITY = -1


class HexapodWorld(World, settings=HexapodSettings):
    shares_episodes: ClassVar[bool] = False

    def __init__(
        self,
        settings: HexapodSettings,
        stream: Stream,
        members: list[int] | None = None,
        scripted: bool = False,
    ) -> None:
        """`members` are the predators' identities, on which their starting poses depend."""
        super().__init__(settings, stream)
        self.settings = settings
        self.genome = CyclicGenome(settings.bit_flip_rate)
        self.physics = physics_of(settings, scripted)
        self._members = list(range(settings.predators)) if members is None else members
        self._at_home: Array | None = None

    @property
    def is_compiled(self) -> bool:
        return is_compiled_for(play, self.physics)

    def new_robots(self) -> Array:
        """A table with the run's kept starting poses in it."""
        robots = lane_table(ROBOT, self.predators + 1)
        if self._at_home is None:
            robots["identity"] = np.array([*self._members, _PREY_IDENTITY])[:, None]
            draw_homes(robots, self.physics, self._stream.key)
            self._at_home = robots.view(np.uint8).copy()
        robots.view(np.uint8)[:] = self._at_home
        return robots

    def play(self, batch: Batch) -> BatchScores:
        teams, episodes = batch.teams, batch.first_episodes
        if batch.episodes > 1:
            teams = teams.repeat(batch.episodes, axis=0)
            episodes = (episodes[:, None] + np.arange(batch.episodes)).ravel()
        scores, captured, sums, robot_steps = self._play(
            batch.genomes, teams, episodes, batch.stream, counting=batch.counting
        )
        shape = (len(batch.teams), batch.episodes)
        counted = (
            named_means(tallies.NAMES, sums.reshape(-1, *shape), tallies.divisors(self.predators))
            if batch.counting
            else {}
        )
        return BatchScores(scores.reshape(shape), captured.reshape(shape), robot_steps, counted=counted)

    def record(
        self, team: Array, stream: Stream, numbers: range, lifetime: int, detail: bool
    ) -> Iterator[Episode]:
        recording, rows = empty_recording(SEEN, self.settings.steps + 1, self.predators + 1, len(numbers))
        for first in range(0, len(numbers), LANES):
            episodes = np.array(numbers[first : first + LANES])
            teams = np.tile(np.arange(self.predators), (len(episodes), 1))
            self._play(team, teams, episodes, stream, recording)
            for lane in range(len(episodes)):
                last = int(np.argmax(rows["score"][:, -1, lane] > 0))
                yield self.episode_of(rows[: last + 1], lane)

    def pursuit(self, team: Array, stream: Stream, number: int) -> Pursuit:
        return HexapodPursuit(self, team, stream, number)

    def spaces(self, robot: int) -> Spaces:
        return Spaces(inputs=HexapodPursuit.INPUTS, input_range=(-1, 1), choices=GAITS)

    def steer(self, forward: float, left: float) -> ArrayLike:
        if forward <= 0 and not left:
            return 0
        turns = np.array(self.settings.gaits)[:, 0]
        return 1 + int(abs(turns - left * abs(turns).max()).argmin())

    def scripted(self) -> tuple[Self, Array]:
        world = type(self)(self.settings, self._stream, self._members, scripted=True)
        return world, np.zeros((self.predators, self.genes), self.genome.dtype)

    def without(self, member: int) -> Self:
        settings = without_member(self.settings, member, "predator_gaits")
        return type(self)(settings, self._stream, self._members[:member] + self._members[member + 1 :])

    def inspect(self, team: Array) -> dict[str, Any]:
        genes = np.stack(np.divmod(team, GAITS), axis=-1)
        return {
            "cycles": genes.reshape(len(team), 2, -1, 2).tolist(),
            "gaits": [[[0, 0], *gaits] for gaits in self.settings.gait_tables],
        }

    def variants(self) -> dict[str, Self]:
        return {"new_start": type(self)(self.settings.model_copy(update={"starts": "fresh"}), self._stream)}

    def episode_of(self, rows: Array, lane: int) -> Episode:
        """One lane of [frames, robots] rows."""
        prey = rows[-1, -1]
        steps, score, captured = (
            int(prey["steps"][lane]),
            float(prey["score"][lane]),
            bool(prey["caught"][lane]),
        )
        ending = "Captured" if captured else "Escaped" if prey["out"][lane] else "Still free"
        channels = {name: rows[name][..., lane] != 0 for name in ("caught", "alert", "out")}
        return Episode(
            kind=self.settings.kind,
            scene=self.settings.scene(),
            predators=self.predators,
            poses=poses_of(rows, lane),
            channels=channels
            | {"gait": rows["gait"][..., lane].copy(), "gene": rows["instruction"][..., lane] >> PLACE_SHIFT},
            score=score or steps,
            captured=captured,
            outcome=f"{ending} after {steps} step{'s' * (steps != 1)}",
        )

    def programs_of(self, genomes: Array) -> Array:
        programs = np.empty(genomes.shape, np.int32)
        write_programs(genomes, programs)
        return programs

    def _play(
        self,
        genomes: Array,
        teams: Array,
        episodes: Array,
        stream: Stream,
        recording: Array = NO_RECORDING,
        counting: bool = False,
    ) -> tuple[Array, Array, Array, int]:
        sums = np.empty((tallies.TALLIES * counting, len(teams)), np.float32)
        scores, captured = np.empty(len(teams), np.float32), np.empty(len(teams), bool)
        robots, programs = self.new_robots(), self.programs_of(genomes)
        robot_steps = play(
            robots, self.physics, stream.key, programs, teams, episodes, scores, captured, sums, recording
        )
        return scores, captured, sums, robot_steps


class HexapodPursuit(Pursuit):
    """An action is a gait, from 0 to 31.

    A robot observes its place in the field (-1 to 1 on each axis), its heading, whether its nearest opponent
    is in sight and, if so, how far ahead and to the left that is, as shares of the sight distance.
    """

    INPUTS = 7

    def __init__(self, world: HexapodWorld, team: Array, stream: Stream, number: int) -> None:
        self._world, self._robots = world, world.new_robots()
        self._robots["episode"] = number
        self._robots["program"][:-1, : world.genes] = world.programs_of(team)[..., None]
        reset(self._robots, world.physics, stream.key)

    def step(self, actions: Mapping[int, ArrayLike]) -> float:
        gaits = {robot: np.asarray(action) for robot, action in actions.items()}
        for gait in gaits.values():
            if gait.shape or gait.dtype.kind not in "iu" or not 0 <= operator.index(gait) < GAITS:
                raise ValueError(f"An action must be a gait from 0 to {GAITS - 1}, not {gait}.")
        decide(self._robots, self._world.physics)
        for robot, gait in gaits.items():
            self._robots["gait"][robot] = gait
        step(self._robots, self._world.physics)
        return self._prey("score") - self._prey("steps") + 1 if self.done else 1.0

    def observe(self) -> list[Array]:
        settings, poses = self._world.settings, poses_of(self._robots, 0)
        prey, hunters = len(poses) - 1, np.flatnonzero(self._robots["out"][:-1, 0] == 0)
        observations = []
        for robot, (x, y, cos, sin) in enumerate(poses):
            to_opponents = poses[hunters if robot == prey else [prey], :2] - (x, y)
            in_sight = [to for to in to_opponents if np.hypot(*to) <= settings.sight]
            to_x, to_y = min(in_sight, key=np.linalg.norm, default=np.zeros(2)) / max(settings.sight, 1e-9)
            place = 2 * np.array([x, y]) / settings.field - 1
            seen = [bool(in_sight), to_x * cos + to_y * sin, to_y * cos - to_x * sin]
            observations.append(np.array([*place, cos, sin, *seen], np.float32).clip(-1, 1))
        return observations

    def frame(self, detail: bool = False) -> Episode:
        return self._world.episode_of(self._robots[None], 0)

    @property
    def done(self) -> bool:
        return self._prey("score") > 0

    @property
    def timed_out(self) -> bool:
        return self.done and not (self._prey("caught") or self._prey("out"))

    def _prey(self, field: str) -> float:
        return float(self._robots[field][-1, 0])
