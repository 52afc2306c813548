"""What the buttons on a run's or an experiment's page do. js/controls.js sends them, and shows a refusal."""

from http import HTTPStatus

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.views.decorators.http import require_POST

from experiments.access.pages import Access, Need, scoped
from experiments.errors import Refused
from experiments.models import Run
from experiments.services import controls, experiments


@scoped(Need.EDIT)
@require_POST
def control(request: HttpRequest, access: Access, run: Run | None = None) -> HttpResponse:
    """Act on one run, or on every run of the experiment."""
    subject = run or access.experiment
    action = request.POST.get("action", "")
    try:
        if action == "extend":
            controls.extend(subject, _count(request.POST.get("more", "")))
        elif action in controls.ACTIONS:
            controls.ACTIONS[action](subject)
        else:
            raise Refused(f"The action must be extend or one of {', '.join(controls.ACTIONS)}.")
    except Refused as refusal:
        return _refused(refusal)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@scoped(Need.EDIT)
@require_POST
def notes(request: HttpRequest, access: Access) -> HttpResponse:
    try:
        experiments.set_notes(
            access.experiment, "\n".join(request.POST.get("notes", "").strip().splitlines())
        )
    except Refused as refusal:
        return _refused(refusal)
    return HttpResponse(status=HTTPStatus.NO_CONTENT)


@scoped(Need.EDIT)
@require_POST
def delete(request: HttpRequest, access: Access) -> HttpResponse:
    experiments.delete(access.experiment)
    messages.success(request, f"Deleted “{access.experiment.name}”.")
    return redirect("home")


def _count(text: str) -> int:
    try:
        return int(text)
    except ValueError:
        raise Refused("Say how many more, as a whole number.") from None


def _refused(refusal: Refused) -> HttpResponse:
    return HttpResponse(str(refusal), content_type="text/plain; charset=utf-8", status=HTTPStatus.BAD_REQUEST)
