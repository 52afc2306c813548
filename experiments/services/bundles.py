"""Restoring a bundle as an experiment."""

from collections.abc import Iterator
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import Value
from django.db.models.functions import Cast
from pydantic_core import from_json

from experiments.bundles.reading import Bundle
from experiments.bundles.records import BundledRun
from experiments.models import Checkpoint, Experiment, HistorySlice, RecordedEpisode, Run
from experiments.models.fields import VerbatimJSONField, team_bytes
from experiments.presenters import curves
from experiments.presenters.payloads import thumbnail_of
from experiments.selectors.runs import SHOWN_FIRST
from simulation.config.sweep import PlannedRun
from simulation.evolution.history import to_bytes

GENERATIONS_PER_SLICE = 1000  # replaying one generation's champion loads its whole slice


def import_bundle(owner: User, file: IO[bytes]) -> Experiment:
    """All of it, or nothing and a BundleError. It starts no work: unfinished runs arrive paused."""
    return restore_bundle(owner, Bundle(file))


@transaction.atomic
def restore_bundle(owner: User, bundle: Bundle) -> Experiment:
    config = bundle.config
    experiment = Experiment.objects.create(
        owner=owner, name=config.name, notes=bundle.experiment.notes, config=config.table()
    )
    for number, plan in bundle.plans.items():
        _restore(experiment, plan, bundle.run(number))
    return experiment


def _restore(experiment: Experiment, plan: PlannedRun, bundled: BundledRun) -> None:
    run = Run(experiment=experiment, **bundled.record.model_dump())
    run.condition, run.axes = plan.condition, plan.axes
    run.config, run.generations = plan.config.table(), plan.config.generations
    if bundled.history is not None:
        run.curve = curves.extended({}, bundled.history)
    if bundled.team is not None:
        run.team = team_bytes(bundled.team)
    shown = bundled.episodes.keys() & SHOWN_FIRST
    run.thumbnail = thumbnail_of({label: from_json(bundled.episodes[label]) for label in shown})
    run.save()
    if bundled.checkpoint is not None:
        Checkpoint.objects.create(run=run, data=bundled.checkpoint)
    HistorySlice.objects.bulk_create(_slices(run, bundled))
    for label, text in bundled.episodes.items():
        # As text: encoding it again would triple the time for which every other writer of SQLite waits.
        RecordedEpisode.objects.create(
            run=run, label=label, data=Cast(Value(text.decode()), VerbatimJSONField())
        )


def _slices(run: Run, bundled: BundledRun) -> Iterator[HistorySlice]:
    if bundled.history is not None:
        for first in range(0, len(bundled.history), GENERATIONS_PER_SLICE):
            rows = bundled.history[first : first + GENERATIONS_PER_SLICE]
            yield HistorySlice(run=run, first_generation=first, data=to_bytes(rows))
