"""The page of an experiment with several runs."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST, require_safe

from experiments.access.pages import Access, Need, scoped
from experiments.access.rate_limits import limit_visitors
from experiments.errors import Refused
from experiments.presenters import reports
from experiments.presenters.file_names import download_name
from experiments.presenters.payloads import experiment_snapshot
from experiments.selectors.descriptions import described_settings
from experiments.selectors.outcomes import outcomes
from experiments.services.experiments import add_replications
from experiments.views.report_files import output_addresses
from simulation.analysis.design import Design
from simulation.analysis.report import fair_clock

_PLACE = ("id", "condition", "replication")


@scoped()
@require_safe
@limit_visitors("reports", per_minute=60)
def experiment_page(request: HttpRequest, access: Access) -> HttpResponse:
    experiment = access.experiment
    ids = {(label, number): pk for pk, label, number in experiment.runs.values_list(*_PLACE)}
    if len(ids) == 1:
        return redirect(access.url("run", run_id=ids.popitem()[1]))
    report = reports.nearest_report(outcomes(experiment), request.GET, fair_clock(experiment.config))
    snapshot = experiment_snapshot(experiment)
    address = output_addresses(report, partial(access.url, "output"))
    file_name = partial(download_name, experiment)
    context = {
        "experiment": experiment,
        "snapshot": snapshot,
        "study": {"conditions": _grid_rows(report.design, ids), "snapshot": snapshot},
        "settings": described_settings(experiment.config),
        "zip_url": access.url("report_zip"),
        "zip_name": file_name("zip", "report"),
        **reports.report_context(report, address, file_name),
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


def _grid_rows(design: Design, ids: dict[tuple[str, int], int]) -> list[dict[str, Any]]:
    """Conditions in the order, and with the names, that the report gives them."""
    return [
        {
            "label": design.name(condition),
            "runs": [
                {"id": ids.get((run.condition, run.replication)), "replication": run.replication}
                for run in condition.runs
            ],
        }
        for condition in design.conditions
    ]
