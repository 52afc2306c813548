"""Loading a large study, and how merging its shards grows with the runs. Times are of the processor."""

import shutil
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

import simulation
from benchmarks.figures import Figure
from benchmarks.timing import REPEATS, preset
from simulation.config.model import Config
from simulation.storage.episodes import with_episodes
from simulation.storage.folder import open_folder
from simulation.storage.merging import merge
from simulation.storage.runs import StoredRun
from simulation.study import run_study
from simulation.study.shards import Shard

RUNS, GENERATIONS, SHARDS = 400, 500, 4


def figures() -> Iterator[Figure]:
    config = preset("quickstart", generations=GENERATIONS, episodes=1, method__population=20)
    run = with_episodes(run_study(config, threads=1)[0].stored())
    with tempfile.TemporaryDirectory() as scratch:
        merged, bundle, seconds = Path(scratch, "merged"), Path(scratch, "bundle.zip"), {}
        for runs in (RUNS // 10, RUNS):
            shutil.rmtree(merged, ignore_errors=True)
            shards = _shards(config.changed({"replications": runs}), run, Path(scratch, str(runs)))
            seconds[runs] = _seconds(merge, shards, merged, [])
            yield Figure(f"`merge` of {runs} runs in {SHARDS} shards, with tables", seconds[runs], "s")
        yield Figure("Ten times the runs: `merge`", seconds[RUNS] / seconds[RUNS // 10], "×", 10.5, "lower")
        simulation.load(merged).save(bundle)
        for kind, path in (("folder", merged), ("bundle", bundle)):
            best = min(_seconds(simulation.load, path) for _ in range(REPEATS))
            yield Figure(
                f"`load` of {RUNS} runs × {GENERATIONS} generations, a {kind}", best, "s", 2, "lower"
            )


def _shards(config: Config, run: StoredRun, top: Path) -> list[Path]:
    """Every replication is a copy of one real run, which costs as much to read and write as any."""
    paths = [top / str(number) for number in range(1, SHARDS + 1)]
    for shard, path in enumerate(paths, 1):
        with open_folder(path, config) as folder:
            for number in Shard(shard, SHARDS).runs(config):
                folder.save(number, run.replanned(folder.plans[number]))
    return paths


def _seconds(work: Callable[..., object], *arguments: object) -> float:
    started = time.process_time()
    work(*arguments)
    return time.process_time() - started
