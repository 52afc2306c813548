"""The Khepera world's spec sheet."""

import math
import tomllib
from pathlib import Path
from typing import Any, ClassVar, Literal, Self

from pydantic import model_validator

from simulation.core.measures import Measure
from simulation.core.settings import ConfigError, Requirement, above, equals, setting
from simulation.worlds.base import WorldSettings
from simulation.worlds.khepera.floor import MAX_OBSTACLES, check_obstacles, check_room
from simulation.worlds.khepera.network import MAX_WEIGHT, PREY_GENES, SENSORS, KheperaController
from simulation.worlds.khepera.objective import KheperaObjective
from simulation.worlds.per_predator import one_for_each_predator

MAX_PREDATORS, MAX_PREY = 12, 4
MAX_ROBOTS = MAX_PREDATORS + MAX_PREY
# Predators within this many body diameters of a prey form its group: 165 mm by default.
GROUP_BODIES = 3
# A free prey of the paper's size and speed gets out of any corner in fewer than this many cycles.
_HOLD_CYCLES = 20
_PAPER_PREY_STEP_MM, _PAPER_BODY_MM, _PAPER_AXLE_MM = 9.6, 55, 53
# A slower prey takes the same way in finer steps, which find stays up to a twentieth longer.
_HOLD_MARGIN = 1.1

_SHIPPED_PREY = tomllib.loads(Path(__file__).with_name("prey.toml").read_text(encoding="utf-8"))

Numbers = tuple[float, ...]
_PER_SENSOR = (SENSORS, SENSORS)

_HAS_PREDATORS = above("world.predators", 0)
_LEARNS = equals("world.learning", True)
_HAS_WALLS = Requirement(
    "world.arena",
    "is square or round, or has inner walls",
    lambda config: config.world.arena != "wrapped" or config.world.walls,
)
_METHOD_MUTATES = Requirement(
    "method.kind", "is one that mutates genes", lambda config: config.method.mutates
)
_METHOD_INHERITS = Requirement(
    "method.kind",
    "passes on what is learned, as single_pool and multiple_pools do",
    lambda config: config.method.inherits_learning,
)


class KheperaSettings(WorldSettings):
    """Wheeled robots in a walled arena. Predators score for each cycle in which a faster prey is held."""

    title: ClassVar[str] = "Khepera"
    gene_limit: ClassVar[float | None] = MAX_WEIGHT
    score_unit: ClassVar[str] = "cycles held per prey"
    measures: ClassVar[tuple[Measure, ...]] = (
        Measure("stability_index", "Stability index", "How steadily predators keep formation around a prey."),
        Measure(
            "wall_share",
            "Held at a wall",
            "The share of held cycles that a prey spent at a wall or obstacle.",
            "share",
        ),
        *KheperaObjective.measures(),
    )
    misses_score = False
    controller_type = KheperaController
    objective_type = KheperaObjective
    layout = ("arena", "arena_mm", "scattered_obstacles", "scattered_radius_mm", "obstacles", "walls")
    breeding = ("mutation_rate", "mutation_step", "inherit_learning")
    gradual = (
        *(
            "prey_speed",
            "speed_mm_s",
            "prey",
            "cycles",
            "arena_mm",
            "noise_mm",
            "light_range",
            "learning_rate",
        ),
        *("scattered_obstacles", "scattered_radius_mm"),
    )

    kind: Literal["khepera"] = "khepera"
    predators: int = setting(
        3, "Predators", "Robots in the team.", source="paper", main=True, between=(0, MAX_PREDATORS)
    )
    prey: int = setting(1, "Prey", "Robots to immobilise.", source="paper", main=True, between=(1, MAX_PREY))
    learning: bool = setting(
        False,
        "Lifetime learning",
        "Each predator's motor weights follow its evolved teaching units while it lives.",
        source="paper",
        main=True,
        only_if=[_HAS_PREDATORS],
    )
    learning_rate: float = setting(
        1.0,
        "Learning rate",
        "The size of each cycle's delta-rule step.",
        source="assumed",
        between=(0, 10),
        only_if=[_LEARNS],
    )
    inherit_learning: bool = setting(
        True,
        "Inherit what is learned",
        "Children get their parents' learned weights.",
        source="paper",
        only_if=[_LEARNS, above("world.learning_rate", 0), _METHOD_INHERITS],
    )
    cycles: int = setting(
        1000, "Episode length", "Cycles in an episode.", unit="cycles", source="paper", between=(1, 10_000)
    )
    arena: Literal["square", "round", "wrapped"] = setting(
        "square",
        "Arena",
        "A walled square, a walled circle, or a square without walls whose opposite edges meet.",
        source="paper",
    )
    arena_mm: float = setting(
        1000.0,
        "Arena side",
        "Or a round one's diameter. The paper says 1000 cm, at which robots hardly ever meet; we read it as 1000 mm.",
        unit="mm",
        source="assumed",
        between=(100, 100_000),
    )
    obstacles: tuple[tuple[float, float, float], ...] = setting(
        (),
        "Discs",
        "Round obstacles. Places count from the arena's lower left corner.",
        unit="mm",
        between=(0, 100_000),
        items=(0, MAX_OBSTACLES),
        columns=("x", "y", "radius"),
    )
    walls: tuple[tuple[float, float, float, float], ...] = setting(
        (),
        "Inner walls",
        "Thin, straight obstacles, each from one place to another.",
        unit="mm",
        between=(0, 100_000),
        items=(0, MAX_OBSTACLES),
        columns=("x1", "y1", "x2", "y2"),
    )
    scattered_obstacles: int = setting(
        0, "Scattered discs", "Discs that are placed anew in each episode.", between=(0, MAX_OBSTACLES)
    )
    scattered_radius_mm: float = setting(
        50.0,
        "Radius of scattered discs",
        "They may overlap each other.",
        unit="mm",
        between=(1, 25_000),
        only_if=[above("world.scattered_obstacles", 0)],
    )
    body_mm: float = setting(
        55.0, "Body diameter", "Every robot is a disc.", unit="mm", source="paper", between=(10, 500)
    )
    axle_mm: float = setting(
        53.0, "Axle", "The distance between the wheels.", unit="mm", source="assumed", between=(10, 500)
    )
    cycle_s: float = setting(
        0.1, "Cycle", "The time between decisions.", unit="s", source="paper", between=(0.001, 1)
    )
    speed_mm_s: float = setting(
        80.0, "Predator speed", "A wheel's top speed.", unit="mm/s", source="assumed", between=(1, 1000)
    )
    predator_speeds: Numbers = setting(
        (),
        "Unequal speeds",
        "Each predator's top speed, as a multiple of the predator speed. Empty: all are alike.",
        unit="×",
        between=(0, 5),
        items=(0, MAX_PREDATORS),
    )
    prey_speed: float = setting(
        1.2, "Prey speed", "As a multiple of the predators'.", unit="×", source="paper", between=(0, 5)
    )
    noise_mm: float = setting(
        2.0,
        "Sensor noise",
        "Each cycle, a robot senses from a position displaced by up to this much on each axis.",
        unit="mm",
        source="assumed",
        between=(0, 50),
    )
    light_range: float = setting(
        1.0,
        "Light range",
        "How far a prey's light carries, as a multiple of the arena's side.",
        unit="×",
        source="assumed",
        between=(0.01, 100),
        only_if=[_HAS_PREDATORS],
    )
    shadows: bool = setting(
        True,
        "Shadows",
        "A predator on the line of sight hides a prey's light.",
        source="paper",
        only_if=[above("world.predators", 1)],
    )
    hold_rule: Literal["confined", "zero_speed"] = setting(
        "confined",
        "Immobilised means",
        "Confined: the prey has stayed within one body radius of one spot for a while, and among obstacles a "
        "predator is beside it. Zero speed, the paper's literal rule: "
        "it has not advanced in this cycle, which also counts turning on the spot.",
        source="assumed",
    )
    hold_cycles: int = setting(
        0,
        "Confined for",
        "How long a prey must have stayed in one spot to count as held. With 0 it is longer than a free prey "
        "ever lingers: 20 cycles for the paper's prey, and more for a slower or larger one.",
        unit="cycles",
        source="assumed",
        between=(0, 10_000),
        only_if=[equals("world.hold_rule", "confined")],
    )
    still_speed: float = setting(
        0.01,
        "Zero speed is below",
        "As a share of the prey's top speed.",
        source="assumed",
        between=(0.0001, 1),
        only_if=[equals("world.hold_rule", "zero_speed")],
    )
    mutation_rate: float = setting(
        0.05,
        "Mutation rate",
        "The chance that a child's gene changes.",
        source="paper",
        between=(0, 1),
        only_if=[_HAS_PREDATORS, _METHOD_MUTATES, above("world.mutation_step", 0)],
    )
    mutation_step: float = setting(
        1.0,
        "Mutation step",
        "The most that a gene changes by.",
        source="paper",
        between=(0, 20),
        only_if=[_HAS_PREDATORS, _METHOD_MUTATES, above("world.mutation_rate", 0)],
    )
    prey_weights: Numbers = setting(
        tuple(_SHIPPED_PREY["world"]["prey_weights"]),
        "Prey weights",
        "The prey's controller: eight weights to the left wheel, eight to the right, and the bias. "
        "`predprey prey` evolves new ones.",
        source="assumed",
        between=(-MAX_WEIGHT, MAX_WEIGHT),
        items=(PREY_GENES, PREY_GENES),
        only_if=[above("world.prey_speed", 0)],
    )
    # From here on: what `predprey calibrate` fits to a real Khepera's readings, sampled by Stefano Nolfi.
    sensor_angles: Numbers = setting(
        (69.5, 42.2, 8.4, -15.7, -44.3, -74.4, -168.6, 166.3),
        "Sensor angles",
        "Where each sensor points; left is positive.",
        unit="°",
        source="assumed",
        between=(-180, 180),
        items=_PER_SENSOR,
    )
    wall_reach_mm: Numbers = setting(
        (32.0, 31.4, 29.7, 27.1, 32.5, 36.0, 30.7, 36.5),
        "Infrared reach, walls",
        "The gap at which each sensor first sees a wall straight ahead of it.",
        unit="mm",
        source="assumed",
        between=(0, 1000),
        items=_PER_SENSOR,
        only_if=[_HAS_WALLS],
    )
    wall_falloff_mm: float = setting(
        47.9,
        "Infrared falloff, walls",
        "The reach that is lost for a wall at a right angle to the sensor.",
        unit="mm",
        source="assumed",
        between=(0, 1000),
        only_if=[_HAS_WALLS],
    )
    wall_ramp_mm: float = setting(
        13.7,
        "Infrared ramp, walls",
        "The distance over which a wall's reading rises from 0 to 1.",
        unit="mm",
        source="assumed",
        between=(0.1, 1000),
        only_if=[_HAS_WALLS],
    )
    robot_reach_mm: Numbers = setting(
        (25.5, 25.3, 24.1, 21.9, 25.8, 28.6, 24.2, 28.7),
        "Infrared reach, robots",
        "The gap at which each sensor first sees a robot straight ahead of it.",
        unit="mm",
        source="assumed",
        between=(0, 1000),
        items=_PER_SENSOR,
    )
    robot_falloff_mm: float = setting(
        92.3,
        "Infrared falloff, robots",
        "The reach that is lost for a robot at a right angle to the sensor.",
        unit="mm",
        source="assumed",
        between=(0, 1000),
    )
    robot_ramp_mm: float = setting(
        10.7,
        "Infrared ramp, robots",
        "The distance over which a robot's reading rises from 0 to 1.",
        unit="mm",
        source="assumed",
        between=(0.1, 1000),
    )

    @model_validator(mode="after")
    def _robots_fit(self) -> Self:
        # Each placed robot rules out a disc of radius one body. While those cover at most 80% of the floor,
        # drawing places at random until one is free is sure to end soon.
        floor_mm = self.body_mm * max(math.sqrt(math.pi * (self.robots - 1) / 0.8), 1)
        smallest_mm = math.ceil(self.body_mm + floor_mm)
        if self.arena_mm < smallest_mm:
            raise ConfigError(
                f"world.arena_mm must be at least {smallest_mm} to fit {self.predators} predators and "
                f"{self.prey} prey of {self.body_mm:g} mm, not {self.arena_mm:g}.",
                "world.arena_mm",
            )
        return self

    @model_validator(mode="after")
    def _obstacles_fit(self) -> Self:
        if self.obstacle_count > MAX_OBSTACLES:
            raise ConfigError(
                f"world.obstacles, world.walls and world.scattered_obstacles may come to at most {MAX_OBSTACLES} "
                f"together, not {self.obstacle_count}.",
                "world.scattered_obstacles" if self.scattered_obstacles else "world.walls",
            )
        if self.scattered_obstacles and self.scattered_radius_mm > self.arena_mm / 4:
            raise ConfigError(
                f"world.scattered_radius_mm must be at most a quarter of the arena's side ({self.arena_mm / 4:g}), "
                f"not {self.scattered_radius_mm:g}.",
                "world.scattered_radius_mm",
            )
        sensed_mm = math.ceil(self.body_mm + self.notice_mm(self.robot_reach_mm + self.wall_reach_mm))
        if self.arena == "wrapped" and self.arena_mm < 4 * sensed_mm:
            raise ConfigError(
                f"world.arena_mm must be at least {4 * sensed_mm} for a wrapped arena, not {self.arena_mm:g}, or "
                "a robot could sense one thing on two sides.",
                "world.arena_mm",
            )
        if self.obstacle_count or self.arena == "round":
            check_obstacles(self.scene())
            check_room(self.scene(), self.robots, self.scattered_obstacles, self.scattered_radius_mm)
        return self

    @model_validator(mode="after")
    def _steps_are_short(self) -> Self:
        # A longer step could jump a wall or a body, or turn further than the kernel's series is good for.
        one_for_each_predator(self, "predator_speeds", "speeds")
        longest_mm = min(self.body_mm, self.axle_mm) / 2
        fastest = longest_mm / (self.cycle_s * max(self.prey_speed, *(self.predator_speeds or [1]), 1e-9))
        if self.speed_mm_s > fastest:
            raise ConfigError(
                f"world.speed_mm_s must be at most {math.floor(fastest * 10) / 10:g}, not {self.speed_mm_s:g}: "
                f"no robot may move more than {longest_mm:g} mm (half its body or axle) in a cycle, or it could "
                "jump a wall, and world.prey_speed and world.predator_speeds multiply it. For faster "
                "robots, shorten world.cycle_s.",
                "world.speed_mm_s",
            )
        return self

    def check_scorable(self) -> None:
        if self.hold_rule != "confined" or self.cycles >= self.cycles_to_hold:
            return
        if not (self.hold_cycles or self.prey_speed):
            raise ConfigError(
                "With world.prey_speed = 0, a held prey cannot be told from a free one. To count a prey that "
                "never moves as held, set world.hold_cycles.",
                "world.prey_speed",
            )
        cause = "world.hold_cycles" if self.hold_cycles else "the prey's speed and size"
        raise ConfigError(
            f"world.cycles must be at least {self.cycles_to_hold:,}, not {self.cycles:,}: given {cause}, a "
            "prey counts as held only after that many cycles in one spot, so no episode could score.",
            "world.cycles",
        )

    def canonical(self) -> Self:
        automatic = self.model_copy(update={"hold_cycles": 0})
        same = self.hold_rule != "confined" or automatic.cycles_to_hold == self.cycles_to_hold
        return automatic if same else self

    @property
    def cycles_to_hold(self) -> int:
        """`hold_cycles`, or the time that it stands for if it is 0."""
        if self.hold_cycles:
            return self.hold_cycles
        step_mm = max(self.speed_mm_s * self.cycle_s * self.prey_speed, 1e-4)
        size = max(self.body_mm / _PAPER_BODY_MM, self.axle_mm / _PAPER_AXLE_MM)
        slowness = round(size * _PAPER_PREY_STEP_MM / step_mm, 6)
        return math.ceil(round(_HOLD_MARGIN * _HOLD_CYCLES * slowness, 3)) if slowness > 1 else _HOLD_CYCLES

    @property
    def robots(self) -> int:
        return self.predators + self.prey

    @property
    def genes(self) -> int:
        return int(self.controller.genes + self.learning * self.controller.wheel_genes)

    @property
    def obstacle_count(self) -> int:
        return len(self.obstacles) + len(self.walls) + self.scattered_obstacles

    @property
    def steps_mm(self) -> list[float]:
        """How far each robot can move in a cycle, predators first."""
        speeds = [*(self.predator_speeds or [1] * self.predators), *[self.prey_speed] * self.prey]
        return [self.speed_mm_s * self.cycle_s * speed for speed in speeds]

    def notice_mm(self, reach_mm: Numbers) -> float:
        """The widest gap over which a robot could sense or touch a thing in the coming cycle."""
        return max(max(reach_mm) + 1.5 * self.noise_mm, 2 * max(self.steps_mm)) + 1

    @property
    def episode_work(self) -> float:
        robot_step = 0.6 + 0.1 * self.robots + 0.15 * self.obstacle_count + max(self.genes - 33, 0) / 300
        return self.cycles * self.robots * robot_step + 0.2 * self.predators * self.genes

    def scene(self) -> dict[str, Any]:
        return {
            "size": self.arena_mm,
            "radius": self.body_mm / 2,
            "unit": "mm",
            "seconds_per_frame": self.cycle_s,
            "shape": self.arena,
            "walls": self.arena != "wrapped",
            "discs": [list(disc) for disc in self.obstacles],
            "segments": [list(wall) for wall in self.walls],
            "reach": GROUP_BODIES * self.body_mm,
            "contact": self.body_mm,
        } | ({"speeds": list(self.predator_speeds)} if self.predator_speeds else {})

    @property
    def prey_count(self) -> int:
        return self.prey

    @property
    def scattered_radii(self) -> list[float]:
        return [self.scattered_radius_mm] * self.scattered_obstacles

    def probes(self) -> dict[str, list[Any]]:
        return {
            "prey_speed": [0.8, 1.0, 1.2, 1.4, 1.6, 2.0],
            "noise_mm": [0.0, 2.0, 5.0, 10.0, 20.0],
            "arena_mm": [self.arena_mm * scale for scale in (0.5, 0.75, 1, 1.5, 2)],
            "prey": [1, 2, 3, 4],
            "arena": [],
            "scattered_obstacles": [],
        }

    def other_arenas(self) -> dict[str, dict[str, Any]]:
        shapes = {shape: {"arena": shape} for shape in ("square", "round", "wrapped") if shape != self.arena}
        discs = {
            f"{count} {'more ' * bool(self.scattered_obstacles)}scattered discs": {
                "scattered_obstacles": self.scattered_obstacles + count
            }
            for count in (4, 12)
        }
        cleared = {"obstacles": [], "walls": [], "scattered_obstacles": 0}
        return {**shapes, **discs, **({"no obstacles": cleared} if self.obstacle_count else {})}
