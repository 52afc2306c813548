"""Placing the hexapods, moving them, and ending the episode."""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, any_lane, inline, kernel, lookup, row, sqrt, to_float, where
from simulation.lanes.geometry import squared, turn
from simulation.lanes.randomness import PLACE_DRAWS, random_heading, random_point, seed
from simulation.worlds.hexapod.state import Physics, Robot, stride_of

# Further than any predator in any field.
_NO_THREAT = 1e6


@kernel
def draw_homes(robots: Array, physics: Physics, stream_key: int) -> None:
    """Starting poses for each lane's episode: the prey at the centre, and the predators out of its sight."""
    middle = physics.field / 2
    for index in range(len(robots)):
        robot = row(robots, index)
        seed(robot, stream_key)
        x = y = 0.0
        draw, unplaced = PLACE_DRAWS, index < len(robots) - 1
        while any_lane(unplaced):
            new_x, new_y = random_point(robot, draw)
            x, y = where(unplaced, new_x * middle, x), where(unplaced, new_y * middle, y)
            draw, unplaced = draw - 1, squared(x, y) <= physics.sight * physics.sight
        robot.home[0], robot.home[1] = middle + x, middle + y
        robot.home[2], robot.home[3] = random_heading(robot)


@kernel
def reset(robots: Array, physics: Physics, stream_key: int) -> None:
    """Start the episode that a lane names, in each lane whose prey has 0 steps. Other lanes go on."""
    prey = row(robots, len(robots) - 1)
    new = prey.steps == 0
    seed(prey, stream_key)
    if physics.fresh_starts:
        draw_homes(robots, physics, stream_key)
    for index in range(len(robots)):
        robot = row(robots, index)
        robot.x, robot.y = where(new, robot.home[0], robot.x), where(new, robot.home[1], robot.y)
        robot.cos, robot.sin = where(new, robot.home[2], robot.cos), where(new, robot.home[3], robot.sin)
        robot.alert, robot.out = where(new, 0, robot.alert), where(new, 0, robot.out)
        robot.next_gene, robot.repeats_done = (
            where(new, 0, robot.next_gene),
            where(new, 0, robot.repeats_done),
        )
    prey.caught, prey.score = where(new, 0, prey.caught), where(new, 0, prey.score)


@kernel
def step(robots: Array, physics: Physics) -> None:
    """All move at once, each by its gait. The prey's `score` is then set in each lane whose episode has ended."""
    prey = row(robots, len(robots) - 1)
    prey.moves += 1
    _walk(prey, len(robots) - 1, physics)
    threat_x = threat_y = _NO_THREAT
    threat2 = _NO_THREAT * _NO_THREAT
    for index in range(len(robots) - 1):
        predator = row(robots, index)
        prey.moves += 1 - predator.out
        _walk(predator, index, physics)
        to_x, to_y = predator.x - prey.x, predator.y - prey.y
        distance2 = where(predator.out != 0, _NO_THREAT * _NO_THREAT, squared(to_x, to_y))
        nearer = distance2 < threat2
        threat_x, threat_y = where(nearer, to_x, threat_x), where(nearer, to_y, threat_y)
        threat2 = min(distance2, threat2)
        _notice(predator, physics, distance2 <= physics.sight * physics.sight)
    prey.threat_x, prey.threat_y = threat_x, threat_y
    prey.alert = where(threat2 <= physics.sight * physics.sight, 1, 0)
    _judge(prey, physics, threat2)


@inline
def _walk(robot: Robot, index: int, physics: Physics) -> None:
    """Half the turn, the stride, the other half. A robot that has left the field stands for good."""
    robot.gait = where(robot.out != 0, 0, robot.gait)
    way_x, way_y = turn(
        robot, lookup(physics.half_cos, index, robot.gait), lookup(physics.half_sin, index, robot.gait)
    )
    stride = stride_of(robot, index, physics)
    robot.x, robot.y = robot.x + way_x * stride, robot.y + way_y * stride
    robot.out = where((min(robot.x, robot.y) < 0) | (max(robot.x, robot.y) > physics.field), 1, 0)


@inline
def _notice(predator: Robot, physics: Physics, sees_prey: Lanes) -> None:
    """At its first sight of the prey, a predator switches for good to the start of its second cycle."""
    first_sight = sees_prey & (predator.alert == 0)
    predator.next_gene = where(first_sight, physics.cycle_genes, predator.next_gene)
    predator.repeats_done = where(first_sight, 0, predator.repeats_done)
    predator.alert = where(sees_prey, 1, predator.alert)


@inline
def _judge(prey: Robot, physics: Physics, threat2: Lanes) -> None:
    """An episode scores its steps. A capture adds field / sqrt(distance / capture distance)."""
    prey.steps += 1
    caught = (prey.out == 0) & (threat2 <= physics.capture_distance * physics.capture_distance)
    prey.caught = where(caught, 1, 0)
    prey.score = where(caught | (prey.out != 0) | (prey.steps >= physics.steps), to_float(prey.steps), 0)
    if any_lane(caught):
        closeness = max(sqrt(threat2) / physics.capture_distance, physics.closest_capture)
        prey.score += where(caught, physics.field / sqrt(closeness), 0)
