"""Which robots are close to which. Each lane has its own, so a crowded arena costs little more than a bare one."""

from simulation.core.arrays import Array
from simulation.lanes import Lanes, inline, row, where
from simulation.lanes.geometry import squared
from simulation.worlds.khepera.arena import FAR_MM, shortest
from simulation.worlds.khepera.obstacles import obstacles_within
from simulation.worlds.khepera.state import Physics


@inline
def find_neighbours(robots: Array, obstacles: Array, physics: Physics) -> None:
    """Note, for each robot, the others and the obstacles that it could sense or touch in the coming cycle."""
    for index in range(len(robots)):
        robot = row(robots, index)
        robot.near = 0
        for earlier in range(index):
            other = row(robots, earlier)
            to_x, to_y = shortest(physics, other.x - robot.x, other.y - robot.y)
            near = squared(to_x, to_y) < physics.near_mm * physics.near_mm
            robot.near = where(near, robot.near | 1 << earlier, robot.near)
            other.near = where(near, other.near | 1 << index, other.near)
        if physics.obstructed:
            robot.near_obstacles = obstacles_within(
                obstacles, physics, robot.x, robot.y, physics.near_obstacle_mm
            )


@inline
def next_neighbour(robots: Array, waiting: Lanes) -> tuple[Lanes, Lanes, Lanes]:
    """Where the first of a set of neighbours is, and the rest of the set. A lane with none gets nowhere."""
    first = waiting & -waiting
    x = y = -FAR_MM
    for index in range(len(robots)):
        other, chosen = row(robots, index), first == 1 << index
        x, y = where(chosen, other.x, x), where(chosen, other.y, y)
    return x, y, waiting ^ first
