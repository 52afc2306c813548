"""The arena's outline: a walled square, a walled circle, or a square whose edges wrap round."""

from simulation.lanes import Lanes, inline, sqrt, where
from simulation.lanes.geometry import clip, squared
from simulation.worlds.khepera.state import Physics

# Keeps a direction finite when two points coincide.
TINY_MM2 = 1e-6
# Further than anything can be sensed or touched, in any arena.
FAR_MM = 1e6


@inline
def shortest(physics: Physics, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """An offset by the shortest way, which in a wrapped arena may cross an edge."""
    if physics.wrapped:
        return _folded(physics, x, -physics.middle_mm), _folded(physics, y, -physics.middle_mm)
    return x, y


@inline
def confined(physics: Physics, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """Where a robot ends up that would go to (x, y): stopped by the wall, or back in by the opposite edge."""
    if physics.wrapped:
        return _folded(physics, x, 0), _folded(physics, y, 0)
    if physics.round:
        out_x, out_y = x - physics.middle_mm, y - physics.middle_mm
        share = (physics.middle_mm - physics.radius_mm) / sqrt(squared(out_x, out_y) + TINY_MM2)
        return (
            where(share < 1, physics.middle_mm + out_x * share, x),
            where(share < 1, physics.middle_mm + out_y * share, y),
        )
    far_mm = physics.arena_mm - physics.radius_mm
    return clip(x, physics.radius_mm, far_mm), clip(y, physics.radius_mm, far_mm)


@inline
def wall_distance(physics: Physics, x: Lanes, y: Lanes) -> Lanes:
    """From a point to the outer wall."""
    if physics.wrapped:
        return x + FAR_MM
    if physics.round:
        return physics.middle_mm - sqrt(squared(x - physics.middle_mm, y - physics.middle_mm))
    return min(min(x, physics.arena_mm - x), min(y, physics.arena_mm - y))


@inline
def _folded(physics: Physics, value: Lanes, lowest: float) -> Lanes:
    value = where(value < lowest, value + physics.arena_mm, value)
    return where(value >= lowest + physics.arena_mm, value - physics.arena_mm, value)
