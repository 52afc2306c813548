"""The networks that drive the wheels, and lifetime learning. `network.py` lays out their weights."""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, inline, kernel, row
from simulation.lanes.geometry import clip
from simulation.worlds.khepera.network import MAX_WEIGHT, SENSORS
from simulation.worlds.khepera.state import Physics, Robot


@kernel
def decide(robots: Array, physics: Physics) -> None:
    """Set every robot's wheels from its senses, as shares of its top speed, and every predator's signals."""
    for index in range(physics.predators):
        robot = row(robots, index)
        if physics.hidden:
            _think(robot, physics)
        if physics.signals:
            for signal in range(physics.signals):
                robot.signals[signal] = max(_unit(robot, signal * (physics.inputs + 1), physics.inputs), 0)
        robot.wheels[0], robot.wheels[1] = _wheels(robot, robot.weights, physics.inputs)
        if physics.learning:
            _learn(robot, physics)
    for index in range(physics.predators, len(robots)):
        robot = row(robots, index)
        robot.wheels[0], robot.wheels[1] = _wheels(robot, robot.weights, SENSORS)


@inline
def _think(robot: Robot, physics: Physics) -> None:
    """All hidden units change at once, so with memory each reads the others as they were."""
    for unit in range(physics.hidden):
        first = physics.signal_genes + unit * (physics.hidden_reads + 1)
        robot.next_hidden[unit] = _unit(robot, first, physics.hidden_reads)
    for unit in range(physics.hidden):
        robot.inputs[physics.senses + unit] = robot.next_hidden[unit]


@inline
def _unit(robot: Robot, first: int, inputs: int) -> Lanes:
    """The unit whose weights start at `first`. Two sums take turns, as one would wait for each addition."""
    total, waiting = robot.unit_weights[first + inputs], 0.0
    for place in range(inputs):
        total, waiting = waiting, total + robot.unit_weights[first + place] * robot.inputs[place]
    return _squash(total + waiting)


@inline
def _wheels(robot: Robot, weights: Lanes, inputs: int) -> tuple[Lanes, Lanes]:
    left = right = weights[2 * inputs]
    for place in range(inputs):
        left += weights[place] * robot.inputs[place]
        right += weights[inputs + place] * robot.inputs[place]
    return _squash(left), _squash(right)


@inline
def _squash(z: Lanes) -> Lanes:
    """2·logistic(z) − 1, to within 0.0015, by a Padé approximant: `exp` differs between CPUs."""
    z2 = z * z
    return clip(z * (15120 + z2 * (420 + z2)) / (30240 + z2 * (3360 + z2 * 30)), -1, 1)


@inline
def _learn(robot: Robot, physics: Physics) -> None:
    """One delta-rule step of the motor weights toward the teaching units' outputs."""
    taught_left, taught_right = _wheels(robot, robot.teacher, physics.inputs)
    left, right = (
        _delta(physics, robot.wheels[0], taught_left),
        _delta(physics, robot.wheels[1], taught_right),
    )
    for place in range(physics.inputs):
        _nudge(robot, place, left * robot.inputs[place])
        _nudge(robot, physics.inputs + place, right * robot.inputs[place])
    _nudge(robot, 2 * physics.inputs, left + right)


@inline
def _delta(physics: Physics, wheel: Lanes, taught: Lanes) -> Lanes:
    """rate·(t − o)·o·(1 − o) for logistic units o and t, in terms of wheel = 2o − 1."""
    return (taught - wheel) * (1 - wheel * wheel) * (physics.learning_rate / 8)


@inline
def _nudge(robot: Robot, place: int, change: Lanes) -> None:
    robot.weights[place] = clip(robot.weights[place] + change, -MAX_WEIGHT, MAX_WEIGHT)
