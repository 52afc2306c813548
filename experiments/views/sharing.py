"""The inside of the share dialog. Every change answers with the dialog as it now is.

Also the question by which open pages learn that their access has ended.
"""

from django.contrib.auth.decorators import login_not_required
from django.forms import BaseForm
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET, require_POST

from experiments.access.pages import Access, Need, SignInRequired, find_access, scoped
from experiments.forms.sharing import ColleagueForm, LinkForm
from experiments.http.serving import is_local_only, public_url
from experiments.selectors.sharing import colleagues_with_access
from experiments.services import sharing


@scoped(Need.EDIT)
@require_GET
@never_cache
def share(request: HttpRequest, access: Access) -> HttpResponse:
    return _panel(request, access)


@scoped(Need.EDIT)
@require_POST
def create_link(request: HttpRequest, access: Access) -> HttpResponse:
    form = LinkForm(request.POST)
    if form.is_valid():
        sharing.create_link(access.experiment, **form.cleaned_data)
    return _panel(request, access, form)


@scoped(Need.EDIT)
@require_POST
def revoke_link(request: HttpRequest, access: Access, link_id: int) -> HttpResponse:
    sharing.revoke_link(access.experiment, link_id)
    return _panel(request, access)


@scoped(Need.EDIT)
@require_POST
def add_colleague(request: HttpRequest, access: Access) -> HttpResponse:
    form = ColleagueForm(access.experiment, request.POST)
    if form.is_valid():
        sharing.add_colleague(access.experiment, form.cleaned_data["colleague"])
    return _panel(request, access, form)


@scoped(Need.EDIT)
@require_POST
def remove_colleague(request: HttpRequest, access: Access, user_id: int) -> HttpResponse:
    sharing.remove_colleague(access.experiment, user_id)
    return _panel(request, access)


@login_not_required
@require_GET
@never_cache
def has_access(request: HttpRequest, **route: object) -> JsonResponse:
    """Not `scoped`: a room full of open pages must not use up their address's allowance by asking."""
    try:
        find_access(request, route)
    except (Http404, SignInRequired):
        return JsonResponse({"access": False})
    return JsonResponse({"access": True})


def _panel(request: HttpRequest, access: Access, submitted: BaseForm | None = None) -> HttpResponse:
    experiment = access.experiment
    context = {
        "links": [
            (link, public_url(Access(experiment, link=link).url("experiment"), request))
            for link in experiment.share_links.all()
        ],
        "colleagues": colleagues_with_access(experiment),
        "colleague_form": ColleagueForm(experiment),
        "extending": experiment.runs.extending().exists(),
        "local_only": is_local_only(request),
        "errors": submitted.errors if submitted else {},
    }
    return render(request, "sharing/panel.html", context)
