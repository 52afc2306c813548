"""Randomness inside kernels.

Each robot in each episode has a key of two int32 lanes, and its nth random number is a hash of the key and n.
Nothing is used up, so a lane that redraws or idles for its neighbours' sake is not changed by that.
"""

from typing import Any

from simulation.lanes import Lanes, any_lane, inline, sqrt, to_float, where

# Steps count up from 0, so the draws that set up an episode count down from these.
PLACE_DRAWS = -1
_HEADING_DRAWS = -(1 << 30)


@inline
def _hash(first: Lanes, second: Lanes, count: Lanes) -> Lanes:
    """Two rounds of multiply and shift (Wellons's lowbias32 constants), each taking in half of the key."""
    bits = first + count * 0x9E3779B9
    bits = (bits ^ (bits >> 16)) * 0x7FEB352D ^ second
    bits = (bits ^ (bits >> 15)) * 0x846CA68B
    return bits ^ (bits >> 16)


@inline
def seed(robot: Any, stream_key: int) -> None:
    """Give a robot the key of its `episode` and `identity` in a stream."""
    low, high = stream_key & 0xFFFFFFFF, stream_key >> 32
    robot.key[0] = _hash(robot.identity * 0x632BE5AB + low, high, robot.episode)
    robot.key[1] = _hash(robot.key[0] + high, low, robot.identity)


@inline
def random_bits(robot: Any, count: Lanes) -> Lanes:
    return _hash(robot.key[0], robot.key[1], count)


@inline
def random_point(robot: Any, count: Lanes) -> tuple[Lanes, Lanes]:
    """A point in the square from -1 to 1."""
    bits = random_bits(robot, count)
    return (to_float(bits & 0xFFFF) - 32767.5) * 2.0**-15, (to_float(bits >> 16) - 32767.5) * 2.0**-15


@inline
def random_heading(robot: Any) -> tuple[Lanes, Lanes]:
    """A unit vector, with no trigonometry: the direction of the first point that falls in the unit disc."""
    x = y = 0.0
    draw, outside = _HEADING_DRAWS, True
    while any_lane(outside):
        new_x, new_y = random_point(robot, draw)
        x, y = where(outside, new_x, x), where(outside, new_y, y)
        draw, outside = draw - 1, x * x + y * y > 1
    length = sqrt(x * x + y * y)
    return x / length, y / length
