"""The `.sample` files of a made-up robot, from the slow reference of the Khepera world."""

from simulation.worlds.khepera.settings import KheperaSettings
from tests.simulation.worlds.khepera.reference import Reference

ROBOT = {
    "sensor_angles": [80, 45, 15, -10, -40, -85, -150, 160],
    "wall_reach_mm": [40, 38, 36, 34, 35, 37, 39, 41],
    "wall_falloff_mm": 55,
    "wall_ramp_mm": 20,
    "robot_reach_mm": [30, 28, 26, 24, 25, 27, 29, 31],
    "robot_falloff_mm": 80,
    "robot_ramp_mm": 12,
}


def sampled(thing):
    """What the simulated robot reads while it turns on the spot, 10 degrees at a time."""
    lines = ["8 36 10 4 4"]
    for turn, gap in enumerate(range(4, 44, 4)):
        lines.append(f"TURN {turn}")
        beside = [(972.5 - gap, 500), (100, 100)] if thing == "wall" else [(445 - gap, 500), (500, 500)]
        scene = Reference(KheperaSettings(predators=0, prey=2, **ROBOT), [(*place, 1, 0) for place in beside])
        for angle in range(0, 360, 10):
            scene.headings[0] = angle * 3.14159265 / 180
            lines.append(" ".join(f"{reading:.6f}" for reading in scene.inputs(0, (0, 0))))
    return "\n".join([*lines, "END", ""])
