"""The kernel against the plain reference, cycle by cycle."""

import math
from collections import Counter

import numpy as np
import pytest

from simulation.worlds.base import Batch
from tests.simulation.worlds.khepera import reference
from tests.simulation.worlds.khepera.specs import CONTROLLERS, RICH, STREAM, hunters, world_of
from tests.simulation.worlds.reference_randomness import key_of, point

CLUTTER = {
    "arena_mm": 480,
    "obstacles": [[120, 330, 35], [140, 350, 25]],
    "walls": [[240, 120, 240, 300], [240, 300, 380, 360], [20, 100, 150, 20]],
    "scattered_obstacles": 2,
    "scattered_radius_mm": 15,
}
CASES = [
    {"predators": 0},
    {"predators": 3},
    {"predators": 3, "learning": True, "learning_rate": 0.2},
    {"predators": 6, "prey": 2, "arena_mm": 500},
    {"predators": 12, "prey": 4, "arena_mm": 480, "cycles": 25},
    {"predators": 3, "shadows": False, "noise_mm": 15, "light_range": 0.4, "hold_rule": "zero_speed"},
    {"predators": 4, "body_mm": 80, "axle_mm": 70, "speed_mm_s": 250, "arena_mm": 600},
    {"predator_speeds": [1, 0.4, 1.6]},
    {"controller": RICH, "learning": True, "learning_rate": 0.2, "prey": 2, **CLUTTER},
    *({"arena": arena, "controller": controller, **CLUTTER} for arena, controller in CONTROLLERS.items()),
]
SENSES = ("infrared", "light", "mates", "heard")


def played(changes, number):
    world = world_of(**{"arena_mm": 350, "cycles": 80} | changes)
    team = hunters(world)
    return world.settings, team, next(world.record(team, STREAM, range(number, number + 1), 1, True))


@pytest.mark.parametrize("changes", CASES, ids=str)
def test_every_cycle_agrees_with_the_plain_reference(changes):
    rules, team, episode = played(changes, 5)
    network, channels, nothing = (
        rules.controller,
        episode.channels,
        np.zeros((episode.frames, rules.robots, 0)),
    )
    keys = [key_of(STREAM.key, 5, identity) for identity in [*range(rules.predators), *range(-rules.prey, 0)]]
    senses = np.concatenate([channels.get(name, nothing) for name in SENSES], axis=2)
    hidden, signals = channels.get("hidden", nothing), channels.get("signals", nothing)
    weights = [*team[:, : network.wheel_genes].astype(float), *[np.array(rules.prey_weights)] * rules.prey]
    compared = 0
    for cycle in range(rules.cycles):
        plain = reference.Reference(rules, episode.poses[cycle], episode.scene["discs"])
        signalled, remembered = (values[cycle - 1] * (cycle > 0) for values in (signals, hidden))
        sensed = [plain.inputs(robot, point(keys[robot], cycle), signalled) for robot in range(rules.robots)]
        for robot, expected in enumerate(sensed):
            seen = senses[cycle, robot, : len(expected)]
            assert plain.close_call or seen == pytest.approx(expected, abs=1e-4)
            if robot < rules.predators:
                to_signals, to_hidden = reference.unit_weights(network, team[robot])
                read = np.concatenate([seen, remembered[robot]]) if network.memory else seen
                assert hidden[cycle, robot] == pytest.approx(reference.units(to_hidden, read), abs=1.5e-3)
                seen = np.concatenate([seen, hidden[cycle, robot]])
                assert signals[cycle, robot] == pytest.approx(
                    reference.units(to_signals, seen).clip(0), abs=1.5e-3
                )
            wheels = 2 * reference.logistic_outputs(weights[robot], seen) - 1
            assert channels["wheels"][cycle, robot] == pytest.approx(wheels, abs=1.5e-3)
            if rules.learning and robot < rules.predators:
                taught = reference.learned(
                    weights[robot], team[robot, network.genes :], seen, rules.learning_rate
                )
                weights[robot] = channels["weights"][cycle, robot].astype(float)
                assert weights[robot] == pytest.approx(taught, abs=4e-4)
            plain.move(robot, channels["wheels"][cycle, robot])
        if not plain.close_call:
            compared += 1
            headings = [(math.cos(heading), math.sin(heading)) for heading in plain.headings]
            assert episode.poses[cycle + 1, :, :2] == pytest.approx(np.array(plain.places), abs=2e-3)
            assert episode.poses[cycle + 1, :, 2:] == pytest.approx(np.array(headings), abs=1e-4)
    assert compared > rules.cycles / 2
    assert senses[..., :8].max() > 0.3
    assert all(channels[name].any() for name in channels.keys() & {"mates", "heard", "hidden", "signals"})


@pytest.mark.parametrize(
    "changes",
    [
        {"prey": 2, "predators": 5, "predator_speeds": [1, 1, 0.5, 1, 1], "arena_mm": 600},
        *(
            {"arena": arena, "controller": controller, "arena_mm": 700, "obstacles": [[200, 300, 40]]}
            for arena, controller in CONTROLLERS.items()
        ),
    ],
    ids=str,
)
def test_every_tally_agrees_with_the_plain_reference(changes):
    world = world_of(**{"cycles": 120, "prey_speed": 0.15, "hold_cycles": 20} | changes)
    rules, team, count = world.settings, hunters(world), 4
    members = np.arange(world.predators)[None]
    counted = world.play(Batch(team, members, np.zeros(1, int), count, STREAM, counting=True)).counted
    for number, episode in enumerate(world.record(team, STREAM, range(count), 1, True)):
        frames = [reference.Reference(rules, poses, episode.scene["discs"]) for poses in episode.poses]
        held = episode.channels["caught"][1:, rules.predators :]
        expected = Counter(time_to_capture=held.any(axis=1).argmax() if held.any() else rules.cycles)
        for cycle, wheels in enumerate(episode.channels["wheels"][:-1]):
            expected.update(frames[cycle + 1].tallies(frames[cycle], wheels, held[cycle]))
        assert {name: values[0, number] for name, values in counted.items()} == pytest.approx(
            expected, rel=1e-3
        )
    assert all(values.any() for values in counted.values())
