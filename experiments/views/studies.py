"""The page of an experiment with several runs."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from experiments import reports
from experiments.access import Access, Need, scoped
from experiments.models import Experiment
from experiments.payloads import experiment_snapshot
from experiments.rate_limits import limit_visitors
from experiments.selectors.descriptions import described_settings
from experiments.selectors.outcomes import outcomes
from experiments.services.experiments import Refused, add_replications
from experiments.views.exhibits import exhibit_addresses
from simulation.analysis.report import fair_clock


@scoped()
@require_safe
@limit_visitors("reports", per_minute=60)
def experiment_page(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    conditions = _runs_by_condition(experiment)
    if len(conditions) == 1 and len(only := conditions[0]["runs"]) == 1:
        return redirect(access.url("run", run_id=only[0]["id"]))
    report = reports.nearest_report(outcomes(experiment), request.GET, fair_clock(experiment.config))
    snapshot = experiment_snapshot(experiment)
    context = {
        "experiment": experiment,
        "snapshot": snapshot,
        "study": {"conditions": conditions, "snapshot": snapshot},
        "settings": described_settings(experiment.config),
        "zip_url": access.url("report_zip"),
        **reports.report_context(report, exhibit_addresses(report, partial(access.url, "exhibit"))),
    }
    return render(request, "studies/experiment.html", context)


@scoped(Need.EDIT)
@require_POST
def more_replications(request: HttpRequest, access: Access) -> HttpResponse:
    try:
        add_replications(access.experiment, int(request.POST.get("count", "")))
    except ValueError:
        messages.error(request, "Say how many replications to add, as a whole number.")
    except Refused as refusal:
        messages.error(request, str(refusal))
    return redirect(access.url("experiment"))


def _runs_by_condition(experiment: Experiment) -> list[dict[str, Any]]:
    runs: dict[str, list[dict[str, int]]] = {}
    for pk, condition, replication in experiment.runs.values_list("id", "condition", "replication"):
        runs.setdefault(condition, []).append({"id": pk, "replication": replication})
    return [{"label": label, "runs": members} for label, members in runs.items()]
