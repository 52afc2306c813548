"""Stored runs as the `RunOutcome`s that reports and `status --json` are made from."""

from collections.abc import Sequence
from dataclasses import replace

from django.db.models import F

from experiments.models import Experiment, Run
from experiments.models.experiments import SHOWN_STATE
from simulation.analysis.design import condition_name
from simulation.analysis.labels import joined
from simulation.analysis.outcomes import RunOutcome
from simulation.core.run_record import RECORD_FIELDS

EXPERIMENT_AXIS = "experiment"


def outcomes(*experiments: Experiment, curves: bool = False) -> list[RunOutcome]:
    """Every run, in one query. The learning curves are most of the data, so they come only on request."""
    tested = {"points": F("curve__fresh")} if curves else {}
    runs = Run.objects.filter(experiment__in=experiments)
    return [
        RunOutcome.of(row, state=row["shown"], experiment=row["experiment"], tested=row.get("points") or {})
        for row in runs.values(*RECORD_FIELDS, "experiment", shown=SHOWN_STATE, **tested)
    ]


def side_by_side(experiments: Sequence[Experiment], *, curves: bool = False) -> list[RunOutcome]:
    """The runs of several experiments as one study, with the experiment as an axis.

    Experiments that sweep the same values keep their own axes. Otherwise every condition is one level.
    """
    names = distinct_names(experiments)
    order = list(names)
    runs = sorted(outcomes(*experiments, curves=curves), key=lambda run: order.index(run.experiment))
    designs = {
        frozenset(repr(sorted(run.axes.items())) for run in runs if run.experiment == pk) for pk in names
    }
    if len(designs) == 1:
        return [replace(run, axes={**run.axes, EXPERIMENT_AXIS: names[run.experiment]}) for run in runs]
    return [
        replace(run, axes={EXPERIMENT_AXIS: joined(": ", names[run.experiment], condition_name(run))})
        for run in runs
    ]


def distinct_names(experiments: Sequence[Experiment]) -> dict[int, str]:
    """By id. Clones share a name, so then every name gets its experiment's number."""
    clash = len({experiment.name for experiment in experiments}) < len(experiments)
    return {one.pk: f"{one.name} (#{one.pk})" if clash else one.name for one in experiments}
