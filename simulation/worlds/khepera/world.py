"""The Khepera world as the driver sees it."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike

from simulation.core.arrays import Array
from simulation.core.episode import Episode
from simulation.core.streams import Stream
from simulation.lanes import LANES, lane_table
from simulation.lanes.recording import NO_RECORDING, empty_recording
from simulation.worlds.base import Batch, BatchScores, Pursuit, Spaces, World, poses_of
from simulation.worlds.khepera import measures
from simulation.worlds.khepera.controllers import decide
from simulation.worlds.khepera.genome import WeightGenome
from simulation.worlds.khepera.kernel import play
from simulation.worlds.khepera.motion import reset, step
from simulation.worlds.khepera.sensors import sense
from simulation.worlds.khepera.settings import (
    MAX_WEIGHT,
    PREDATOR_GENES,
    PREY_GENES,
    SENSORS,
    KheperaSettings,
)
from simulation.worlds.khepera.state import DETAIL, INPUTS, POSE, ROBOT, physics_of


class KheperaWorld(World, settings=KheperaSettings):
    shares_episodes: ClassVar[bool] = True

    def __init__(self, settings: KheperaSettings, stream: Stream) -> None:
        super().__init__(settings, stream)
        self.settings = settings
        self.learns = settings.learning
        self.genome = WeightGenome(settings.mutation_rate, settings.mutation_step)
        self.physics = physics_of(settings)
        self._identities = [*range(settings.predators), *range(-settings.prey, 0)]

    def new_robots(self) -> Array:
        """A table with the prey's weights in it."""
        robots = lane_table(ROBOT, self.settings.robots)
        robots["identity"] = np.array(self._identities)[:, None]
        robots["weights"][self.predators :, :PREY_GENES] = np.array(self.settings.prey_weights)[:, None]
        return robots

    def play(self, batch: Batch) -> BatchScores:
        brains = batch.genomes[batch.teams]
        held = self._play(self.new_robots(), batch.stream, brains, batch.first_episodes, batch.episodes)
        return BatchScores(
            scores=(held / self.settings.prey).astype(np.float32),
            captured=held > 0,
            robot_steps=held.size * self.settings.cycles * self.settings.robots,
            learned=brains if self.learns and self.settings.inherit_learning else None,
        )

    def record(
        self, team: Array, stream: Stream, numbers: range, lifetime: int, detail: bool
    ) -> Iterator[Episode]:
        kept, robots = DETAIL if detail else POSE, self.new_robots()
        recording = empty_recording(kept, self.settings.cycles + 1, len(robots))
        brains = self._brains_before(team, stream, numbers, lifetime)
        for first in range(0, len(numbers), LANES):
            batch = slice(first, first + LANES)
            held = self._play(robots, stream, brains[batch], np.array(numbers[batch]), 1, recording)
            for lane in range(len(held)):
                yield self.episode_of(recording.view(kept)[..., 0], lane, int(held[lane, 0]))

    def pursuit(self, team: Array, stream: Stream, number: int) -> Pursuit:
        return KheperaPursuit(self, team, stream, number)

    def spaces(self, robot: int) -> Spaces:
        inputs = INPUTS if robot < self.predators else SENSORS
        return Spaces(inputs=inputs, input_range=(0, 1), action_size=2)

    def steer(self, forward: float, left: float) -> ArrayLike:
        return np.clip([forward - left, forward + left], -1, 1)

    def scripted(self) -> tuple[Self, Array]:
        world = type(self)(self.settings.model_copy(update={"learning": False}), self._stream)
        return world, np.tile(self.chaser_weights(), (self.predators, 1))

    def chaser_weights(self) -> Array:
        """A predator that drives forward, and turns toward any light until it is straight ahead."""
        leftward = np.sign(self.physics["sensor_sin"])
        ahead = np.maximum(self.physics["sensor_cos"], 0)
        # Balanced, so that a light straight ahead pulls neither way, however the sensors are set.
        pull = leftward * (1 - leftward * (leftward * ahead).sum() / max(ahead.sum(), 1e-6)) * MAX_WEIGHT / 2
        blind = np.zeros(SENSORS)
        return np.concatenate([blind, -pull, blind, pull, [4]]).round(3).astype(np.float32)

    def without(self, member: int) -> Self:
        world = type(self)(self.settings.model_copy(update={"predators": self.predators - 1}), self._stream)
        world._identities = self._identities[:member] + self._identities[member + 1 :]
        return world

    def inspect(self, team: Array) -> dict[str, Any]:
        return {"sensor_angles": list(self.settings.sensor_angles), "learning": self.learns}

    def measure(self, episode: Episode) -> dict[str, tuple[float, float]]:
        return {
            "stability_index": (measures.stability_index(episode, self.settings), 1),
            "wall_share": measures.held_at_wall(episode, self.settings),
        }

    def episode_of(self, rows: Array, lane: int, held_cycles: int) -> Episode:
        """One lane of [frames, robots] rows."""
        settings = self.settings
        channels = {"caught": rows["held"][..., lane] != 0}
        if "inputs" in (rows.dtype.names or ()):
            inputs = rows["inputs"][..., lane].copy()
            channels |= {
                "wheels": rows["wheels"][..., lane].copy(),
                "infrared": inputs[..., :SENSORS],
                "light": inputs[..., SENSORS:],
                "weights": rows["weights"][..., lane].copy(),
            }
        score = float(np.float32(held_cycles / settings.prey))
        held = f"Held for {score:.0f} of {settings.cycles} cycles"
        per_prey = f", on average over {settings.prey} prey" if settings.prey > 1 else ""
        return Episode(
            kind=settings.kind,
            scene=settings.scene(),
            predators=self.predators,
            poses=poses_of(rows, lane),
            channels=channels,
            score=score,
            captured=held_cycles > 0,
            outcome=held + per_prey if held_cycles else "Never held",
        )

    def _play(
        self,
        robots: Array,
        stream: Stream,
        brains: Array,
        first_episodes: Array,
        episodes: int,
        recording: Array = NO_RECORDING,
    ) -> Array:
        held = np.empty((len(brains), episodes), np.int32)
        play(robots, self.physics, stream.key, brains, first_episodes, held, recording)
        return held

    def _brains_before(self, team: Array, stream: Stream, numbers: range, lifetime: int) -> Array:
        """The team's weights as each of the numbered episodes begins."""
        lives, ages = np.divmod(np.array(numbers), lifetime)
        births, life_of = np.unique(lives * lifetime, return_inverse=True)
        living, robots = np.repeat(team[None], len(births), axis=0), self.new_robots()
        brains = living[life_of]
        for age in range(1, ages.max() + 1):
            self._play(robots, stream, living, births + age - 1, 1)
            brains[ages == age] = living[life_of[ages == age]]
        return brains


class KheperaPursuit(Pursuit):
    """An action is the two wheels' speeds, each from -1 to 1."""

    def __init__(self, world: KheperaWorld, team: Array, stream: Stream, number: int) -> None:
        self._world, self._robots, self._cycle = world, world.new_robots(), 0
        self._robots["episode"] = number
        self._robots["weights"][: len(team)] = team[:, :PREDATOR_GENES, None]
        if world.learns:
            self._robots["teacher"][: len(team)] = team[:, PREDATOR_GENES:, None]
        reset(self._robots, world.physics, stream.key)
        sense(self._robots, world.physics, 0)

    def step(self, actions: Mapping[int, ArrayLike]) -> float:
        robots, physics = self._robots, self._world.physics
        wheels = {robot: np.asarray(action, np.float32) for robot, action in actions.items()}
        for action in wheels.values():
            if action.shape != (2,) or not np.isfinite(action).all():
                raise ValueError(f"An action must be two wheel speeds from -1 to 1, not {action}.")
        decide(robots, physics)
        for robot, action in wheels.items():
            robots["wheels"][robot] = action.clip(-1, 1)[:, None]
        step(robots, physics)
        self._cycle += 1
        sense(robots, physics, self._cycle)
        return float(robots["held"][self._world.predators :, 0].mean())

    def observe(self) -> list[Array]:
        inputs = self._robots["inputs"][..., 0]
        return [inputs[robot, : self._world.spaces(robot).inputs].copy() for robot in range(len(inputs))]

    def frame(self, detail: bool = False) -> Episode:
        rows = self._robots[None][list((DETAIL if detail else POSE).names or ())]
        return self._world.episode_of(rows, 0, int(self._robots["held_cycles"][:, 0].sum()))

    @property
    def timed_out(self) -> bool:
        return self._cycle >= self._world.settings.cycles

    @property
    def done(self) -> bool:
        return self.timed_out
