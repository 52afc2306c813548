"""Making, growing and removing experiments."""

from collections.abc import Iterable

from django.contrib.auth.models import User
from django.db import transaction
from django.db.models import F

from experiments import limits
from experiments.errors import Refused
from experiments.messaging.nudges import nudge_on_commit
from experiments.messaging.publishing import announce_change
from experiments.models import Experiment, Run, State
from simulation.config.model import Config, parse_config
from simulation.config.sweep import PlannedRun, expand
from simulation.core.settings import ConfigError
from simulation.core.version import ENGINE_VERSION


def create_experiment(owner: User, config: Config, notes: str = "") -> Experiment:
    """Queue every run of a config. Raises ConfigError for a bad sweep."""
    planned = expand(config)
    with transaction.atomic():
        experiment = Experiment.objects.create(
            owner=owner, name=config.name, notes=_checked_notes(notes), config=config.table()
        )
        _queue(experiment, planned)
    return experiment


@transaction.atomic
def add_replications(experiment: Experiment, count: int) -> None:
    """Queue further replications of every condition, as if they had been asked for from the start."""
    if count < 1:
        raise Refused("Add at least one replication.")
    experiment.refresh_from_db(from_queryset=Experiment.objects.select_for_update())
    try:
        config = parse_config(experiment.config)
        config.check_installed()
        grown = config.changed({"replications": config.replications + count})
        first_new = config.first_replication + config.replications
        planned = [run for run in expand(grown) if run.replication >= first_new]
    except ConfigError as error:
        raise Refused(str(error)) from None
    experiment.config = grown.table()
    experiment.save(update_fields=["config"])
    _queue(experiment, planned)
    announce_change(experiment.pk)


def set_notes(experiment: Experiment, notes: str) -> None:
    experiment.notes = _checked_notes(notes)
    experiment.save(update_fields=["notes"])


@transaction.atomic
def delete(experiment: Experiment) -> None:
    # Fencing first keeps a worker from adding rows to a run while its other rows are being removed.
    experiment.runs.update(state=State.CANCELLED, fence=F("fence") + 1)
    announce_change(experiment.pk)
    experiment.delete()


def _queue(experiment: Experiment, planned: Iterable[PlannedRun]) -> None:
    Run.objects.bulk_create(
        Run(
            experiment=experiment,
            condition=run.condition,
            axes=run.axes,
            replication=run.replication,
            config=run.config.table(),
            generations=run.config.generations,
            engine_version=ENGINE_VERSION,
        )
        for run in planned
    )
    nudge_on_commit()


def _checked_notes(notes: str) -> str:
    if len(notes) > limits.MAX_NOTES_CHARACTERS:
        raise Refused(f"Notes may have up to {limits.MAX_NOTES_CHARACTERS:,} characters, not {len(notes):,}.")
    if "\0" in notes:
        raise Refused("Notes cannot hold a null character.")
    return notes
