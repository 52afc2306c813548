"""Separate experiments side by side. The address names them: `?experiment=1&experiment=2`."""

from collections.abc import Sequence
from contextlib import suppress
from urllib.parse import urlencode

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from experiments.models import Experiment
from experiments.presenters import reports
from experiments.selectors.differences import differing_settings
from experiments.selectors.outcomes import distinct_names, side_by_side, standing
from experiments.selectors.sharing import visible_experiments
from experiments.views.report_files import output_addresses, output_response, zip_response
from simulation.analysis.report import fair_clock

MAX_EXPERIMENTS = 12
_HOW_MANY = f"Choose from 2 to {MAX_EXPERIMENTS} experiments to compare."


@require_safe
def compare_page(request: HttpRequest) -> HttpResponse:
    if not 2 <= len(set(request.GET.getlist("experiment"))) <= MAX_EXPERIMENTS:
        messages.error(request, _HOW_MANY)
        return redirect("home")
    experiments = _chosen(request)
    ids = [experiment.pk for experiment in experiments]
    query = urlencode({"experiment": ids}, doseq=True)
    reported = standing(experiments)  # first, so that a run that ends meanwhile has the page refreshed
    report = reports.nearest_report(side_by_side(experiments), request.GET, _clock(experiments))
    address = output_addresses(
        report, lambda **route: reverse("compare_output", kwargs=route), experiment=ids
    )
    context = {
        "compared": distinct_names(experiments),
        "differences": differing_settings([experiment.config for experiment in experiments]),
        "shared_seed": len({experiment.config["seed"] for experiment in experiments}) < len(experiments),
        "zip_url": f"{reverse('compare_zip')}?{query}",
        "standing_url": f"{reverse('compare_standing')}?{query}",
        "standing": reported,
        "zip_name": _file_name("zip", "report"),
        **reports.report_context(report, address, _file_name),
    }
    return render(request, "studies/compare.html", context)


@login_not_required
@require_safe
@never_cache
def compare_standing(request: HttpRequest) -> JsonResponse:
    """By this an open page learns that its access has ended, or that its report is out of date."""
    with suppress(Http404):
        if request.user.is_authenticated:
            return JsonResponse({"access": True, "standing": standing(_chosen(request))})
    return JsonResponse({"access": False})


@require_safe
def compare_output(request: HttpRequest, output: str, ending: str) -> HttpResponse:
    experiments = _chosen(request)
    runs = side_by_side(experiments, curves=reports.wanted_curves(output, request.GET))
    return output_response(request, runs, _clock(experiments), output, ending, _file_name)


@require_safe
def compare_zip(request: HttpRequest) -> HttpResponse:
    experiments = _chosen(request)
    return zip_response(
        side_by_side(experiments, curves=True), _clock(experiments), _file_name("zip", "report")
    )


def _chosen(request: HttpRequest) -> list[Experiment]:
    """In the order of the address, so that the first is the reference."""
    assert isinstance(request.user, User)
    wanted = list(dict.fromkeys(request.GET.getlist("experiment")))
    if not 2 <= len(wanted) <= MAX_EXPERIMENTS:
        raise Http404(_HOW_MANY)
    ids = [int(text) for text in wanted if text.isdecimal() and len(text) < 19]
    found = visible_experiments(request.user).in_bulk(ids)
    if len(found) < len(wanted):
        raise Http404("One of these experiments does not exist, or is not shared with you.")
    return [found[pk] for pk in ids]


def _file_name(ending: str, what: str) -> str:
    return f"comparison-{what}.{ending}"


def _clock(experiments: Sequence[Experiment]) -> str:
    return "episodes" if any(fair_clock(one.config) == "episodes" for one in experiments) else "generations"
