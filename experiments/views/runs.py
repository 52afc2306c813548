"""A run's page, which becomes its result page."""

from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from experiments.access.pages import Access, scoped
from experiments.models import Run
from experiments.presenters.payloads import run_snapshot
from experiments.selectors.descriptions import described_settings
from experiments.selectors.results import final_episodes, run_result
from simulation.analysis.known_measures import score_of


@scoped()
@require_safe
def run_page(request: HttpRequest, access: Access, run: Run) -> HttpResponse:
    snapshot = run_snapshot(run)
    context = _context(run) | {"snapshot": snapshot}
    page = render(request, "runs/run.html", context)
    # Django leaves a template's context in a reference cycle, and a long episode takes megabytes.
    del snapshot["episode"]
    return page


@scoped()
@require_safe
def result(request: HttpRequest, access: Access, run: Run) -> JsonResponse:
    """What an open page fetches when its run finishes or changes length. The episodes would slow the page down."""
    context = _context(run)
    return JsonResponse(
        {
            "cards": render_to_string("runs/result.html", context, request).strip(),
            "settings": render_to_string("runs/settings.html", context, request).strip(),
            "episodes": final_episodes(run),
        }
    )


def _context(run: Run) -> dict[str, Any]:
    return {
        "run": run,
        "result": run_result(run),
        "settings": described_settings(run.config),
        "score_unit": score_of([run.config["world"]["kind"]]).unit,
    }
