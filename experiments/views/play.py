"""The play page. The game itself is in `experiments.live.consumers.play`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from experiments.access.pages import Access, scoped
from experiments.models import Run
from experiments.selectors.runs import run_config
from experiments.selectors.teams import why_not_simulated


@scoped()
def page(request: HttpRequest, access: Access, run: Run) -> HttpResponse:
    reason = why_not_simulated(run)
    if not reason and not (world := run_config(run).world).world_type().offers("steer"):
        reason = f"The prey of the {world.kind} world cannot be steered."
    return render(request, "play/page.html", {"run": run, "reason": reason})
