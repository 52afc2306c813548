"""What stands in the arena. A table of obstacles has the walls, then the fixed discs, then the scattered ones.

Each robot notes which are near it, one bit for each, so those that no lane is near cost almost nothing.
"""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, any_lane, inline, row, sqrt, where
from simulation.lanes.geometry import clip, squared
from simulation.lanes.randomness import PLACE_DRAWS, random_point, seed
from simulation.worlds.khepera.arena import FAR_MM, shortest, wall_distance
from simulation.worlds.khepera.state import Obstacle, Physics, Robot

EVERY_OBSTACLE = -1


@inline
def scatter(obstacles: Array, physics: Physics, stream_key: int, episode: Lanes) -> None:
    """Put each scattered disc anywhere within the walls. Discs may overlap."""
    for index in range(len(obstacles) - physics.scattered, len(obstacles)):
        disc = row(obstacles, index)
        disc.episode = episode
        seed(disc, stream_key)
        draw, unplaced = PLACE_DRAWS, True
        while any_lane(unplaced):
            x, y = random_point(disc, draw)
            disc.x = where(unplaced, physics.middle_mm + x * physics.scatter_mm, disc.x)
            disc.y = where(unplaced, physics.middle_mm + y * physics.scatter_mm, disc.y)
            draw, unplaced = draw - 1, wall_distance(physics, disc.x, disc.y) < disc.radius


@inline
def to_obstacle(obstacles: Array, index: int, physics: Physics, x: Lanes, y: Lanes) -> tuple[Lanes, Lanes]:
    """From a point to a disc's centre, or to the nearest point of a wall."""
    obstacle = row(obstacles, index)
    to_x, to_y = shortest(physics, obstacle.x - x, obstacle.y - y)
    if index < physics.walls:
        along = clip((to_x * obstacle.reach_x + to_y * obstacle.reach_y) * obstacle.per_reach2, -1, 1)
        to_x, to_y = to_x - along * obstacle.reach_x, to_y - along * obstacle.reach_y
    return to_x, to_y


@inline
def obstacles_within(obstacles: Array, physics: Physics, x: Lanes, y: Lanes, distance_mm: float) -> Lanes:
    """The set of obstacles whose surface is closer to a point than this."""
    found = 0
    for index in range(len(obstacles)):
        to_x, to_y = to_obstacle(obstacles, index, physics, x, y)
        bound_mm = row(obstacles, index).radius + distance_mm
        found = where(squared(to_x, to_y) < bound_mm * bound_mm, found | 1 << index, found)
    return found


@inline
def clearance(obstacles: Array, physics: Physics, x: Lanes, y: Lanes) -> Lanes:
    """From a point to the nearest wall or obstacle."""
    nearest_mm = min(wall_distance(physics, x, y), FAR_MM)
    if physics.obstructed:
        for index in range(len(obstacles)):
            to_x, to_y = to_obstacle(obstacles, index, physics, x, y)
            nearest_mm = min(nearest_mm, sqrt(squared(to_x, to_y)) - row(obstacles, index).radius)
    return nearest_mm


@inline
def is_hidden(
    obstacles: Array, among: Lanes, physics: Physics, robot: Robot, to_x: Lanes, to_y: Lanes
) -> Lanes:
    """Whether any of a set of obstacles crosses the line of sight from a robot's centre along `to`."""
    hidden = False
    if any_lane(among != 0):
        half_x, half_y = to_x * 0.5, to_y * 0.5
        for index in range(len(obstacles)):
            counts = among & 1 << index != 0
            if any_lane(counts):
                obstacle = row(obstacles, index)
                x, y = shortest(physics, obstacle.x - robot.x - half_x, obstacle.y - robot.y - half_y)
                if index < physics.walls:
                    hidden |= counts & _crosses_wall(obstacle, x, y, half_x, half_y)
                else:
                    hidden |= counts & _crosses_disc(obstacle, x, y, half_x, half_y)
    return hidden


@inline
def _crosses_wall(wall: Obstacle, x: Lanes, y: Lanes, half_x: Lanes, half_y: Lanes) -> Lanes:
    """For a line from -half to half, and a wall with its middle at (x, y): each parts the other's ends."""
    slant = abs(half_x * wall.reach_y - half_y * wall.reach_x)
    return (abs(x * half_y - y * half_x) <= slant) & (abs(x * wall.reach_y - y * wall.reach_x) < slant)


@inline
def _crosses_disc(disc: Obstacle, x: Lanes, y: Lanes, half_x: Lanes, half_y: Lanes) -> Lanes:
    """Likewise for a disc. Its distance from the line is found beside the line and beyond its ends, times half²."""
    half2 = squared(half_x, half_y)
    aside, beyond = x * half_y - y * half_x, max(abs(x * half_x + y * half_y) - half2, 0)
    return squared(aside, beyond) < disc.radius * disc.radius * half2
