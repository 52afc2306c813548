"""The workers and the queue, as one user may see them: other people's experiments are only counted."""

from collections import Counter
from typing import Any, NamedTuple

from django.db.models import Count, Q, Sum
from django.db.models.functions import Now

from experiments.models import Experiment, Run, Worker
from experiments.models.experiments import ACTIVE_STATES
from experiments.selectors.sharing import visible_experiments
from experiments.selectors.workers import present_workers, waiting_for

MAX_LISTED = 50


class Queued(NamedTuple):
    experiment: Experiment
    evolving: int
    waiting: int
    generations_left: int
    reason: str


class Overview(NamedTuple):
    workers: list[tuple[Worker, int]]  # each with the number of runs that it holds
    threads: int
    evolving: int
    waiting: int
    listed: list[Queued]
    unlisted_runs: int


def queue_overview(user: Any) -> Overview:
    workers = list(present_workers())
    held = Counter(Run.objects.active().leased().values_list("worker", flat=True))
    total = Run.objects.active().count()
    queued = (
        Experiment.objects.filter(
            pk__in=visible_experiments(user).values("pk"), runs__state__in=ACTIVE_STATES
        )
        .annotate(
            active=Count("runs"),
            evolving=Count("runs", filter=Q(runs__lease_until__gt=Now())),
            left=Sum("runs__generations") - Sum("runs__generation"),
        )
        .only("name")
        .order_by("pk")[:MAX_LISTED]
    )
    listed = [Queued(row, row.evolving, row.active - row.evolving, row.left, _reason(row)) for row in queued]
    return Overview(
        workers=[(worker, held[worker.name]) for worker in workers],
        threads=sum(worker.threads for worker in workers),
        evolving=held.total(),
        waiting=max(total - held.total(), 0),
        listed=listed,
        unlisted_runs=max(total - sum(row.evolving + row.waiting for row in listed), 0),
    )


def _reason(experiment: Any) -> str:
    first = None if experiment.evolving else experiment.runs.active().brief().first()
    return waiting_for(first) if first else ""
