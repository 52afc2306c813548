"""Small runs whose digests pin the engine. `python -m tests.simulation.golden` prints them, as golden.json."""

import json

from simulation.config.model import parse_config
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.driver import Evolution
from simulation.worlds.hexapod.settings import assumed_gaits

KHEPERA = {"kind": "khepera", "arena_mm": 400, "cycles": 200, "learning_rate": 0.01}
HEXAPOD = {"kind": "hexapod", "capture_distance": 30}
CLUTTER = {
    "arena_mm": 500,
    "obstacles": [[120, 330, 35]],
    "walls": [[240, 120, 300, 300]],
    "scattered_obstacles": 2,
    "scattered_radius_mm": 15,
    "predator_speeds": [1, 1.1, 0.7],
}
GAITS = [assumed_gaits(), assumed_gaits(36, 9)]
RUNS = {
    "multiple pools": (KHEPERA, {"kind": "multiple_pools"}),
    "learning clones": (KHEPERA | {"learning": True, "predators": 6, "prey": 2}, {"kind": "single_pool"}),
    "zero speed": (
        KHEPERA | {"hold_rule": "zero_speed"},
        {"kind": "best_partner", "selection": "tournament"},
    ),
    "pal": (HEXAPOD, {"kind": "pal", "sample_size": 3, "period": 4}),
    "fresh starts": (HEXAPOD | {"starts": "fresh"}, {"kind": "team_genome", "elitism": 2}),
    "islands": (HEXAPOD, {"kind": "islands", "period": 2, "selection": "universal"}),
    "islands of clones": (KHEPERA, {"kind": "islands", "clones": True, "first_mutations": 5, "half_life": 2}),
    "cluttered": (KHEPERA | CLUTTER, {"kind": "team_genome", "selection": "roulette"}),
    "unequal hexapods": (
        HEXAPOD | {"predators": 2, "predator_gaits": GAITS, "prey_speed": 0.9},
        {"kind": "islands"},
    ),
}
TASKS = {
    "cluttered": {
        "controller": {"hidden": 3, "memory": True, "signals": 2, "sees_mates": True},
        "objective": {"closeness": 0.3, "spread": 0.1, "energy": -1, "bumps": -0.1},
        "curriculum": {"start.world.prey_speed": 0.6, "stages": 2, "period": 2},
    },
    "unequal hexapods": {"objective": {"closeness": 10, "spread": 1, "closest_approach": -1}},
}


def digests(threads=1):
    found = {"engine version": ENGINE_VERSION}
    for name, (world, method) in RUNS.items():
        table = {"generations": 6, "episodes": 5, "test_episodes": 100, "world": world, **TASKS.get(name, {})}
        evolution = Evolution(parse_config(table | {"method": method | {"population": 30}}), threads=threads)
        evolution.advance()
        found[name] = evolution.result().digest
    return found


if __name__ == "__main__":
    print(json.dumps(digests(), indent=2))
