"""Small runs whose digests pin the engine. `python -m tests.simulation.golden` prints them, as golden.json."""

import json

from simulation.config.model import parse_config
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.driver import Evolution

KHEPERA = {"kind": "khepera", "arena_mm": 400, "cycles": 200, "learning_rate": 0.01}
HEXAPOD = {"kind": "hexapod", "capture_distance": 30}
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
}


def digests(threads=1):
    found = {"engine version": ENGINE_VERSION}
    for name, (world, method) in RUNS.items():
        table = {"generations": 6, "episodes": 5, "test_episodes": 100, "world": world}
        evolution = Evolution(parse_config(table | {"method": method | {"population": 30}}), threads=threads)
        evolution.advance()
        found[name] = evolution.result().digest
    return found


if __name__ == "__main__":
    print(json.dumps(digests(), indent=2))
