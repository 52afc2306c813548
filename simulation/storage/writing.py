"""The files of an experiment, and a bundle of them."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import IO, Any

from simulation.analysis.outcomes import RunOutcome, status_json
from simulation.analysis.report import Report
from simulation.analysis.report_files import NamedFile
from simulation.analysis.tables.curves import history_table
from simulation.config.model import Config
from simulation.config.sweep import expand
from simulation.config_files import to_toml
from simulation.core.version import ENGINE_VERSION
from simulation.storage import layout
from simulation.storage.archive import write_archive
from simulation.storage.run_files import run_files
from simulation.storage.runs import StoredRun

_BUNDLED_TABLES = ("runs", "summary", "curves")

_README = b"""This is one experiment, exported from predprey: an output folder, zipped.

    predprey import FILE.zip          restores it, ready to extend
    predprey verify FILE.zip          evolves it again, and says whether the results match
    predprey export FILE.zip DIR      unpacks it, with every table and figure

config.toml                 its settings: `predprey evolve config.toml` takes them
results.json, tables/       its results, for reading; import and verify use runs/N/ instead
study.json                  the format, the engine version and the settings
experiment.json             its notes and settings
runs/*.csv                  each finished run's history
runs/N/run.json             a run's own settings, engine version, result and digest
runs/N/history.npz          each generation's figures and champion genomes
runs/N/team.npz             the final team's genomes
runs/N/checkpoint.npz       what evolution needs to go on
runs/N/episodes/            recorded episodes
manifest.json               the format's version, and the SHA-256 of every other file

numpy.load reads the .npz files. They hold no pickles.
"""


def write_bundle(file: IO[bytes], config: Config, notes: str, runs: Iterable[StoredRun]) -> None:
    """It takes every run of the config, in order, and holds one at a time."""

    def files() -> Iterator[NamedFile]:
        yield layout.README, _README
        yield layout.CONFIG, to_toml(config).encode()
        yield from description_files(config, notes)
        outcomes, tables = [], layout.history_tables(expand(config))
        for number, (run, table) in enumerate(zip(runs, tables, strict=True), 1):
            yield from (
                (f"{layout.run_folder(number)}/{name}", data) for name, data in run_files(run).items()
            )
            if run.record.finished:
                yield table, history_csv(run)
            outcomes.append(run.outcome())
        yield results_file(outcomes)
        report = Report(outcomes)
        yield from ((f"tables/{name}.csv", report.file(name, "csv")) for name in _BUNDLED_TABLES)

    write_archive(file, files())


def description_files(config: Config, notes: str) -> list[NamedFile]:
    table = config.table()
    return [
        (layout.STUDY, _json({"format": layout.FORMAT, "engine_version": ENGINE_VERSION, "config": table})),
        (layout.EXPERIMENT, _json({"notes": notes, "config": table})),
    ]


def results_file(outcomes: Sequence[RunOutcome]) -> NamedFile:
    return layout.RESULTS, _json(results_json(outcomes))


def results_json(outcomes: Sequence[RunOutcome]) -> dict[str, Any]:
    """What `evolve --json` prints, of runs that nothing is evolving."""
    states = {run.state for run in outcomes}
    state = next((state for state in ("paused", "failed", "cancelled") if state in states), "finished")
    return status_json(state, outcomes)


def history_csv(run: StoredRun) -> bytes:
    return history_table(run.history).to_csv().encode()


def _json(value: Any) -> bytes:
    return f"{json.dumps(value, indent=2)}\n".encode()
