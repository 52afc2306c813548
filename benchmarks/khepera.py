"""Khepera generations: against the peer, and across team sizes, learning, populations, methods and threads."""

import importlib.util
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure
from benchmarks.timing import EVOLVED, REPEATS, generation_rate, preset, python
from simulation.methods.base import MethodSettings


def figures() -> Iterator[Figure]:
    base = max(_rate() for _ in range(REPEATS))
    yield Figure("Khepera, 3 against 1, evolved teams, one core", base / 1e6, "M robot-steps/s")
    yield from _against_peer(base)
    yield Figure("… on two threads", _share(threads=2), "×", 1.7)
    yield Figure("… random teams (first generations, each tested)", _share(after=0, generations=4), "%")
    yield Figure("… with learning", _share(world__learning=True), "%", 0.75)
    for predators, prey, goal in ((2, 1, None), (6, 2, 0.6), (12, 4, None)):
        share = _share(generations=8, world__predators=predators, world__prey=prey)
        yield Figure(f"… {predators} against {prey}", share, "%", goal)
    yield Figure("… population 10", _share(generations=64, method__population=10), "%")
    yield Figure("… population 1,000", _share(after=16, generations=2, method__population=1000), "%")
    for kind in sorted(MethodSettings.kinds().keys() - {"multiple_pools"}):
        cheaply: dict[str, Any] = {"method__combinations": "sampled"} if kind == "pal" else {}
        yield Figure(f"… `{kind}`", _share(after=32, generations=8, method__kind=kind, **cheaply), "%")


def _rate(after: int = EVOLVED, generations: int = 16, threads: int = 1, **changes: Any) -> float:
    return generation_rate(preset("quickstart", **changes), after, generations, threads).robot_steps


def _share(**changes: Any) -> float:
    """Of the plain rate, which is timed again on both sides, as a shared machine's speed drifts."""
    before, changed, after = _rate(), _rate(**changes), _rate()
    return changed / max(before, after)


def _against_peer(ours: float) -> Iterator[Figure]:
    if importlib.util.find_spec("jaxmarl") is None:
        print("| JaxMARL is not installed, so there is no peer: `make benchmark` installs it | | |")
        return
    for obstacles, words, goal in ((2, "as it ships", 20), (0, "without its two obstacles", None)):
        peer = float(python("-m", "benchmarks.peer", str(obstacles))[0].split()[-1])
        yield Figure(f"… against JaxMARL `simple_tag` {words} ({peer / 1e6:.1f} M/s)", ours / peer, "×", goal)
