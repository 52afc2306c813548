"""Restoring a bundle or an output folder as an experiment."""

import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from typing import IO

from django.contrib.auth.models import User
from django.db import transaction
from pydantic_core import from_json

from experiments.models import Checkpoint, Experiment, HistorySlice, RecordedEpisode, Run
from experiments.models.fields import team_bytes
from experiments.presenters import curves
from experiments.presenters.payloads import thumbnail_of
from experiments.selectors.runs import SHOWN_FIRST
from simulation.core.run_record import OPTIONAL_TEXTS
from simulation.evolution.history import to_bytes
from simulation.storage.archive import Archive
from simulation.storage.episodes import lacks_episodes
from simulation.storage.reading import StoredExperiment
from simulation.storage.runs import StoredRun
from simulation.storage.writing import write_bundle

GENERATIONS_PER_SLICE = 1000  # replaying one generation's champion loads its whole slice


def import_bundle(owner: User, file: IO[bytes], title: str = "The file") -> Experiment:
    """A bundle, or a zip of an output folder. A refusal calls it by its `title`."""
    return import_experiment(owner, StoredExperiment(Archive(file, title)))


def import_experiment(owner: User, stored: StoredExperiment) -> Experiment:
    """All of it, or nothing and a StorageError. It starts no work: unfinished runs arrive paused."""
    with importable(stored) as whole:
        return restore(owner, whole)


@contextmanager
def importable(stored: StoredExperiment) -> Iterator[StoredExperiment]:
    """Checked whole, and with every replay. That is slow, so it is done before any transaction begins."""
    stored.files.check()
    if not sum(lacks_episodes(stored.checked_run(number)) for number in stored.plans):
        yield stored
        return
    with tempfile.TemporaryFile() as file:
        write_bundle(file, stored.config, stored.notes, map(stored.whole_run, stored.plans))
        yield StoredExperiment(Archive(file, stored.title))


@transaction.atomic
def restore(owner: User, stored: StoredExperiment) -> Experiment:
    """Store an experiment that is `importable`."""
    experiment = unsaved_experiment(stored)
    experiment.owner = owner
    experiment.save()
    for number in stored.plans:
        _restore(experiment, stored.run(number))
    return experiment


def unsaved_experiment(stored: StoredExperiment) -> Experiment:
    return Experiment(name=stored.config.name, notes=stored.notes, config=stored.config.table())


def unsaved_run(experiment: Experiment, stored: StoredRun) -> Run:
    columns = stored.record.values()
    columns |= {name: columns[name] or "" for name in OPTIONAL_TEXTS}
    run = Run(experiment=experiment, generations=stored.config.generations, **columns)
    if len(stored.history):
        run.curve = curves.extended({}, stored.history)
    if stored.team is not None:
        run.team = team_bytes(stored.team)
    shown = stored.episodes.keys() & SHOWN_FIRST
    run.thumbnail = thumbnail_of({label: from_json(stored.episodes[label]) for label in shown})
    return run


def _restore(experiment: Experiment, stored: StoredRun) -> None:
    run = unsaved_run(experiment, stored)
    run.save()
    if stored.checkpoint is not None:
        Checkpoint.objects.create(run=run, data=stored.checkpoint)
    HistorySlice.objects.bulk_create(_slices(run, stored))
    texts = {label: text.decode() for label, text in stored.episodes.items()}
    RecordedEpisode.objects.create_from_texts(run.pk, texts)


def _slices(run: Run, stored: StoredRun) -> Iterator[HistorySlice]:
    for first in range(0, len(stored.history), GENERATIONS_PER_SLICE):
        rows = stored.history[first : first + GENERATIONS_PER_SLICE]
        yield HistorySlice(run=run, first_generation=first, data=to_bytes(rows))
