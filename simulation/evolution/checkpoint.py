"""All that a run needs in order to go on, as plain arrays."""

from dataclasses import dataclass

import numpy as np

from simulation.config.model import Config
from simulation.core.arrays import Array, pack, unpack
from simulation.core.streams import Stream
from simulation.evolution.curriculum import Standing
from simulation.methods.base import State
from simulation.worlds.base import build_world

FORMAT = 1
# The final team is the best of this many recent champions, as the last one may just have been lucky.
FINALISTS = 10
_METHOD_PREFIX = "method."


class CheckpointError(ValueError):
    """The bytes are not a checkpoint of this run."""


@dataclass
class Checkpoint:
    state: State  # the method's
    champions: Array  # the last few distinct ones, oldest first
    generation: int = 0  # how many are done
    episodes: int = 0
    robot_steps: int = 0
    seconds: float = 0.0
    chain: bytes = bytes(32)  # a hash of the history so far
    standing: Standing | None = None  # in the curriculum, if there is one

    def to_bytes(self) -> bytes:
        return pack(self._arrays())

    def restored(self, data: bytes) -> "Checkpoint":
        """The saved checkpoint of the run that starts with this one. Kernels trust its shapes, so check them."""
        try:
            saved = unpack(data)
        except ValueError as error:
            raise CheckpointError(f"The checkpoint cannot be read: {error}.") from None
        if not np.array_equal(saved.get("format", 0), FORMAT):
            raise CheckpointError(
                f"The checkpoint is not in format {FORMAT}, the one that this version reads."
            )
        for name, expected in self._arrays().items():
            if name not in saved or not _fits(saved[name], expected, any_length=name == "champions"):
                raise CheckpointError(
                    f"The checkpoint does not belong to this config: its {name} does not fit."
                )
        generation, episodes, robot_steps = saved["counts"].tolist()
        if (
            min(generation, episodes, robot_steps) < 0
            or not min(generation, 1) <= len(saved["champions"]) <= FINALISTS
        ):
            raise CheckpointError("The checkpoint is damaged: its counts are impossible.")
        state = {name: saved[_METHOD_PREFIX + name] for name in self.state}
        seconds, chain = float(saved["seconds"]), saved["chain"].tobytes()
        standing = self.standing and Standing(*saved["standing"].tolist())
        if standing and not 0 <= standing.stage <= standing.since <= generation:
            raise CheckpointError("The checkpoint is damaged: its stage is impossible.")
        return Checkpoint(
            state, saved["champions"], generation, episodes, robot_steps, seconds, chain, standing
        )

    def _arrays(self) -> dict[str, Array]:
        return {
            "format": np.array(FORMAT, np.int64),
            "counts": np.array([self.generation, self.episodes, self.robot_steps], np.int64),
            "seconds": np.array(self.seconds),
            "chain": np.frombuffer(self.chain, np.uint8),
            "champions": self.champions,
            **({"standing": np.array(self.standing, np.int64)} if self.standing else {}),
        } | {_METHOD_PREFIX + name: np.asarray(array) for name, array in self.state.items()}


def check_genomes(config: Config, teams: Array) -> None:
    """Raise CheckpointError unless these are [..., predators, genes] teams that this config could have evolved."""
    world = build_world(config.world, Stream())
    fits = teams.dtype == world.genome.dtype and teams.shape[-2:] == (world.predators, world.genes)
    if not (fits and world.genome.admits(teams)):
        raise CheckpointError("The genomes do not belong to this config.")


def _fits(saved: Array, expected: Array, any_length: bool) -> bool:
    return (
        (saved.dtype, saved.ndim) == (expected.dtype, expected.ndim)
        and saved.shape[any_length:] == expected.shape[any_length:]
        and bool(saved.dtype.kind != "f" or np.isfinite(saved).all())
    )
