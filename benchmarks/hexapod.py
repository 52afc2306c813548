"""Hexapod runs: the paper's whole run, against a plain scalar kernel, and across methods and team sizes."""

from collections.abc import Iterator
from typing import Any
from unittest.mock import patch

import numba
import numpy as np

from benchmarks.figures import Figure
from benchmarks.timing import generation_rate, preset
from simulation.core.arrays import Array
from simulation.core.streams import Stream
from simulation.evolution.driver import Evolution
from simulation.methods.base import MethodSettings
from simulation.worlds.hexapod.world import HexapodWorld
from tests.simulation.worlds.hexapod import reference

_play_in_lanes = HexapodWorld._play


def figures() -> Iterator[Figure]:
    ours = _full_run()
    yield Figure("Hexapods, all of `blumenthal-parker`, one core", ours.seconds, "s", 60, "lower")
    yield Figure("… in episodes", ours.episodes / ours.seconds / 1e6, "M/s")
    yield Figure("… in robot-steps", ours.robot_steps / ours.seconds / 1e6, "M/s")
    with patch.object(HexapodWorld, "_play", _play_plainly):
        plain = _full_run()
    # Rounding sends the two runs different ways, with episodes of different lengths, so compare per step.
    gain = (ours.robot_steps / ours.seconds) / (plain.robot_steps / plain.seconds)
    yield Figure(
        f"… against the same run on a plain scalar numba kernel ({plain.seconds:.0f} s)", gain, "×", 10
    )
    yield from _variants()


def _variants() -> Iterator[Figure]:
    kinds = sorted(MethodSettings.kinds().keys() - {"pal", "cma_es"})
    variants: dict[str, dict[str, Any]] = {f"`{kind}`": {"method__kind": kind} for kind in kinds}
    sampled: dict[str, Any] = {"method__combinations": "sampled"}
    for population in (10, 1000):
        variants[f"population {population:,}, sampled teams"] = sampled | {"method__population": population}
    for predators in (2, 8):
        variants[f"{predators} predators, sampled teams"] = sampled | {"world__predators": predators}
    for words, changes in variants.items():
        rate = generation_rate(preset("blumenthal-parker", **changes), after=256, generations=128)
        yield Figure(f"… {words}", rate.episodes / 1e6, "M episodes/s")


def _full_run() -> Evolution:
    evolution = Evolution(preset("blumenthal-parker"))
    evolution.advance()
    return evolution


def _play_plainly(
    world: HexapodWorld, genomes: Array, teams: Array, episodes: Array, stream: Stream, counting: bool = False
) -> tuple[Array, Array, Array, int]:
    """The plain kernel counts no tallies, so the few tests of champions keep to the real one."""
    if counting:
        return _play_in_lanes(world, genomes, teams, episodes, stream, counting=True)
    starts = world.new_robots()["home"][..., 0].copy()
    scores, captured, robot_steps = _each_episode(
        reference.rules_of(world.settings), genomes, teams, episodes, starts, stream.key
    )
    return scores, captured, np.empty(0), robot_steps


@numba.njit
def _each_episode(
    rules: reference.Rules, genomes: Array, teams: Array, episodes: Array, starts: Array, stream_key: int
) -> tuple[Array, Array, int]:
    scores, captured, no_path = (
        np.empty(len(teams), np.float32),
        np.empty(len(teams), np.bool_),
        np.empty((0, 0, 2)),
    )
    total = 0
    for job in range(len(teams)):
        played = reference.play(rules, genomes[teams[job]], starts, stream_key, episodes[job], no_path)
        scores[job], captured[job], _, robot_steps = played
        total += robot_steps
    return scores, captured, total
