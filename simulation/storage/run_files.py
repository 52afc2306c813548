"""A run as the files of its folder. Its record has a checksum of each other file, which ties them to its config."""

from dataclasses import dataclass
from typing import Literal

from pydantic import ConfigDict, TypeAdapter, with_config
from pydantic_core import to_json

from simulation.config.sweep import PlannedRun
from simulation.core.arrays import pack, unpack
from simulation.core.run_record import RunRecord
from simulation.core.version import ENGINE_VERSION
from simulation.evolution import history
from simulation.storage import layout
from simulation.storage.archive import checksum
from simulation.storage.configs import kind_difference, parse_stored, run_difference
from simulation.storage.errors import refusing
from simulation.storage.files import Files
from simulation.storage.runs import StoredRun, place_of

STRICT = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)


@with_config(STRICT)
@dataclass(frozen=True, kw_only=True)
class _RecordFile(RunRecord):
    state: Literal["paused", "finished", "cancelled", "failed"]
    sha256: dict[str, str] | None = None  # format 1 has none


_RECORD_FILE = TypeAdapter(_RecordFile)


def run_files(run: StoredRun) -> dict[str, bytes]:
    files: dict[str, bytes] = {}
    if run.checkpoint is not None:
        files |= {layout.HISTORY: history.to_bytes(run.history), layout.CHECKPOINT: run.checkpoint}
    if run.team is not None:
        files[layout.TEAM] = pack({"team": run.team})
    files |= {name: run.episodes[label] for label, name in layout.EPISODES.items() if label in run.episodes}
    checksums = {name: checksum(data) for name, data in files.items()}
    return {layout.RECORD: to_json(run.record.values() | {"sha256": checksums}, indent=1), **files}


def parse_record(text: bytes) -> tuple[RunRecord, dict[str, str] | None]:
    """A record, and the checksums of its run's files. Raises ValueError."""
    parsed = _RECORD_FILE.validate_json(text)
    return RunRecord.of(parsed.values()), parsed.sha256


def read_run(files: Files, folder: str, plan: PlannedRun, episodes: bool, exact: bool) -> StoredRun:
    """Raises ValueError for a run that is damaged, or is not the one that was planned.

    A plan that was made without a plug-in is not `exact`, and yields to the run's own record.
    """
    record, checksums = parse_record(files.read(f"{folder}/{layout.RECORD}"))

    def has(name: str) -> bool:
        return f"{folder}/{name}" in files if checksums is None else name in checksums

    def read(name: str) -> bytes:
        data = files.read(f"{folder}/{name}")
        if checksums is not None and checksum(data) != checksums.get(name):
            raise ValueError(f"its {name} is damaged, or belongs to another run")
        return data

    engine = f", from engine version {record.engine_version}" * (record.engine_version != ENGINE_VERSION)
    with refusing(f"{files.title} has a run whose config cannot be read ({folder}{engine})"):
        config = plan.config if record.config == plan.config.table() else parse_stored(record.config)
    if not exact:
        plan = plan._replace(condition=record.condition, axes=record.axes)
    differ = run_difference if exact else kind_difference
    if config is not plan.config and (difference := differ(config, plan.config)):
        raise ValueError(f"its settings are not those that the experiment gives it, as {difference}")
    if (record.axes, record.replication) != (plan.axes, plan.replication):
        raise ValueError("its place is not the one that the experiment gives it")
    return StoredRun(
        RunRecord.of(record.values() | place_of(plan._replace(config=config))),
        config,
        history.from_bytes(read(layout.HISTORY)) if record.generation else history.empty(),
        read(layout.CHECKPOINT) if record.generation else None,
        unpack(read(layout.TEAM)).get("team") if record.finished else None,
        {label: read(name) for label, name in layout.EPISODES.items() if episodes and has(name)},
    )
