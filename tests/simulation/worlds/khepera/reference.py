"""The Khepera world written plainly: float64, angles, trigonometry and `exp`, one robot at a time."""

import math

import numpy as np


class Reference:
    """One cycle's physics. `close_call` is set when rounding alone could have flipped a decision."""

    def __init__(self, settings, poses):
        self.s = settings
        self.places = [np.array(pose[:2], float) for pose in poses]
        self.headings = [math.atan2(pose[3], pose[2]) for pose in poses]
        self.close_call = False

    def less(self, value, bound):
        self.close_call |= abs(value - bound) < 2e-3
        return value < bound

    def inputs(self, robot, noise):
        s, radius = self.s, self.s.body_mm / 2
        x, y = here = self.places[robot] + np.array(noise) * s.noise_mm
        walls = [(x, math.pi), (s.arena_mm - x, 0), (y, -math.pi / 2), (s.arena_mm - y, math.pi / 2)]
        infrared, light = np.zeros(8), np.zeros(8)
        for sensor, degrees in enumerate(s.sensor_angles):
            facing = self.headings[robot] + math.radians(degrees)
            for distance, bearing in walls:
                lost = distance - radius + s.wall_falloff_mm * (1 - math.cos(bearing - facing))
                infrared[sensor] += np.clip((s.wall_reach_mm[sensor] - lost) / s.wall_ramp_mm, 0, 1)
            for other, place in enumerate(self.places):
                if other == robot:
                    continue
                distance, bearing = math.dist(place, here), math.atan2(place[1] - y, place[0] - x)
                lost = distance - s.body_mm + s.robot_falloff_mm * (1 - math.cos(bearing - facing))
                infrared[sensor] += np.clip((s.robot_reach_mm[sensor] - lost) / s.robot_ramp_mm, 0, 1)
                if other >= s.predators and not (s.shadows and self.shaded(robot, here, place)):
                    fading = max(1 - distance / (s.light_range * s.arena_mm), 0)
                    light[sensor] += max(math.cos(bearing - facing), 0) * fading
        return np.minimum([*infrared, *light] if robot < s.predators else infrared, 1)

    def shaded(self, robot, here, lamp):
        for mate in set(range(self.s.predators)) - {robot}:
            share = (self.places[mate] - here) @ (lamp - here) / math.dist(lamp, here) ** 2
            nearest = here + share * (lamp - here)
            if 0 < share < 1 and self.less(math.dist(nearest, self.places[mate]), self.s.body_mm / 2):
                return True
        return False

    def move(self, robot, wheels):
        s = self.s
        top = s.speed_mm_s * s.cycle_s * (1 if robot < s.predators else s.prey_speed)
        left, right = np.array(wheels, float) * top
        turn = (right - left) / s.axle_mm
        way = self.headings[robot] + turn / 2
        self.headings[robot] += turn
        here, move = self.places[robot], (left + right) / 2 * np.array([math.cos(way), math.sin(way)])
        others = [place for other, place in enumerate(self.places) if other != robot]
        for place in others:
            if self.less(math.dist(here + move, place), s.body_mm):
                toward = (place - here) / math.dist(place, here)
                move = move - max(move @ toward, 0) * toward
        target = np.clip(here + move, s.body_mm / 2, s.arena_mm - s.body_mm / 2)
        if not any(self.less(math.dist(target, place), s.body_mm) for place in others):
            self.places[robot] = target


def logistic_outputs(weights, inputs):
    count = len(inputs)
    return 1 / (1 + np.exp(-(weights[: 2 * count].reshape(2, count) @ inputs + weights[2 * count])))


def learned(weights, teacher, inputs, rate):
    outputs = logistic_outputs(weights, inputs)
    deltas = rate * (logistic_outputs(teacher, inputs) - outputs) * outputs * (1 - outputs)
    return np.clip(weights + np.array([*np.outer(deltas, inputs).ravel(), deltas.sum()]), -10, 10)


def held(settings, path):
    """Whether a prey that follows this path of places is held after each cycle."""
    if settings.hold_rule == "zero_speed":
        still = settings.still_speed * settings.speed_mm_s * settings.cycle_s * settings.prey_speed
        return [math.dist(*path[cycle : cycle + 2]) <= still for cycle in range(len(path) - 1)]
    anchor, since, marks = path[0], 0, []
    for cycle, place in enumerate(path[1:], 1):
        if math.dist(place, anchor) > settings.body_mm / 2:
            anchor, since = place, cycle
        marks.append(cycle - since >= settings.cycles_to_hold)
    return marks
