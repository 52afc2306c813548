"""A run's page, which becomes its result page."""

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.views.decorators.http import require_safe

from experiments.access.pages import Access, scoped
from experiments.models import Run
from experiments.presenters.overviews import overview_context, result_context
from experiments.presenters.payloads import run_snapshot
from experiments.selectors.results import final_episodes


@scoped()
@require_safe
def run_page(request: HttpRequest, access: Access, run: Run) -> HttpResponse:
    snapshot = run_snapshot(run)
    context = overview_context(run) | {"snapshot": snapshot}
    page = render(request, "runs/run.html", context)
    # Django leaves a template's context in a reference cycle, and a long episode takes megabytes.
    del snapshot["episode"]
    return page


@scoped()
@require_safe
def result(request: HttpRequest, access: Access, run: Run) -> JsonResponse:
    """What an open page fetches when its run finishes or changes length. The episodes would slow the page down."""
    context = result_context(run)
    return JsonResponse(
        {
            "cards": render_to_string("runs/result.html", context, request).strip(),
            "settings": render_to_string("runs/settings.html", context, request).strip(),
            "episodes": final_episodes(run),
        }
    )
