"""The right to write a run.

A worker takes a run with one conditional UPDATE, which starts a lease on the database's clock and raises the
run's fence. Every later write names that fence. So a worker that froze past its lease, and lost the run to
another, changes nothing when it wakes.
"""

from dataclasses import dataclass
from typing import Any

from django.conf import settings
from django.db.models import F

from experiments.models import Run, State
from experiments.models.clock import from_now
from experiments.models.experiments import RunQuerySet
from simulation.core.version import ENGINE_VERSION


@dataclass(frozen=True)
class Lease:
    run_id: int
    fence: int

    @property
    def row(self) -> RunQuerySet:
        """The run for as long as this lease holds it, and nothing afterwards."""
        return Run.objects.filter(pk=self.run_id, fence=self.fence)

    def renew(self) -> None:
        self.row.update(lease_until=from_now(settings.LEASE_SECONDS))

    def release(self, **changes: Any) -> bool:
        """Give the run back, with some last changes. False if it was no longer ours."""
        return bool(self.row.end_leases(**changes))


def claim(run: Run, worker: str) -> Lease | None:
    """Take a run, unless someone else has since it was read. So what was read is still its latest commit."""
    taken = (
        Run.objects.claimable(ENGINE_VERSION)
        .filter(pk=run.pk, fence=run.fence)
        .update(
            state=State.RUNNING,
            worker=worker,
            compiling=False,
            lease_until=from_now(settings.LEASE_SECONDS),
            fence=run.fence + 1,
            attempts=F("attempts") + 1,
        )
    )
    return Lease(run.pk, run.fence + 1) if taken else None
