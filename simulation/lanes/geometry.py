"""Geometry that both worlds use. A direction is a unit vector: its cosine and sine."""

from typing import Any

from simulation.lanes import Lanes, inline


@inline
def clip(value: Lanes, low: Lanes, high: Lanes) -> Lanes:
    return min(max(value, low), high)


@inline
def squared(x: Lanes, y: Lanes) -> Lanes:
    return x * x + y * y


@inline
def seen_from(robot: Any, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """A vector in the robot's own frame: how far ahead it points, and how far to the left."""
    return x * robot.cos + y * robot.sin, y * robot.cos - x * robot.sin


@inline
def turn(robot: Any, half_cos: Lanes, half_sin: Lanes) -> tuple[Lanes, Lanes]:
    """Turn a robot by twice an angle. Returns its heading half-way, which is the way that it moves."""
    way_cos = robot.cos * half_cos - robot.sin * half_sin
    way_sin = robot.sin * half_cos + robot.cos * half_sin
    cos, sin = way_cos * half_cos - way_sin * half_sin, way_sin * half_cos + way_cos * half_sin
    shrink = 1.5 - 0.5 * squared(cos, sin)  # one Newton step keeps rounding from changing its length
    robot.cos, robot.sin = cos * shrink, sin * shrink
    return way_cos, way_sin
