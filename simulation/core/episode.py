"""A recorded episode, in the same form for every world."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from simulation.core.arrays import Array


@dataclass(frozen=True)
class Episode:
    """Frame 0 is the start, and frame n is the state after n steps. Predators come first, then prey.

    `poses` is [frames, robots, 4]: x, y, and the heading's cosine and sine. The origin is a corner of the
    square scene and y points up. Each of `channels` is [frames, robots, ...]; every world has `caught`, which
    marks a prey while it is held or once it is captured. `scene` has at least `size`, `radius`, `unit`,
    `seconds_per_frame`, `walls`, and two distances between centres: `reach`, within which a predator takes part
    in a pursuit, and `contact`, at which it touches or captures. It may also have a `shape`
    ("square", "round" or "wrapped"), `discs` as [x, y, radius] and inner walls as `segments` [x, y, x, y].
    """

    kind: str
    scene: dict[str, Any]
    predators: int
    poses: Array
    channels: dict[str, Array]
    score: float
    captured: bool
    outcome: str

    @property
    def frames(self) -> int:
        return len(self.poses)

    @property
    def prey(self) -> int:
        return int(self.poses.shape[1]) - self.predators

    @classmethod
    def joined(cls, parts: Sequence["Episode"]) -> "Episode":
        """Consecutive parts as one episode, which ends as the last does."""
        channels = {
            name: np.concatenate([part.channels[name] for part in parts]) for name in parts[0].channels
        }
        return replace(parts[-1], poses=np.concatenate([part.poses for part in parts]), channels=channels)

    @classmethod
    def from_json(cls, plain: dict[str, Any]) -> "Episode":
        x, y, heading = (np.array(plain[name], np.float32).T for name in ("x", "y", "heading"))
        channels = {name: np.array(values).swapaxes(0, 1) for name, values in plain["channels"].items()}
        return cls(
            poses=np.stack([x, y, np.cos(heading), np.sin(heading)], axis=-1),
            channels=channels | {"caught": channels["caught"] != 0},
            **{name: plain[name] for name in ("kind", "scene", "predators", "score", "captured", "outcome")},
        )

    def to_json(self) -> dict[str, Any]:
        """Plain values for a page, rounded to what a screen can show, with arrays as [robot][frame]."""
        x, y, cosine, sine = np.moveaxis(self.poses, -1, 0)
        return {
            "kind": self.kind,
            "scene": self.scene,
            "predators": self.predators,
            "prey": self.prey,
            "frames": self.frames,
            "score": self.score,
            "captured": self.captured,
            "outcome": self.outcome,
            "x": _by_robot(x, decimals=1),
            "y": _by_robot(y, decimals=1),
            "heading": _by_robot(np.arctan2(sine, cosine), decimals=2),
            "channels": {name: _by_robot(values, decimals=2) for name, values in self.channels.items()},
        }


def _by_robot(values: Array, decimals: int) -> list[Any]:
    plain = values.astype(float).round(decimals) if values.dtype.kind == "f" else values.astype(int)
    return list(plain.swapaxes(0, 1).tolist())
