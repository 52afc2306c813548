"""Signing in and out."""

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_GET
from sesame.utils import get_user


@login_not_required
def sign_in(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/sign_in.html")


@login_not_required
@require_GET
def sign_in_by_link(request: HttpRequest) -> HttpResponse:
    user = get_user(request)
    if user is None:
        return render(request, "accounts/sign_in.html", {"link_failed": True}, status=403)
    login(request, user)
    return redirect("home")
