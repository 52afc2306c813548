"""Storing what a slice evolved: all of it or none, and only under a lease that still holds."""

from dataclasses import dataclass, field
from typing import Any

from django.conf import settings
from django.db import connection, transaction

from experiments.jobs.leases import Lease
from experiments.messaging.publishing import announce_change
from experiments.models import Checkpoint, HistorySlice, RecordedEpisode, Run, State
from experiments.models.experiments import ACTIVE_STATES
from experiments.models.fields import team_bytes
from experiments.presenters.payloads import Payload, thumbnail_of
from experiments.services import extensions
from simulation.evolution.driver import RunResult
from simulation.evolution.history import History, to_bytes


@dataclass(frozen=True, kw_only=True)
class Work:
    """A run as it stands after a slice."""

    history: History | None  # of this slice alone
    checkpoint: bytes
    columns: dict[str, Any]  # the run's counters and curve
    episodes: dict[str, Payload] = field(default_factory=dict)  # by label
    result: RunResult | None = None
    error: str = ""  # of the generation after these


def commit(lease: Lease, work: Work) -> bool:
    """Store the work and give the run back. False if the lease was lost."""
    history = None if work.history is None else to_bytes(work.history)
    changes = work.columns | {"attempts": 0, "error": ""}
    changes |= {"thumbnail": thumbnail_of(work.episodes)} if work.episodes else {}
    with transaction.atomic():
        _bound_the_lock()
        run = lease.row.select_for_update().only("experiment", "state", "generation", "generations").first()
        if run is None:
            return False
        if history is not None:
            HistorySlice.objects.create(run=run, first_generation=run.generation, data=history)
            _upsert(Checkpoint(run=run, data=work.checkpoint))
        if work.episodes:
            run.recordings.all().delete()
            RecordedEpisode.objects.bulk_create(
                RecordedEpisode(run=run, label=label, data=data) for label, data in work.episodes.items()
            )
        if work.error and run.state in ACTIVE_STATES:
            changes |= {"state": State.FAILED, "error": work.error}
        elif work.result and work.result.generation == run.generations and run.state != State.CANCELLED:
            changes |= _finished(work.result)  # otherwise it was extended or cancelled meanwhile
        lease.release(**changes)
        # A run that goes on is announced by its next claim, so viewers never see it between turns.
        if changes.get("state", run.state) != State.RUNNING:
            announce_change(run.experiment_id, run.pk)
    if work.result:
        extensions.settle(run.experiment_id)  # apart, as it locks the experiment, which comes before its runs
    return True


def fail(run: Run, lease: Lease, reason: str) -> None:
    """End a run at its last commit. It stays as it is until someone retries it."""
    lease.row.active().update(state=State.FAILED, error=reason)
    lease.release()
    announce_change(run.experiment_id, run.pk)


def _finished(result: RunResult) -> dict[str, Any]:
    return {
        "state": State.FINISHED,
        "score": result.score,
        "capture_rate": result.capture_rate,
        "measures": result.measures,
        "digest": result.digest,
        "team": team_bytes(result.team),
    }


def _upsert(checkpoint: Checkpoint) -> None:
    Checkpoint.objects.bulk_create(
        [checkpoint], update_conflicts=True, unique_fields=["run"], update_fields=["data"]
    )


def _bound_the_lock() -> None:
    """A worker that freezes inside this transaction must not keep the row locked beyond its lease."""
    if connection.vendor == "postgresql":
        with connection.cursor() as cursor:
            cursor.execute(
                "SELECT set_config('idle_in_transaction_session_timeout', %s, true)",
                [f"{settings.LEASE_SECONDS}s"],
            )
