"""Stored runs as the `RunOutcome`s that reports and `status --json` are made from."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from django.db.models import Count, F, Sum
from django.db.models.fields.json import KeyTransform

from experiments.models import Experiment, Run
from experiments.models.experiments import SHOWN_STATE
from simulation.analysis.design import condition_name
from simulation.analysis.labels import joined
from simulation.analysis.outcomes import TESTED_COLUMNS, RunOutcome
from simulation.analysis.tasks import last_stage_of
from simulation.core.run_record import RECORD_FIELDS

EXPERIMENT_AXIS = "experiment"


def outcomes(*experiments: Experiment, curves: bool | str = False) -> list[RunOutcome]:
    """Every run. The learning curves are most of the data, so they come only on request: all, or one measure's."""
    runs = Run.objects.filter(experiment__in=experiments)
    rows = list(runs.values(*RECORD_FIELDS, "id", "experiment", shown=SHOWN_STATE, **_curve_columns(curves)))
    has_stages = any(last_stage_of(row["config"]) for row in rows)
    stage_starts = dict(runs.values_list("id", "curve__stages__generation")) if has_stages else {}
    return [
        RunOutcome.of(
            row,
            state=row["shown"],
            experiment=row["experiment"],
            tested=(row.get("points") or {})
            | (row.get("tallies") or {})
            | ({curves: row["tally"]} if row.get("tally") else {}),
            stage_starts=stage_starts.get(row["id"]) or (),
        )
        for row in rows
    ]


def _curve_columns(curves: bool | str) -> dict[str, Any]:
    if not curves:
        return {}
    points, tallies = F("curve__fresh"), KeyTransform("tallies", "curve")
    if curves is True:
        return {"points": points, "tallies": tallies}
    is_tally = curves not in TESTED_COLUMNS and curves.isidentifier()
    return {"points": points, **({"tally": KeyTransform(curves, tallies)} if is_tally else {})}


def side_by_side(experiments: Sequence[Experiment], *, curves: bool | str = False) -> list[RunOutcome]:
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


def standing(experiments: Sequence[Experiment]) -> str:
    """Differs once one of their runs has been added, has changed its state, or has another length."""
    runs = Run.objects.filter(experiment__in=experiments)
    return repr(list(runs.values_list("state").annotate(Count("id"), Sum("generations")).order_by("state")))


def distinct_names(experiments: Sequence[Experiment]) -> dict[int, str]:
    """By id. Clones share a name, so then every name gets its experiment's number."""
    clash = len({experiment.name for experiment in experiments}) < len(experiments)
    return {one.pk: f"{one.name} (#{one.pk})" if clash else one.name for one in experiments}
