"""Khepera generations: against the peer, and across team sizes, learning, populations, methods and threads."""

import importlib.util
from collections.abc import Iterator
from typing import Any

from benchmarks.figures import Figure
from benchmarks.timing import generation_rate, preset, python
from simulation.methods.base import MethodSettings


def figures() -> Iterator[Figure]:
    def rate(after: int = 64, generations: int = 16, threads: int = 1, **changes: Any) -> float:
        return generation_rate(preset("quickstart", **changes), after, generations, threads).robot_steps

    base = rate()
    yield Figure("Khepera, 3 against 1, evolved teams, one core", base / 1e6, "M robot-steps/s")
    yield from _against_peer(base)
    yield Figure("… on two threads", rate(threads=2) / base, "×", 1.7)
    yield Figure("… random teams (first generations, each tested)", rate(after=0, generations=4) / base, "%")
    yield Figure("… with learning", rate(world__learning=True) / base, "%", 0.75)
    for predators, prey, goal in ((2, 1, None), (6, 2, 0.6), (12, 4, None)):
        share = rate(generations=8, world__predators=predators, world__prey=prey) / base
        yield Figure(f"… {predators} against {prey}", share, "%", goal)
    yield Figure("… population 10", rate(generations=64, method__population=10) / base, "%")
    yield Figure("… population 1,000", rate(after=16, generations=2, method__population=1000) / base, "%")
    for kind in sorted(MethodSettings.kinds().keys() - {"multiple_pools"}):
        cheaply: dict[str, Any] = {"method__combinations": "sampled"} if kind == "pal" else {}
        yield Figure(f"… `{kind}`", rate(after=32, generations=8, method__kind=kind, **cheaply) / base, "%")


def _against_peer(ours: float) -> Iterator[Figure]:
    if importlib.util.find_spec("jaxmarl") is None:
        print("| JaxMARL is not installed, so there is no peer: `make benchmark` installs it | | |")
        return
    for obstacles, words, goal in ((2, "as it ships", 20), (0, "without its two obstacles", None)):
        peer = float(python("-m", "benchmarks.peer", str(obstacles))[0].split()[-1])
        yield Figure(f"… against JaxMARL `simple_tag` {words} ({peer / 1e6:.1f} M/s)", ours / peer, "×", goal)
