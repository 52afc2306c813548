"""The hexapod world's spec sheet."""

import math
from collections.abc import Mapping
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from simulation.core.measures import Measure
from simulation.core.settings import ConfigError, setting
from simulation.worlds.base import WorldSettings
from simulation.worlds.hexapod.objective import HexapodObjective
from simulation.worlds.per_predator import one_for_each_predator

# A gene is a gait in its high five bits and a number of repeats in its low five. Gait 0 stands still.
FIELD_BITS = 5
GAITS = 1 << FIELD_BITS
MAX_CYCLE_GENES = 32
MAX_PREDATORS = 8

Gaits = tuple[tuple[float, float], ...]


def assumed_gaits(sharpest_turn: float = 24, longest_stride: float = 11.4) -> Gaits:
    """(turn in degrees, stride) of gaits 1 to 31: evenly spread turns, with shorter strides in sharper ones."""
    sharpness = [(gait - 16) / 15 for gait in range(1, GAITS)]
    return tuple(
        (round(sharpest_turn * s, 4), round(longest_stride * (1 - abs(s) / 2), 4)) for s in sharpness
    )


def _longest_stride(gaits: Gaits) -> float:
    return max(abs(stride) for _, stride in gaits)


class HexapodSettings(WorldSettings):
    """Legged robots in an open field. Predators follow evolved gait cycles to catch an equally fast prey."""

    title: ClassVar[str] = "Hexapod"
    gene_limit: ClassVar[float | None] = None
    score_unit: ClassVar[str] = "steps + capture bonus"
    method_defaults: ClassVar[Mapping[str, Any]] = {"population": 64, "selection": "roulette"}
    measures: ClassVar[tuple[Measure, ...]] = (
        Measure("new_start_score", "Score from new starts", "The score from starting poses never seen."),
        Measure(
            "new_start_capture_rate",
            "Captures from new starts",
            "The capture rate from those poses.",
            "share",
        ),
        *HexapodObjective.measures(),
    )
    unshared = ("prey_speed",)  # a Khepera prey must be faster than its predators, and this one need not
    objective_type = HexapodObjective
    breeding = ("bit_flip_rate",)
    gradual = ("prey_speed", "capture_distance", "feeding", "sight", "steps", "field")

    kind: Literal["hexapod"] = "hexapod"
    predators: int = setting(
        4, "Predators", "Robots in the team.", source="paper", main=True, between=(1, MAX_PREDATORS)
    )
    starts: Literal["kept", "fresh"] = setting(
        "kept",
        "Starting poses",
        "Kept: drawn once for the whole run. Fresh: drawn again for each episode.",
        source="paper",
        main=True,
    )
    steps: int = setting(
        200,
        "Episode length",
        "The most steps in an episode.",
        unit="steps",
        source="paper",
        between=(1, 10_000),
    )
    field: float = setting(
        500.0,
        "Field side",
        "Also the bonus for a capture at the full capture distance.",
        unit="units",
        source="paper",
        between=(10, 100_000),
    )
    sight: float = setting(
        125.0, "Sight", "How far every robot sees.", unit="units", source="paper", between=(0, 50_000)
    )
    capture_distance: float = setting(
        12.0,
        "Capture distance",
        "A predator this close captures the prey.",
        unit="units",
        source="paper",
        between=(0.01, 10_000),
    )
    closest_capture: float = setting(
        0.01,
        "Closest capture",
        "A closer capture than this share of the capture distance earns no more, which keeps the bonus finite.",
        source="assumed",
        between=(0.0001, 1),
    )
    feeding: float = setting(
        0.25,
        "Feeding",
        "The chance that a prey which sees no predator stands still for a step.",
        source="paper",
        between=(0, 1),
    )
    cycle_genes: int = setting(
        9,
        "Genes in a cycle",
        "Each predator has two cycles of gaits.",
        source="paper",
        between=(1, MAX_CYCLE_GENES),
    )
    bit_flip_rate: float = setting(
        1 / 300, "Mutation rate", "The chance that a child's bit flips.", source="assumed", between=(0, 1)
    )
    gaits: Gaits = setting(
        assumed_gaits(),
        "Gait table",
        "For each of gaits 1 to 31, how far the robot turns (degrees, left is positive) and moves in a step. "
        "The paper measured its robot's, but did not print them.",
        source="assumed",
        between=(-180, 180),
        items=(GAITS - 1, GAITS - 1),
        columns=("turn", "stride"),
        synonyms={"angle": "turn", "rotation": "turn", "distance": "stride", "length": "stride"},
    )
    predator_gaits: tuple[Gaits, ...] = setting(
        (),
        "Unequal gait tables",
        "A gait table for each predator. Empty: all have the one above, which the prey always has.",
        between=(-180, 180),
        items=(0, MAX_PREDATORS),
        columns=("turn", "stride"),
    )
    prey_speed: float = setting(
        1.0,
        "Prey speed",
        "As a multiple of the gait table's strides.",
        unit="×",
        source="paper",
        between=(0, 5),
    )

    @model_validator(mode="after")
    def _each_predator_has_every_gait(self) -> Self:
        one_for_each_predator(self, "predator_gaits", "tables")
        for number, gaits in enumerate(self.predator_gaits, 1):
            if len(gaits) != GAITS - 1:
                raise ConfigError(
                    f"Table {number} of world.predator_gaits must have {GAITS - 1} rows, not {len(gaits)}.",
                    "world.predator_gaits",
                )
        return self

    @model_validator(mode="after")
    def _predators_can_start_unseen(self) -> Self:
        # This leaves a fifth of the field to start in, so that drawing places at random ends soon.
        if self.sight > self.field / 2:
            raise ConfigError(
                f"world.sight must be at most half of world.field ({self.field / 2:g}), not {self.sight:g}, so "
                "that predators fit out of the prey's sight.",
                "world.sight",
            )
        return self

    @property
    def genes(self) -> int:
        return 2 * self.cycle_genes

    @property
    def gait_tables(self) -> list[Gaits]:
        """Each robot's, the prey's last."""
        of_prey = tuple((turn, stride * self.prey_speed) for turn, stride in self.gaits)
        return [*(self.predator_gaits or [self.gaits] * self.predators), of_prey]

    @property
    def episode_work(self) -> float:
        typical_steps = min(self.steps, math.ceil(1.5 * self.field / max(_longest_stride(self.gaits), 0.01)))
        return 0.4 * typical_steps * (self.predators + 1)

    def scene(self) -> dict[str, Any]:
        usual = max(_longest_stride(self.gaits), 0.01)
        speeds = [round(_longest_stride(gaits) / usual, 2) for gaits in self.predator_gaits]
        return {
            "size": self.field,
            "radius": self.capture_distance / 2,  # for drawing: hexapods don't collide
            "unit": "units",
            "seconds_per_frame": 0.725,  # a gait cycle is 29 pulses of 25 ms
            "walls": False,
            "reach": self.sight,
            "contact": self.capture_distance,
            "sight": self.sight,
            "capture_distance": self.capture_distance,
        } | ({"speeds": speeds} if speeds else {})

    @property
    def prey_count(self) -> int:
        return 1

    def probes(self) -> dict[str, list[Any]]:
        return {
            "starts": ["kept", "fresh"],
            "prey_speed": [0.8, 1.0, 1.2],
            "feeding": [0.0, 0.25, 0.5, 0.75],
            "sight": [self.sight * scale for scale in (0.5, 0.75, 1, 1.25)],
            "capture_distance": [self.capture_distance * scale for scale in (0.5, 0.75, 1, 1.5)],
        }
