"""The Khepera world written plainly: float64, angles, trigonometry and `exp`, one robot at a time."""

import itertools
import math

import numpy as np


def nearest_on(start, end, point):
    share = (point - start) @ (end - start) / max(math.dist(start, end) ** 2, 1e-30)
    return start + np.clip(share, 0, 1) * (end - start)


def side_of(start, end, point):
    """How far a point is to the left of a line."""
    (x, y), (to_x, to_y) = end - start, point - start
    return (x * to_y - y * to_x) / math.hypot(x, y)


def direction(angle):
    return np.array([math.cos(angle), math.sin(angle)])


class Reference:
    """One cycle's physics. `close_call` is set when rounding alone could have flipped a decision."""

    def __init__(self, settings, poses, discs=None):
        self.s = settings
        self.places = [np.array(pose[:2], float) for pose in poses]
        self.headings = [math.atan2(pose[3], pose[2]) for pose in poses]
        self.close_call = False
        # Each is (start, end, radius): a wall has no radius, and a disc no length.
        self.obstacles = [(np.array(wall[:2]), np.array(wall[2:]), 0) for wall in settings.walls]
        self.obstacles += [
            (np.array(disc[:2]), np.array(disc[:2]), disc[2]) for disc in discs or settings.obstacles
        ]
        laps = (-1, 0, 1) if settings.arena == "wrapped" else (0,)
        self.tiles = [settings.arena_mm * np.array(lap) for lap in itertools.product(laps, laps)]

    def less(self, value, bound):
        self.close_call |= abs(value - bound) < 2e-3
        return value < bound

    def image(self, place, here):
        """The copy of a place that is nearest, in a plane that is tiled with a wrapped arena."""
        return min((place + tile for tile in self.tiles), key=lambda copy: math.dist(copy, here))

    def core(self, obstacle, here):
        """A disc's centre, or the nearest point of a wall."""
        start, end, _ = self.obstacles[obstacle]
        points = (nearest_on(start + tile, end + tile, here) for tile in self.tiles)
        return min(points, key=lambda point: math.dist(point, here))

    def outer_walls(self, here):
        """The distance and bearing of each."""
        size, (x, y) = self.s.arena_mm, here
        if self.s.arena == "wrapped":
            return []
        if self.s.arena == "round":
            return [
                (size / 2 - math.dist(here, (size / 2, size / 2)), math.atan2(y - size / 2, x - size / 2))
            ]
        return [(x, math.pi), (size - x, 0), (y, -math.pi / 2), (size - y, math.pi / 2)]

    def clearance(self, here):
        to_obstacles = [
            math.dist(here, self.core(index, here)) - each[2] for index, each in enumerate(self.obstacles)
        ]
        return min([*to_obstacles, *(distance for distance, _ in self.outer_walls(here)), math.inf])

    def hidden(self, here, there, but=None):
        for index, tile in itertools.product(range(len(self.obstacles)), self.tiles):
            start, end, radius = self.obstacles[index]
            start, end = start + tile, end + tile
            if index == but:
                continue
            if radius and self.less(math.dist(start, nearest_on(here, there, start)), radius):
                return True
            if not radius and self.parts(start, end, here, there) and self.parts(here, there, start, end):
                return True
        return False

    def parts(self, start, end, one, other):
        return self.less(side_of(start, end, one), 0) != self.less(side_of(start, end, other), 0)

    def inputs(self, robot, noise, signals=()):
        s, network, centre = self.s, self.s.controller, self.places[robot]
        here, radius = centre + np.array(noise) * s.noise_mm, s.body_mm / 2
        facings = self.headings[robot] + np.radians(s.sensor_angles)
        infrared, light, mates, heard = np.zeros(8), np.zeros(8), np.zeros(4), np.zeros(network.signals)

        def reading(thing, gap, bearing):
            reach, falloff, ramp = (
                np.array(getattr(s, f"{thing}_{part}_mm")) for part in ("reach", "falloff", "ramp")
            )
            return np.clip((reach - gap - falloff * (1 - np.cos(bearing - facings))) / ramp, 0, 1)

        def in_sight(point, but=None):
            return not self.hidden(centre, centre + 0.99 * (point - centre), but)

        for distance, bearing in self.outer_walls(here):
            point = here + distance * direction(bearing)
            if s.arena == "square":  # straight across from the robot itself
                point = centre + direction(bearing) * ((point - centre) @ direction(bearing))
            if (seen := reading("wall", distance - radius, bearing)).any() and in_sight(point):
                infrared += seen
        for index, (_, _, size) in enumerate(self.obstacles):
            x, y = self.core(index, here) - here
            distance, bearing = math.hypot(x, y) - size, math.atan2(y, x)
            seen = reading("robot" if size else "wall", distance - radius, bearing)
            if seen.any() and in_sight(here + distance * direction(bearing), but=index):
                infrared += seen
        for other, place in enumerate(self.places):
            if other == robot or self.hidden(centre, self.image(place, centre)):
                continue
            x, y = self.image(place, here) - here
            self.close_call |= (
                s.arena == "wrapped" and max(abs(x), abs(y)) > s.arena_mm / 2 - 2 * s.noise_mm - 1
            )
            distance, bearing = math.hypot(x, y), math.atan2(y, x)
            fading = max(1 - distance / (s.light_range * s.arena_mm), 0)
            infrared += reading("robot", distance - s.body_mm, bearing)
            if other < s.predators:
                sides = self.headings[robot] + np.radians([0, 180, 90, -90])
                mates += np.maximum(np.cos(bearing - sides), 0) * fading
                heard += fading * signals[other] if network.signals else 0
            elif not (s.shadows and self.shaded(robot, here, here + np.array([x, y]))):
                light += np.maximum(np.cos(bearing - facings), 0) * fading
        senses = [*infrared, *light, *mates[: 4 * network.sees_mates], *heard]
        return np.minimum(senses if robot < s.predators else infrared, 1)

    def shaded(self, robot, here, lamp):
        for mate in set(range(self.s.predators)) - {robot}:
            place = self.image(self.places[mate], here)
            share = (place - here) @ (lamp - here) / math.dist(lamp, here) ** 2
            if 0 < share < 1 and self.less(
                math.dist(here + share * (lamp - here), place), self.s.body_mm / 2
            ):
                return True
        return False

    def move(self, robot, wheels):
        s, radius = self.s, self.s.body_mm / 2
        speed = (s.predator_speeds or [1] * s.predators)[robot] if robot < s.predators else s.prey_speed
        left, right = np.array(wheels, float) * s.speed_mm_s * s.cycle_s * speed
        turn = (right - left) / s.axle_mm
        here, move = self.places[robot], (left + right) / 2 * direction(self.headings[robot] + turn / 2)
        self.headings[robot] += turn
        # For each thing: where it is from some point, and how near to that the robot's centre may come.
        things = [
            (lambda point, place=place: self.image(place, point), s.body_mm)
            for other, place in enumerate(self.places)
            if other != robot
        ]
        things += [
            (lambda point, index=index: self.core(index, point), size + radius)
            for index, (_, _, size) in enumerate(self.obstacles)
        ]
        for locate, nearest in things:
            if self.less(math.dist(here + move, locate(here + move)), nearest):
                toward = (locate(here) - here) / math.dist(locate(here), here)
                move = move - (move @ toward) * toward
        target = self.confined(here + move)
        if not any(self.less(math.dist(target, locate(target)), nearest) for locate, nearest in things):
            self.places[robot] = target

    def confined(self, place):
        size, radius = self.s.arena_mm, self.s.body_mm / 2
        if self.s.arena == "wrapped":
            return place % size
        if self.s.arena == "round":
            return size / 2 + (place - size / 2) * min(
                (size / 2 - radius) / np.linalg.norm(place - size / 2), 1
            )
        return np.clip(place, radius, size - radius)

    def tallies(self, before, wheels, held):
        """What the cycle that led here from `before` adds, but for the time to the first hold."""
        s = self.s
        predators, prey = self.places[: s.predators], self.places[s.predators :]
        in_open = np.array([self.clearance(place) > 2 * s.body_mm for place in prey])
        offsets = np.array([[self.image(one, place) - place for place in prey] for one in predators])
        distances = np.linalg.norm(offsets, axis=2)
        moved = np.array(
            [
                math.dist(self.image(now, then), then)
                for now, then in zip(self.places, before.places, strict=True)
            ]
        )
        wanted = abs(wheels.mean(axis=1)) * s.steps_mm
        return {
            "held_in_open": np.mean(in_open & held),
            "closeness": np.mean(s.body_mm / distances.min(axis=1)),
            "closeness_in_open": np.mean((in_open * s.body_mm / distances).max(axis=1)),
            "spread": np.mean(1 - np.linalg.norm((offsets / distances[..., None]).mean(axis=0), axis=1)),
            "energy": np.mean(wheels[: s.predators] ** 2),
            "bumps": np.mean((moved < wanted - 0.05)[: s.predators]),
            "prey_travel": moved[s.predators :].mean(),
        }


def units(weights, inputs):
    """Rows of weights, each with its bias last."""
    return 2 / (1 + np.exp(-(weights[:, :-1] @ inputs + weights[:, -1]))) - 1


def unit_weights(network, genome):
    """Those of the signals, and of the hidden units."""
    senses = 16 + 4 * network.sees_mates + network.signals
    inputs = senses + network.hidden
    reads = inputs if network.memory else senses
    rest = genome[2 * inputs + 1 :].astype(float)
    signals, hidden = np.split(rest, [network.signals * (inputs + 1)])
    return signals.reshape(-1, inputs + 1), hidden[: network.hidden * (reads + 1)].reshape(-1, reads + 1)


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
