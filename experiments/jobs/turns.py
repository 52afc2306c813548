"""Whose turn it is: users first, then each user's experiments, then an experiment's runs in order."""

from collections import Counter
from datetime import UTC, datetime

from django.db.models import Exists, Max, OuterRef, Sum
from django.db.models.functions import Now

from experiments.jobs.leases import Lease, claim
from experiments.messaging.publishing import announce_change
from experiments.models import Experiment, Run
from experiments.selectors.workers import current_workers, evolvable_here
from simulation.core.version import ENGINE_VERSION

NEVER = datetime.min.replace(tzinfo=UTC)


def next_run(*, urgent_only: bool = False) -> Run | None:
    """The run that has the next turn. Urgent ones have a viewer, or belong to an experiment that is new."""
    waiting = Run.objects.claimable(ENGINE_VERSION).filter(evolvable_here())
    experiments = Experiment.objects.filter(
        Exists(waiting.filter(experiment=OuterRef("pk"))), pk__in=Run.objects.active().values("experiment")
    )
    if urgent_only:
        if watched := waiting.filter(watched_until__gt=Now()).order_by("watched_until").first():
            return watched
        experiments = experiments.filter(served_at__isnull=True)
    candidates = list(experiments.values_list("pk", "owner", "served_at"))
    if not candidates:
        return None
    chosen = candidates[0][0] if len(candidates) == 1 else _least_served(candidates)
    return waiting.filter(experiment=chosen).first()


def take_turn(worker: str, *, urgent_only: bool = False) -> tuple[Run, Lease] | None:
    """Claim the run that has the next turn, if there is one."""
    while run := next_run(urgent_only=urgent_only):
        if lease := claim(run, worker):
            Experiment.objects.filter(pk=run.experiment_id).update(served_at=Now())
            announce_change(run.experiment_id, run.pk)
            return run, lease
    return None


def thread_share() -> int:
    """The threads that each run may have so that all are used: every one for a lone run, one in a study."""
    threads = current_workers().aggregate(n=Sum("threads"))["n"] or 1
    active = Run.objects.active().filter(evolvable_here(), engine_version=ENGINE_VERSION)
    runs = active.order_by()[:threads].count()
    return -(-threads // max(runs, 1))


def _least_served(candidates: list[tuple[int, int, datetime | None]]) -> int:
    """Who holds the fewest runs goes first, since turns differ in length. Then who has waited longest."""
    held = list(Run.objects.active().leased().values_list("experiment", "experiment__owner"))
    held_by_experiment = Counter(experiment for experiment, _ in held)
    held_by_owner = Counter(owner for _, owner in held)
    owners = Experiment.objects.filter(owner__in={owner for _, owner, _ in candidates})
    owner_served_at = dict(owners.order_by().values_list("owner").annotate(Max("served_at")))
    return min(
        (
            held_by_owner[owner],
            owner_served_at.get(owner) or NEVER,
            held_by_experiment[experiment],
            served_at or NEVER,
            experiment,
        )
        for experiment, owner, served_at in candidates
    )[-1]
