"""A stored experiment as a bundle."""

from typing import IO

import numpy as np
from django.db.models import TextField
from django.db.models.functions import Cast

from experiments.bundles.records import BundledRun, ExperimentRecord, RunRecord
from experiments.bundles.writing import write_bundle
from experiments.models import Experiment, Run, State
from experiments.models.experiments import ACTIVE_STATES
from experiments.selectors.outcomes import outcomes
from experiments.selectors.runs import final_team, run_config
from simulation.evolution.history import from_bytes


def export_bundle(experiment: Experiment, file: IO[bytes]) -> None:
    """It names no person and no machine, so it is fit for blind review. Runs under way go in as paused."""
    record = ExperimentRecord(notes=experiment.notes, config=experiment.config)
    run_ids = list(experiment.runs.values_list("pk", flat=True))
    write_bundle(file, record, map(_bundled, run_ids), outcomes(experiment, curves=True))


def _bundled(run_id: int) -> BundledRun:
    # A worker may commit meanwhile. One query gives a row and checkpoint that agree, and slices never change.
    run = Run.objects.select_related("checkpoint").get(pk=run_id)
    slices = run.slices.filter(first_generation__lt=run.generation).values_list("data", flat=True)
    episodes = run.recordings.values_list("label", Cast("data", TextField()))
    fields = {name: getattr(run, name) for name in RunRecord.model_fields}
    fields["config"] = run_config(run).table()  # in one order, whichever database held it
    if run.state in ACTIVE_STATES:
        fields["state"] = State.PAUSED.value
    return BundledRun(
        record=RunRecord(**fields),
        history=np.concatenate([from_bytes(bytes(data)) for data in slices]) if run.generation else None,
        checkpoint=bytes(run.checkpoint.data) if run.generation else None,
        team=final_team(run),
        episodes={label: text.encode() for label, text in episodes},
    )
