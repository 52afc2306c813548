"""Timing that the benchmarks of the science share."""

import json
import subprocess
import sys
import time
from functools import cache
from typing import Any, NamedTuple

from simulation.config.model import Config, parse_config
from simulation.config_files import load_config
from simulation.evolution.driver import Evolution

# Teams have learned to hunt by now, so robots are often close and the kernel can skip little.
EVOLVED = 64
REPEATS = 3


class Rate(NamedTuple):
    robot_steps: float  # per second
    episodes: float


def preset(name: str, **changes: Any) -> Config:
    """A preset, with `world__prey=2` for the dotted key world.prey."""
    return load_config(name).changed({key.replace("__", "."): value for key, value in changes.items()})


def generation_rate(config: Config, after: int = EVOLVED, generations: int = 16, threads: int = 1) -> Rate:
    """Whole generations, with breeding and the champion's tests. Only evolution's own steps are counted."""
    start, rates = _checkpoint(config.changed({"generations": max(after, 1)}).model_dump_json(), after), []
    for _ in range(REPEATS):
        evolution = Evolution(config.changed({"generations": after + generations}), start, threads)
        evolution.evaluator.world.warm_up()
        robot_steps, episodes, started = evolution.robot_steps, evolution.episodes, time.perf_counter()
        evolution.advance()
        seconds = time.perf_counter() - started
        rates.append(
            Rate((evolution.robot_steps - robot_steps) / seconds, (evolution.episodes - episodes) / seconds)
        )
    return max(rates)


def python(*arguments: str) -> tuple[str, float]:
    """What a fresh interpreter prints, and the seconds that it takes."""
    started = time.perf_counter()
    output = subprocess.run([sys.executable, *arguments], check=True, capture_output=True, text=True).stdout
    return output, time.perf_counter() - started


@cache
def _checkpoint(config_json: str, generations: int) -> bytes | None:
    if not generations:
        return None
    evolution = Evolution(parse_config(json.loads(config_json)), threads=2)
    evolution.advance()
    return evolution.checkpoint()
