"""Django's account forms, with throttled password checks and this product's words."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django import forms
from django.contrib.auth import forms as auth_forms
from django.contrib.auth.models import User
from django.http import HttpRequest

from experiments.http.serving import client_address
from experiments.selectors.accounts import people
from experiments.services.accounts import password_guess
from experiments.services.allowances import RateLimited

NAME_HELP = "Colleagues see it, and you sign in with it. Letters, digits and . - _ @ +"
PASSWORD_HELP = "At least 10 characters."


@contextmanager
def _throttled(request: HttpRequest, username: str) -> Iterator[None]:
    try:
        with password_guess(username, client_address(request)):
            yield
    except RateLimited as limit:
        message = f"Too many wrong passwords. Try again in {limit.wait}."
        raise forms.ValidationError(message, code="throttled") from None


class SignInForm(auth_forms.AuthenticationForm):
    error_messages = {
        **auth_forms.AuthenticationForm.error_messages,
        "invalid_login": "That name and password don't match an account.",
    }
    request: HttpRequest

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["username"].label = "Name"

    def clean_username(self) -> str:
        typed = self.cleaned_data["username"]
        known = people().filter(username__iexact=typed).first()
        return known.username if known else typed

    def clean(self) -> dict[str, Any]:
        if self.errors:
            return self.cleaned_data
        with _throttled(self.request, self.cleaned_data["username"]):
            return super().clean()


class NameForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username"]
        field_classes = {"username": auth_forms.UsernameField}
        labels = {"username": "Name"}
        help_texts = {"username": NAME_HELP}

    def clean_username(self) -> str:
        name = self.cleaned_data["username"]
        if people().filter(username__iexact=name).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError("Somebody here already has that name.")
        return name


class JoinForm(auth_forms.BaseUserCreationForm, NameForm):
    password1, password2 = auth_forms.SetPasswordMixin.create_password_fields("Password", "Password again")
    password1.help_text, password2.help_text = PASSWORD_HELP, ""

    class Meta(NameForm.Meta):
        pass


class PasswordForm(auth_forms.SetPasswordForm):
    """Sets a password. `ask_current` guards an unattended browser against a takeover."""

    current = forms.CharField(
        label="Current password",
        strip=False,
        widget=forms.PasswordInput({"autocomplete": "current-password"}),
    )
    new_password1, new_password2 = auth_forms.SetPasswordMixin.create_password_fields(
        "New password", "New password again"
    )
    new_password1.help_text, new_password2.help_text = PASSWORD_HELP, ""
    field_order = ["current"]

    def __init__(self, request: HttpRequest, data: Any, *, ask_current: bool) -> None:
        super().__init__(request.user, data)
        self.request = request
        if not ask_current:
            del self.fields["current"]

    def clean_current(self) -> str:
        with _throttled(self.request, self.user.get_username()):
            if not self.user.check_password(self.cleaned_data["current"]):
                raise forms.ValidationError("That is not your current password.")
        return self.cleaned_data["current"]


class InvitationForm(forms.Form):
    label = forms.CharField(label="Who is it for?", max_length=80, required=False)
