"""The hexapod world written plainly: float64, angles and trigonometry, one episode at a time.

numba can compile it, and the benchmarks use it so, as the plain scalar kernel to beat.
"""

import math
from collections import namedtuple

import numpy as np
from numba.extending import register_jitable

from tests.simulation.worlds.reference_randomness import bits, key_of

NUMBERS = ("field", "sight", "capture_distance", "closest_capture", "feeding", "steps", "cycle_genes")
Rules = namedtuple("Rules", [*NUMBERS, "turns", "strides"])


def rules_of(settings):
    """Turns and strides are [robots, gaits]."""
    tables = [*(settings.predator_gaits or [settings.gaits] * settings.predators), settings.gaits]
    turns, strides = np.array([[(0, 0), *gaits] for gaits in tables], float).transpose(2, 0, 1).copy()
    strides[-1] *= settings.prey_speed
    return Rules(*(getattr(settings, name) for name in NUMBERS), np.radians(turns), strides.copy())


@register_jitable
def play(rules, team, starts, stream_key, episode, path):
    """Returns the score, whether it was a capture, the steps and the robot-steps. Fills `path` if it has room."""
    prey, key = len(team), key_of(stream_key, episode, -1)
    x, y = starts[:, 0].astype(np.float64), starts[:, 1].astype(np.float64)
    heading = np.arctan2(starts[:, 3], starts[:, 2]).astype(np.float64)
    out, cycle, gene, repeats = np.zeros((4, prey + 1), np.int64)
    nearest, threat, robot_steps = math.inf, 0, 0
    for step in range(1, rules.steps + 1):
        if nearest <= rules.sight:
            prey_gait = fleeing_gait(
                rules, math.atan2(y[prey] - y[threat], x[prey] - x[threat]) - heading[prey]
            )
        else:
            draw = bits(key, step - 1)
            prey_gait = 0 if (draw >> 8) / 2**24 < rules.feeding else draw % 32
        for robot in range(prey + 1):
            if not out[robot]:
                gait = prey_gait if robot == prey else next_gait(rules, team, robot, cycle, gene, repeats)
                x[robot] += rules.strides[robot, gait] * math.cos(
                    heading[robot] + rules.turns[robot, gait] / 2
                )
                y[robot] += rules.strides[robot, gait] * math.sin(
                    heading[robot] + rules.turns[robot, gait] / 2
                )
                heading[robot] += rules.turns[robot, gait]
                out[robot] = not (0 <= x[robot] <= rules.field and 0 <= y[robot] <= rules.field)
                robot_steps += 1
        if step < len(path):
            path[step, :, 0], path[step, :, 1] = x, y
        if out[prey]:
            return float(step), False, step, robot_steps
        nearest = math.inf
        for robot in range(prey):
            distance = (
                math.inf if out[robot] else math.sqrt((x[robot] - x[prey]) ** 2 + (y[robot] - y[prey]) ** 2)
            )
            if distance < nearest:
                nearest, threat = distance, robot
            if distance <= rules.sight and cycle[robot] == 0:
                cycle[robot], gene[robot], repeats[robot] = 1, 0, 0
        if nearest <= rules.capture_distance:
            closeness = max(nearest / rules.capture_distance, rules.closest_capture)
            return step + rules.field / math.sqrt(closeness), True, step, robot_steps
    return float(rules.steps), False, rules.steps, robot_steps


@register_jitable
def next_gait(rules, team, robot, cycle, gene, repeats):
    for _ in range(rules.cycle_genes + 1):
        gait, wanted = divmod(int(team[robot, cycle[robot] * rules.cycle_genes + gene[robot]]), 32)
        if repeats[robot] < wanted:
            repeats[robot] += 1
            return gait
        gene[robot], repeats[robot] = (gene[robot] + 1) % rules.cycle_genes, 0
    return 0


@register_jitable
def fleeing_gait(rules, wanted_turn):
    wanted_turn = (wanted_turn + math.pi) % math.tau - math.pi
    best, least = 0, math.inf
    for gait in range(1, 32):
        miss = abs(rules.turns[-1, gait] - wanted_turn)
        miss = min(miss, math.tau - miss)
        if rules.strides[-1, gait] > 0 and (
            miss < least or (miss == least and rules.strides[-1, gait] > rules.strides[-1, best])
        ):
            best, least = gait, miss
    return best
