"""The buttons and notes that a run's page and an experiment's page share."""

from typing import Any

from django import template

from experiments.limits import MAX_NOTES_CHARACTERS
from experiments.models import Run
from experiments.services.controls import extension_unit

register = template.Library()


@register.filter
def in_study(run: Run) -> bool:
    """Whether the run's experiment has others."""
    return bool(run.condition) or run.experiment.config["replications"] > 1


@register.inclusion_tag("controls/buttons.html", takes_context=True)
def controls(context: template.Context, actions: list[str], run: Run | None = None) -> dict[str, Any]:
    """Buttons for one run, or for the whole experiment. Only those named in `actions` show at first."""
    access = context["access"]
    route = {"run_id": run.pk} if run else {}
    unit = extension_unit(run or access.experiment)
    length = access.experiment.config["episode_budget" if unit == "episodes" else "generations"]
    return {
        "access": access,
        "actions": actions,
        "control_url": access.url("control", **route),
        "clone_url": access.url("clone", **route),
        "unit": unit,
        "length": run.generations if run else length,
        "in_study": bool(run and in_study(run)),
    }


@register.inclusion_tag("controls/notes.html", takes_context=True)
def notes(context: template.Context) -> dict[str, Any]:
    return {"access": context["access"], "longest": MAX_NOTES_CHARACTERS}
