"""The Khepera world as the driver sees it."""

from collections.abc import Iterator, Mapping
from typing import Any, ClassVar, NamedTuple, Self

import numpy as np
from numpy.typing import ArrayLike

from simulation.core.arrays import Array
from simulation.core.episode import Episode
from simulation.core.streams import Stream
from simulation.lanes import LANES, is_compiled_for, lane_table
from simulation.lanes.recording import NO_RECORDING, empty_recording
from simulation.worlds.base import Batch, BatchScores, Pursuit, Spaces, World
from simulation.worlds.kernel_output import named_means, poses_of
from simulation.worlds.khepera import measures, tallies
from simulation.worlds.khepera.controllers import decide
from simulation.worlds.khepera.genome import WeightGenome
from simulation.worlds.khepera.kernel import play
from simulation.worlds.khepera.motion import reset, step
from simulation.worlds.khepera.network import MATE_SIDES, MAX_WEIGHT, PREY_GENES, SENSORS, KheperaController
from simulation.worlds.khepera.sensors import sense
from simulation.worlds.khepera.settings import KheperaSettings
from simulation.worlds.khepera.state import new_obstacles, physics_of, row_types
from simulation.worlds.per_predator import without_member


class Tables(NamedTuple):
    """The kernel's state, with an episode in each lane."""

    robots: Array
    obstacles: Array


class KheperaWorld(World, settings=KheperaSettings):
    shares_episodes: ClassVar[bool] = True

    def __init__(self, settings: KheperaSettings, stream: Stream) -> None:
        super().__init__(settings, stream)
        self.settings = settings
        self.network: KheperaController = settings.controller
        self.learns = settings.learning
        self.genome = WeightGenome(settings.mutation_rate, settings.mutation_step)
        self.physics = physics_of(settings)
        self.rows = row_types(self.network)
        self._identities = [*range(settings.predators), *range(-settings.prey, 0)]

    @property
    def is_compiled(self) -> bool:
        return is_compiled_for(play, self.physics)

    def new_tables(self) -> Tables:
        """With the prey's weights and the fixed obstacles in them."""
        robots = lane_table(self.rows.whole, self.settings.robots)
        robots["identity"] = np.array(self._identities)[:, None]
        robots["weights"][self.predators :, :PREY_GENES] = np.array(self.settings.prey_weights)[:, None]
        return Tables(robots, new_obstacles(self.settings))

    def play(self, batch: Batch) -> BatchScores:
        brains, prey = batch.genomes[batch.teams], self.settings.prey
        held, sums = self._play(
            self.new_tables(),
            batch.stream,
            brains,
            batch.first_episodes,
            batch.episodes,
            counting=batch.counting,
        )
        return BatchScores(
            scores=(held / prey).astype(np.float32),
            captured=held > 0,
            robot_steps=held.size * self.settings.cycles * self.settings.robots,
            learned=brains if self.learns and self.settings.inherit_learning else None,
            counted=named_means(tallies.NAMES, sums, tallies.divisors(self.predators, prey)),
        )

    def record(
        self, team: Array, stream: Stream, numbers: range, lifetime: int, detail: bool
    ) -> Iterator[Episode]:
        kept, tables = self.rows.detail if detail else self.rows.pose, self.new_tables()
        recording, rows = empty_recording(kept, self.settings.cycles + 1, self.settings.robots, len(numbers))
        brains = self._brains_before(team, stream, numbers, lifetime)
        for first in range(0, len(numbers), LANES):
            part = slice(first, first + LANES)
            held, _ = self._play(tables, stream, brains[part], np.array(numbers[part]), 1, recording)
            for lane in range(len(held)):
                yield self.episode_of(rows, tables.obstacles, lane, int(held[lane, 0]))

    def pursuit(self, team: Array, stream: Stream, number: int) -> Pursuit:
        return KheperaPursuit(self, team, stream, number)

    def spaces(self, robot: int) -> Spaces:
        inputs = self.network.senses if robot < self.predators else SENSORS
        return Spaces(inputs=inputs, input_range=(0, 1), action_size=2)

    def steer(self, forward: float, left: float) -> ArrayLike:
        return np.clip([forward - left, forward + left], -1, 1)

    def scripted(self) -> tuple[Self, Array]:
        world = type(self)(self.settings.model_copy(update={"learning": False}), self._stream)
        return world, np.tile(self.chaser_weights(), (self.predators, 1))

    def chaser_weights(self) -> Array:
        """A predator that drives forward, and turns toward any light until it is straight ahead."""
        leftward = np.sign(self.physics.record["sensor_sin"])
        ahead = np.maximum(self.physics.record["sensor_cos"], 0)
        # Balanced, so that a light straight ahead pulls neither way, however the sensors are set.
        pull = leftward * (1 - leftward * (leftward * ahead).sum() / max(ahead.sum(), 1e-6)) * MAX_WEIGHT / 2
        weights, inputs, light = (
            np.zeros(self.network.genes),
            self.network.inputs,
            np.arange(SENSORS, 2 * SENSORS),
        )
        weights[light], weights[inputs + light], weights[2 * inputs] = -pull, pull, 4
        return weights.round(3).astype(np.float32)

    def without(self, member: int) -> Self:
        world = type(self)(without_member(self.settings, member, "predator_speeds"), self._stream)
        world._identities = self._identities[:member] + self._identities[member + 1 :]
        return world

    def lesions(self, team: Array) -> dict[str, Array]:
        silent, forgetful = team.copy(), team.copy()
        self.network.layers(silent)[1][:] = 0
        self.network.layers(forgetful)[2][..., self.network.senses : -1] = 0
        found = {"signals silenced": silent} if self.network.signals else {}
        return found | ({"memory wiped": forgetful} if self.network.memory and self.network.hidden else {})

    def inspect(self, team: Array) -> dict[str, Any]:
        _, signals, hidden = self.network.layers(team.astype(float).round(2))
        return {
            "sensor_angles": list(self.settings.sensor_angles),
            "learning": self.learns,
            "controller": self.network.model_dump(),
            "mate_sides": MATE_SIDES,
            "signal_weights": signals.tolist(),
            "hidden_weights": hidden.tolist(),
        }

    def measure(self, episode: Episode) -> dict[str, tuple[float, float]]:
        return {
            "stability_index": (measures.stability_index(episode, self.settings), 1),
            "wall_share": measures.held_at_wall(episode, self.settings),
        }

    def episode_of(self, rows: Array, obstacles: Array, lane: int, held_cycles: int) -> Episode:
        """One lane of [frames, robots] rows."""
        settings, scene = self.settings, self.settings.scene()
        scattered = obstacles[len(obstacles) - settings.scattered_obstacles :]
        scene["discs"] += [[float(disc[name][lane]) for name in ("x", "y", "radius")] for disc in scattered]
        score = float(np.float32(held_cycles / settings.prey))
        held = f"Held for {round(score, 1):g} of {settings.cycles} cycles"
        per_prey = f", on average over {settings.prey} prey" if settings.prey > 1 else ""
        return Episode(
            kind=settings.kind,
            scene=scene,
            predators=self.predators,
            poses=poses_of(rows, lane),
            channels=self._channels(rows, lane),
            score=score,
            captured=held_cycles > 0,
            outcome=held + per_prey if held_cycles else "Never held",
        )

    def _channels(self, rows: Array, lane: int) -> dict[str, Array]:
        """Only those that this controller has."""
        channels = {"caught": rows["held"][..., lane] != 0, "signals": rows["signals"][..., lane].copy()}
        if "inputs" in (rows.dtype.names or ()):
            edges = [SENSORS, 2 * SENSORS, self.network.first_heard, self.network.senses]
            inputs = np.split(rows["inputs"][..., lane].copy(), edges, axis=-1)
            channels |= dict(zip(("infrared", "light", "mates", "heard", "hidden"), inputs, strict=True))
            channels |= {name: rows[name][..., lane].copy() for name in ("wheels", "weights")}
        return {name: values for name, values in channels.items() if values.size}

    def _play(
        self,
        tables: Tables,
        stream: Stream,
        brains: Array,
        first_episodes: Array,
        episodes: int,
        recording: Array = NO_RECORDING,
        counting: bool = False,
    ) -> tuple[Array, Array]:
        """The held cycles of each episode, and the sums of any tallies."""
        held = np.empty((len(brains), episodes), np.int32)
        sums = np.empty((tallies.TALLIES * counting, *held.shape), np.float32)
        play(*tables, self.physics, stream.key, brains, first_episodes, held, sums, recording)
        return held, sums

    def _brains_before(self, team: Array, stream: Stream, numbers: range, lifetime: int) -> Array:
        """The team's weights as each of the numbered episodes begins."""
        lives, ages = np.divmod(np.array(numbers), lifetime)
        births, life_of = np.unique(lives * lifetime, return_inverse=True)
        living, tables = np.repeat(team[None], len(births), axis=0), self.new_tables()
        brains = living[life_of]
        for age in range(1, ages.max() + 1):
            self._play(tables, stream, living, births + age - 1, 1)
            brains[ages == age] = living[life_of[ages == age]]
        return brains


class KheperaPursuit(Pursuit):
    """An action is the two wheels' speeds, each from -1 to 1."""

    def __init__(self, world: KheperaWorld, team: Array, stream: Stream, number: int) -> None:
        self._world, self._cycle = world, 0
        self._robots, self._obstacles = world.new_tables()
        self._robots["episode"] = number
        parts = np.split(team[..., None], [world.network.wheel_genes, world.network.genes], axis=1)
        for name, weights in zip(("weights", "unit_weights", "teacher"), parts, strict=True):
            self._robots[name][: len(team), : weights.shape[1]] = weights
        reset(self._robots, self._obstacles, world.physics, stream.key)
        sense(self._robots, self._obstacles, world.physics, 0)

    def step(self, actions: Mapping[int, ArrayLike]) -> float:
        robots, physics = self._robots, self._world.physics
        wheels = {robot: np.asarray(action, np.float32) for robot, action in actions.items()}
        for action in wheels.values():
            if action.shape != (2,) or not np.isfinite(action).all():
                raise ValueError(f"An action must be two wheel speeds from -1 to 1, not {action}.")
        decide(robots, physics)
        for robot, action in wheels.items():
            robots["wheels"][robot] = action.clip(-1, 1)[:, None]
        step(robots, self._obstacles, physics)
        self._cycle += 1
        sense(robots, self._obstacles, physics, self._cycle)
        return float(robots["held"][self._world.predators :, 0].mean())

    def observe(self) -> list[Array]:
        inputs = self._robots["inputs"][..., 0]
        return [inputs[robot, : self._world.spaces(robot).inputs].copy() for robot in range(len(inputs))]

    def frame(self, detail: bool = False) -> Episode:
        rows = self._robots[None][
            list((self._world.rows.detail if detail else self._world.rows.pose).names or ())
        ]
        return self._world.episode_of(rows, self._obstacles, 0, int(self._robots["held_cycles"][:, 0].sum()))

    @property
    def timed_out(self) -> bool:
        return self._cycle >= self._world.settings.cycles

    @property
    def done(self) -> bool:
        return self.timed_out
