"""Writes a bundle, one run at a time."""

from collections.abc import Iterable, Iterator, Sequence
from typing import IO

from pydantic_core import to_json

from experiments.bundles.archive import write_archive
from experiments.bundles.records import EXPERIMENT_FILE, BundledRun, ExperimentRecord, RunFiles
from simulation.analysis.outcomes import RunOutcome
from simulation.analysis.report import Report
from simulation.analysis.report_files import NamedFile
from simulation.config.model import parse_config
from simulation.config_files import to_toml
from simulation.core.arrays import pack
from simulation.evolution.history import to_bytes

TABLES = ("runs", "summary", "curves")

README = b"""This is one experiment, exported from predprey.

    predprey import FILE.zip    restores it, ready to extend
    predprey verify FILE.zip    evolves it again, and says whether the results match

config.toml                 its settings: `predprey evolve config.toml` takes them
experiment.json             its notes and settings
tables/                     its results, for reading; import and verify use runs/ instead
runs/N/run.json             a run's own settings, engine version, result and digest
runs/N/history.npz          each generation's figures and champion genomes
runs/N/team.npz             the final team's genomes
runs/N/checkpoint.npz       what evolution needs to go on
runs/N/episodes/            recorded episodes
manifest.json               the format's version, and the SHA-256 of every other file

numpy.load reads the .npz files. They hold no pickles.
"""


def write_bundle(
    file: IO[bytes], experiment: ExperimentRecord, runs: Iterable[BundledRun], outcomes: Sequence[RunOutcome]
) -> None:
    def files() -> Iterator[NamedFile]:
        yield "README.txt", README
        yield "config.toml", to_toml(parse_config(experiment.config)).encode()
        yield EXPERIMENT_FILE, to_json(experiment, indent=1)
        for number, run in enumerate(runs, start=1):
            yield from _run_files(RunFiles(number), run)
        report = Report(outcomes)
        for table in TABLES:
            yield f"tables/{table}.csv", report.file(table, "csv")

    write_archive(file, files())


def _run_files(names: RunFiles, run: BundledRun) -> Iterator[NamedFile]:
    yield names.record, to_json(run.record, indent=1)
    if run.history is not None:
        yield names.history, to_bytes(run.history)
    if run.checkpoint is not None:
        yield names.checkpoint, run.checkpoint
    if run.team is not None:
        yield names.team, pack({"team": run.team})
    for label, episode in sorted(run.episodes.items()):
        yield names.episode(label), episode
