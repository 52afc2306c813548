"""Reading the workers and the queue."""

from django.db.models import Q, QuerySet
from django.db.models.functions import Now

from experiments.models import Run, State, Worker
from experiments.models.experiments import ABANDONED, ACTIVE_STATES, LACKS_WORKER
from simulation.analysis.table import counted
from simulation.config.plugins import PLUGINS, SECTIONS, listed
from simulation.core.version import ENGINE_VERSION


def present_workers() -> QuerySet[Worker]:
    return Worker.objects.filter(present_until__gt=Now())


def current_workers() -> QuerySet[Worker]:
    """Those that can take a run of this engine."""
    return present_workers().filter(engine_version=ENGINE_VERSION)


def evolvable_here() -> Q:
    """The runs whose world and method this process has. It leaves the others to workers that have their plug-ins."""
    return Q(
        **{f"config__{section}__kind__in": list(family.all_kinds()) for section, family in SECTIONS.items()}
    )


def kinds_here() -> str:
    """This process's worlds and methods, as `Worker.kinds` holds them."""
    kinds = (f"{section}.{kind}" for section, family in SECTIONS.items() for kind in family.all_kinds())
    return f" {' '.join(kinds)} "


def shown_state(run: Run) -> str:
    """`SHOWN_STATE`, for a run that is already loaded."""
    abandoned = run.state == State.RUNNING and Run.objects.filter(ABANDONED, pk=run.pk).exists()
    return State.QUEUED.value if abandoned else run.state


def waiting_for(run: Run) -> str:
    """What holds the run up, as a sentence for its page. Empty when nothing does."""
    if run.state not in ACTIVE_STATES:
        return ""
    workers = dict(present_workers().values_list("name", "engine_version"))
    if run.engine_version not in workers.values():
        if run.engine_version != ENGINE_VERSION:
            return (
                f"This run belongs to engine version {run.engine_version}, and no worker has that version. "
                f"Start one that has, or continue the run on version {ENGINE_VERSION}, "
                "after which it can no longer be verified."
            )
        if workers:
            return f"Waiting for a worker with engine version {ENGINE_VERSION}. Upgrade the workers."
        return "Waiting for a worker. Start one with “predprey serve” or “predprey worker”."
    if (plugins := run.config.get(PLUGINS)) and Run.objects.filter(LACKS_WORKER, pk=run.pk).exists():
        return f"Waiting for a worker that has {listed(plugins)}."
    if run.lease_until is None:
        others = Run.objects.leased().count()
        return f"Waiting for its turn, behind {counted(others, 'run')} under way." if others else ""
    if run.worker not in workers:
        return "Its worker fell silent. Another will go on from the last checkpoint."
    return ""
