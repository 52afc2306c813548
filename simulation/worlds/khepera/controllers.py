"""The one-layer networks that drive the wheels, and lifetime learning.

Weights are laid out as: each input to the left wheel, each input to the right wheel, the bias of both.
"""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, inline, kernel, row
from simulation.lanes.geometry import clip
from simulation.worlds.khepera.settings import MAX_WEIGHT, SENSORS
from simulation.worlds.khepera.state import INPUTS, Physics, Robot


@kernel
def decide(robots: Array, physics: Physics) -> None:
    """Set every robot's wheels from its inputs, as shares of its top speed."""
    for index in range(physics.predators):
        robot = row(robots, index)
        robot.wheels[0], robot.wheels[1] = _outputs(robot, robot.weights, INPUTS)
        if physics.learning:
            _learn(robot, physics)
    for index in range(physics.predators, len(robots)):
        robot = row(robots, index)
        robot.wheels[0], robot.wheels[1] = _outputs(robot, robot.weights, SENSORS)


@inline
def _outputs(robot: Robot, weights: Lanes, inputs: int) -> tuple[Lanes, Lanes]:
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
    taught_left, taught_right = _outputs(robot, robot.teacher, INPUTS)
    left, right = (
        _delta(physics, robot.wheels[0], taught_left),
        _delta(physics, robot.wheels[1], taught_right),
    )
    for place in range(INPUTS):
        _nudge(robot, place, left * robot.inputs[place])
        _nudge(robot, INPUTS + place, right * robot.inputs[place])
    _nudge(robot, 2 * INPUTS, left + right)


@inline
def _delta(physics: Physics, wheel: Lanes, taught: Lanes) -> Lanes:
    """rate·(t − o)·o·(1 − o) for logistic units o and t, in terms of wheel = 2o − 1."""
    return (taught - wheel) * (1 - wheel * wheel) * (physics.learning_rate / 8)


@inline
def _nudge(robot: Robot, place: int, change: Lanes) -> None:
    robot.weights[place] = clip(robot.weights[place] + change, -MAX_WEIGHT, MAX_WEIGHT)
