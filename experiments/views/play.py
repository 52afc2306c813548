"""The play page. The game itself is in `experiments.live.consumers.play`."""

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from experiments.access.pages import Access, scoped
from experiments.models import Run
from experiments.selectors.teams import can_simulate


@scoped()
def page(request: HttpRequest, access: Access, run: Run) -> HttpResponse:
    return render(request, "play/page.html", {"run": run, "can_simulate": can_simulate(run)})
