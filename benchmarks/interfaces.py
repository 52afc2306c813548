"""Python and the command line: start-up, the work around the kernel, and growth with the size of the job."""

import tempfile
import time
from collections.abc import Callable, Iterator

from benchmarks.figures import Figure
from benchmarks.timing import REPEATS, preset, python
from simulation.evolution.driver import Evolution

_FIRST_GENERATION = """
import simulation.config_files, simulation.evolution.driver
simulation.evolution.driver.Evolution(simulation.config_files.load_config("quickstart")).advance(seconds=0)
"""
# As a worker does it: each slice of history is handed on and dropped.
_PEAK_MEMORY = """
import sys, psutil, simulation.config_files, simulation.evolution.driver
config = simulation.config_files.load_config("blumenthal-parker", ["generations=" + sys.argv[1]])
evolution, peak = simulation.evolution.driver.Evolution(config), 0
while not evolution.done:
    evolution.advance(seconds=0.2), evolution.checkpoint()
    peak = max(peak, psutil.Process().memory_info().rss)
print(peak, evolution.seconds / evolution.robot_steps)
"""


def figures() -> Iterator[Figure]:
    first = min(python("-c", _FIRST_GENERATION)[1] for _ in range(REPEATS))
    yield Figure("Python, from a warm start to the first generation", first, "s", 2, "lower")
    whole = min(_evolve("quickstart", "--set=generations=1") for _ in range(REPEATS))
    yield Figure("`evolve`, a whole run of one generation, with its result", whole, "s", 2, "lower")
    with tempfile.TemporaryDirectory() as folder:
        yield Figure(
            "… with `--out`: tables and figures",
            _evolve("quickstart", "--set=generations=1", "--out", folder),
            "s",
        )

    evolution = Evolution(preset("quickstart", generations=30))
    evolution.advance()
    yield Figure("A checkpoint", _milliseconds(evolution.checkpoint), "ms")
    yield Figure("Recording an episode for a viewer", _milliseconds(lambda: _record(evolution)), "ms")
    yield Figure(
        "A result: final team, fresh episodes, baselines, roles", _milliseconds(evolution.result), "ms"
    )

    for name, words, size in (("quickstart", "Khepera", 200), ("blumenthal-parker", "hexapod", 8192)):
        study = (name, f"--set=generations={size}", "--set=replications=8")
        gain = _evolve(*study, "--threads=1") / _evolve(*study, "--threads=2")
        yield Figure(f"`evolve`, a {words} study on two cores against one, start-up included", gain, "×", 1.8)
    few, many = (
        _evolve("quickstart", "--set=generations=5", f"--set=replications={n}", "--threads=1")
        for n in (8, 80)
    )
    yield Figure("Ten times the runs: time", many / few, "×", 10.5, "lower")
    short, long = (list(map(float, python("-c", _PEAK_MEMORY, str(n))[0].split())) for n in (2048, 20480))
    yield Figure("Ten times the generations: time per robot-step", long[1] / short[1], "×", 1.1, "lower")
    yield Figure("Ten times the generations: a worker's peak memory", long[0] / short[0], "×", 1.1, "lower")


def _evolve(*arguments: str) -> float:
    return python("manage.py", "evolve", *arguments)[1]


def _record(evolution: Evolution) -> object:
    return evolution.evaluator.record(evolution.champion, 0).to_json()


def _milliseconds(work: Callable[[], object]) -> float:
    times = []
    for _ in range(REPEATS):
        started = time.perf_counter()
        work()
        times.append(time.perf_counter() - started)
    return 1000 * min(times)
