"""An experiment of the database in its stored form."""

from collections.abc import Iterator
from typing import IO

from experiments.models import Experiment, Run, State
from experiments.models.experiments import ACTIVE_STATES
from experiments.selectors.runs import final_team, history, run_config
from simulation.core.run_record import RunRecord
from simulation.evolution.history import empty
from simulation.storage.configs import parse_stored
from simulation.storage.runs import StoredRun
from simulation.storage.writing import write_bundle


def export_bundle(experiment: Experiment, file: IO[bytes]) -> None:
    """It names no person and no machine, so it is fit for blind review."""
    write_bundle(file, parse_stored(experiment.config), experiment.notes, stored_runs(experiment))


def stored_runs(experiment: Experiment) -> Iterator[StoredRun]:
    """One at a time. Runs under way are stored as paused."""
    return map(_stored, list(experiment.runs.values_list("pk", flat=True)))


def _stored(run_id: int) -> StoredRun:
    # A worker may commit meanwhile. One query gives a row and checkpoint that agree, and slices never change.
    run = Run.objects.select_related("checkpoint").get(pk=run_id)
    config, rows = run_config(run), history(run)
    state = State.PAUSED.value if run.state in ACTIVE_STATES else run.state
    episodes = run.recordings.texts()
    return StoredRun(
        RunRecord.of(
            vars(run), state=state, config=config.table()
        ),  # in one order, whichever database held it
        config,
        empty() if rows is None else rows,
        bytes(run.checkpoint.data) if run.generation else None,
        final_team(run),
        {label: text.encode() for label, text in episodes.items()},
    )
