"""The installation's owner invites and suspends colleagues. There is no open sign-up."""

from functools import wraps
from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from experiments.access.pages import View
from experiments.forms.accounts import InvitationForm, JoinForm
from experiments.http.serving import is_local_only, public_url
from experiments.selectors.accounts import open_invitations, people
from experiments.services import accounts


def installation_owner_only(view: View) -> View:
    @wraps(view)
    def guarded(request: HttpRequest, **route: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied("Only the owner of this installation manages its people.")
        return view(request, **route)

    return guarded


@installation_owner_only
@never_cache
def people_page(request: HttpRequest) -> HttpResponse:
    form = InvitationForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        accounts.invite(form.cleaned_data["label"])
        return redirect("people")
    invitations = [
        (invitation, public_url(reverse("join", args=[invitation.token]), request))
        for invitation in open_invitations()
    ]
    context = {"form": form, "people": people(), "invitations": invitations}
    return render(request, "accounts/people.html", {**context, "local_only": is_local_only(request)})


@installation_owner_only
@require_POST
def withdraw_invitation(request: HttpRequest, invitation_id: int) -> HttpResponse:
    accounts.withdraw_invitation(invitation_id)
    return redirect("people")


@installation_owner_only
@require_POST
def set_suspended(request: HttpRequest, user_id: int, suspended: bool) -> HttpResponse:
    accounts.set_suspended(get_object_or_404(people(), pk=user_id, is_superuser=False), suspended)
    return redirect("people")


@login_not_required
@never_cache
def join(request: HttpRequest, invitation: str) -> HttpResponse:
    if offer := open_invitations().filter(token=invitation).first():
        form = JoinForm(request.POST if request.method == "POST" else None)
        if not form.is_valid():
            return render(request, "accounts/join.html", {"form": form})
        newcomer = form.save(commit=False)
        if accounts.accept_invitation(offer, newcomer):
            login(request, newcomer, backend="django.contrib.auth.backends.ModelBackend")
            return redirect("home")
    return render(request, "accounts/invitation_gone.html", status=404)
