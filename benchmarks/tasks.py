"""What objectives, arenas and controllers cost, against the first release on the paper's world."""

import io
import json
import os
import statistics
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from benchmarks.figures import Figure

RELEASE = "f181bbf"
ROOT = Path(__file__).parents[1]
ROUNDS = 15
# Each case, and the least share of the release's rate that it should reach.
CASES: dict[str, tuple[dict[str, Any], float | None]] = {
    "the paper's world": ({}, 1.0),
    "two discs": ({"world": {"obstacles": [[300, 400, 50], [700, 600, 50]]}}, 0.7),
    "two walls": ({"world": {"walls": [[300, 200, 300, 500], [700, 600, 500, 800]]}}, 0.7),
    "32 scattered discs": ({"world": {"scattered_obstacles": 32, "scattered_radius_mm": 20}}, None),
    "a round arena": ({"world": {"arena": "round"}}, None),
    "a wrapped arena": ({"world": {"arena": "wrapped"}}, None),
    "an objective that needs tallies": ({"objective": {"closeness": 0.01}}, None),
    "eight recurrent units": ({"controller": {"hidden": 8, "memory": True}}, 0.4),
    "the largest controller": (
        {"controller": {"hidden": 32, "memory": True, "signals": 4, "sees_mates": True}},
        None,
    ),
    "the same among discs, in a round arena": (
        {
            "world": {"arena": "round", "scattered_obstacles": 2},
            "controller": {"hidden": 32, "memory": True, "signals": 4, "sees_mates": True},
        },
        None,
    ),
}
# Runs in either tree. It prints the seconds to compile, and then a rate for each line that it is sent.
_TIMER = """
import importlib, json, sys, time
parse_config = importlib.import_module(sys.argv[1]).parse_config
Evolution = importlib.import_module(sys.argv[2]).Evolution
table, started = json.loads(sys.argv[3]), time.process_time()
evolved = Evolution(parse_config(table | {"generations": 64}))
evolved.advance(should_stop=lambda: True)
compiling = time.process_time() - started
evolved.advance()
print(compiling, flush=True)
for _ in sys.stdin:
    again, started = Evolution(parse_config(table | {"generations": 72}), evolved.checkpoint()), time.process_time()
    again.advance()
    print((again.robot_steps - evolved.robot_steps) / (time.process_time() - started), flush=True)
"""


class _Timer:
    """Generations 64 to 71 of the default run, in a process of its own with an empty kernel cache."""

    def __init__(self, stack: ExitStack, tree: Path, modules: list[str], table: dict[str, Any]) -> None:
        cache = stack.enter_context(tempfile.TemporaryDirectory())
        self._process: Any = subprocess.Popen(
            [sys.executable, "-c", _TIMER, *modules, json.dumps(table)],
            cwd=tree,
            env=os.environ | {"PYTHONPATH": str(tree), "NUMBA_CACHE_DIR": cache},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            text=True,
        )
        stack.enter_context(self._process)
        self.compiling = self._answer()

    def rate(self) -> float:
        print(file=self._process.stdin, flush=True)
        return self._answer()

    def _answer(self) -> float:
        return float(self._process.stdout.readline())


def figures() -> Iterator[Figure]:
    with ExitStack() as stack:
        tree = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        archive = subprocess.check_output(["git", "archive", RELEASE, "simulation"], cwd=ROOT)
        with tarfile.open(fileobj=io.BytesIO(archive)) as files:
            files.extractall(tree, filter="data")
        release = _Timer(stack, tree, ["simulation.config", "simulation.driver"], {})
        slowest = 0.0
        for name, (table, goal) in CASES.items():
            with ExitStack() as own:
                ours = _Timer(own, ROOT, ["simulation.config.model", "simulation.evolution.driver"], table)
                share = statistics.median(ours.rate() / release.rate() for _ in range(ROUNDS))
            slowest = max(slowest, ours.compiling)
            yield Figure(f"Khepera against {RELEASE}'s rate: {name}", share, "%", goal)
        yield Figure("The slowest of these to compile", slowest, "s", 10, "lower")
