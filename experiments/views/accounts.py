"""Signing in, and one's own account."""

import time

from django.contrib import messages
from django.contrib.auth import login, update_session_auth_hash
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import User
from django.contrib.auth.views import LoginView
from django.core.exceptions import NON_FIELD_ERRORS
from django.forms import BaseForm
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from experiments.forms.accounts import NameForm, PasswordForm, SignInForm
from experiments.http.serving import is_local_only
from experiments.selectors.accounts import people
from experiments.services.accounts import user_of_sign_in_link

# A sign-in link is also the way back from a forgotten password, so it excuses the old one for a while.
LINK_USED_AT = "sign_in_link_used_at"
PASSWORD_RESET_SECONDS = 15 * 60


class SignIn(LoginView):
    template_name = "accounts/sign_in.html"
    form_class = SignInForm

    def get_context_data(self, **context: object) -> dict[str, object]:
        return super().get_context_data(**context, local_only=is_local_only(self.request))

    def form_invalid(self, form: BaseForm) -> HttpResponse:
        status = 429 if form.has_error(NON_FIELD_ERRORS, "throttled") else 200
        return self.render_to_response(self.get_context_data(form=form), status=status)


@login_not_required
@require_GET
@never_cache
def sign_in_by_link(request: HttpRequest) -> HttpResponse:
    if user := user_of_sign_in_link(request.GET):
        # `serve` opens a link at every start, and `login` would void the CSRF token of each open page.
        if user != request.user:
            login(request, user)
        request.session[LINK_USED_AT] = time.time()
    elif not request.user.is_authenticated:
        messages.warning(request, "That sign-in link has expired, or is incomplete.")
        return redirect("sign-in")
    return redirect("home")


@never_cache
def account(request: HttpRequest) -> HttpResponse:
    assert isinstance(request.user, User)
    user = people().get(pk=request.user.pk)  # a copy, so that a refused name doesn't show in the header
    came_by_link = time.time() - request.session.get(LINK_USED_AT, 0) < PASSWORD_RESET_SECONDS
    name_form = NameForm(request.POST if "username" in request.POST else None, instance=user)
    password_form = PasswordForm(
        request,
        request.POST if "new_password1" in request.POST else None,
        ask_current=user.has_usable_password() and not came_by_link,
    )
    if name_form.is_valid():
        name_form.save()
        messages.success(request, "Your name is saved.")
        return redirect("account")
    if password_form.is_valid():
        update_session_auth_hash(request, password_form.save())
        request.session.pop(LINK_USED_AT, None)
        messages.success(request, "Your password is set, and your other browsers are signed out.")
        return redirect("account")
    return render(request, "accounts/account.html", {"name_form": name_form, "password_form": password_form})
