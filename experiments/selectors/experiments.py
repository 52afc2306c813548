"""Reading experiments as wholes."""

from django.db.models import Count, Min, Q, QuerySet, Sum

from experiments.models import Experiment, State
from experiments.transitions import overall_state


def with_progress(experiments: QuerySet[Experiment]) -> QuerySet[Experiment]:
    """Adds, in the same query, `run_count`, `first_run_id`, `generation` and `generations` (summed over
    the runs), and a count for each state: `queued_count`, `running_count` and so on.

    Filters that join other tables belong in a subquery (`id__in`), or they multiply the counts.
    """
    return experiments.annotate(
        run_count=Count("runs"),
        first_run_id=Min("runs__id"),
        generation=Sum("runs__generation"),
        generations=Sum("runs__generations"),
        **{f"{state}_count": Count("runs", filter=Q(runs__state=state)) for state in State.values},
    ).order_by("-id")


def annotated_state(experiment: Experiment) -> str:
    """The state of an experiment that came from `with_progress`."""
    return overall_state(state for state in State.values if getattr(experiment, f"{state}_count"))
