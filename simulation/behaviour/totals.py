"""What a team does, added up over episodes: its roles, strategies and subgroups."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

import numpy as np

from simulation.behaviour.geometry import Geometry
from simulation.behaviour.heat_maps import CELLS, count_places
from simulation.behaviour.roles import (
    ROLE_RULES,
    SETTLED,
    Role,
    assign_roles,
    count_roles,
    count_switches,
    specialisation,
)
from simulation.behaviour.strategies import STRATEGY_RULES, SURROUNDING, Strategy, find_holds
from simulation.behaviour.subgroups import Split, count_splits, has_subgroups
from simulation.core.episode import Episode
from simulation.core.measures import Measure
from simulation.core.scene import has_walls

TEAM_MEASURES = (
    Measure(
        "specialisation",
        "Specialisation",
        "Whether the same predators take the same roles in every episode: "
        "0 if all divide their time alike, 1 if no role is shared.",
        "",
    ),
    Measure(
        "episode_specialisation",
        "Specialisation within episodes",
        "The same index for each episode alone, averaged. It also counts roles that are taken up on the spot.",
        "",
    ),
    Measure(
        "role_switches",
        "Role switches",
        f"How often a predator goes from one role to another, each kept for at least {SETTLED} steps.",
        "per predator and 100 steps",
    ),
    Measure(
        "split_share",
        "Time split among prey",
        "The share of time in which at least two prey each have a predator within reach.",
        "share",
    ),
    Measure(
        "subgroup_share",
        "Time in subgroups",
        "The share of time in which at least two prey each have two or more predators within reach.",
        "share",
    ),
    Measure(
        "surrounded_share",
        "Held by surrounding",
        "The share of held time, or of captures, that is encirclement, role switching or entrapment.",
        "share",
    ),
    *(Measure(f"role_{role.label}", f"Time as {role.label}", ROLE_RULES[role], "share") for role in Role),
    *(
        Measure(f"strategy_{strategy}", f"Holds and captures: {strategy.label}", rule, "share")
        for strategy, rule in STRATEGY_RULES.items()
    ),
)


class Behaviour:
    """Running totals over the episodes of one team. It keeps no episode, so its size is fixed."""

    def __init__(self, scene: dict[str, Any], predators: int, prey: int) -> None:
        self.scene = scene
        self.predators = predators
        self.prey = prey
        self.episodes = 0
        self.frames = 0
        self.role_frames = np.zeros((predators, len(Role)), np.int64)
        self.switches = np.zeros(predators, np.int64)
        self.places = np.zeros((predators, CELLS, CELLS), np.int64)
        self.holds: Counter[Strategy] = Counter()
        self.held_frames: Counter[Strategy] = Counter()
        self.splits: Counter[Split] = Counter()
        self._specialisation_sum = 0.0

    def add(self, geometry: Geometry) -> None:
        roles = assign_roles(geometry)
        role_frames = count_roles(roles)
        self.episodes += 1
        self.frames += roles.shape[1]
        self.role_frames += role_frames
        self.switches += count_switches(roles)
        self.places += count_places(geometry)
        self.splits += count_splits(geometry)
        self._specialisation_sum += specialisation(role_frames)
        for hold in find_holds(geometry, roles):
            self.holds[hold.strategy] += 1
            self.held_frames[hold.strategy] += hold.stop - hold.start

    def measures(self) -> dict[str, float]:
        """Those of `TEAM_MEASURES` that have a meaning for this team."""
        values = {"role_switches": 100 * float(self.switches.mean()) / self.frames}
        if self.predators >= 2:
            values["specialisation"] = specialisation(self.role_frames)
            values["episode_specialisation"] = self._specialisation_sum / self.episodes
        if self.prey >= 2 and self.predators >= 2:
            values["split_share"] = self.splits.total() / self.frames
        if self.prey >= 2 and self.predators >= 4:
            grouped = sum(frames for split, frames in self.splits.items() if has_subgroups(split))
            values["subgroup_share"] = grouped / self.frames
        if self.holds and self.predators >= 3:
            surrounded = sum(self.held_frames[strategy] for strategy in SURROUNDING)
            values["surrounded_share"] = surrounded / self.held_frames.total()
        for role in Role:
            values[f"role_{role.label}"] = float(self.role_frames[:, role].mean()) / self.frames
        for strategy, share in self.strategy_shares().items():
            values[f"strategy_{strategy}"] = share
        return values

    def strategy_shares(self) -> dict[Strategy, float]:
        """Of all holds and captures, if there were any. There is no pinning without walls."""
        possible = [
            strategy for strategy in Strategy if has_walls(self.scene) or strategy != Strategy.PINNING
        ]
        return {strategy: self.holds[strategy] / self.holds.total() for strategy in possible if self.holds}


def observe(episodes: Iterable[Episode]) -> Behaviour | None:
    """Add up one team's episodes. There is nothing to observe without predators or episodes."""
    behaviour = None
    for episode in episodes:
        if not episode.predators:
            return None
        geometry = Geometry(episode)
        behaviour = behaviour or Behaviour(episode.scene, episode.predators, episode.prey)
        behaviour.add(geometry)
    return behaviour


def team_measures(episodes: Iterable[Episode]) -> dict[str, float]:
    """A team's measures by name, for its result."""
    behaviour = observe(episodes)
    return behaviour.measures() if behaviour else {}
