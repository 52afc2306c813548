"""The workers page, and the health endpoint for monitors."""

from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from experiments.selectors.health import health_report
from experiments.selectors.queue import queue_overview
from simulation.core.version import ENGINE_VERSION


@require_safe
def workers(request: HttpRequest) -> HttpResponse:
    context = {"overview": queue_overview(request.user), "engine_version": ENGINE_VERSION}
    return render(request, "workers/page.html", context)


@login_not_required
@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    report = health_report()
    return JsonResponse(report, status=200 if report["status"] == "ok" else 503)
