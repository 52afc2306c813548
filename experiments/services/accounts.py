"""Accounts. The installation's owner is made on first use; everyone else is invited."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from django.conf import settings
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.contrib.sessions.models import Session
from django.db import transaction
from django.urls import reverse
from django.utils import timezone
from sesame.utils import get_parameters, get_user

from experiments.http.serving import public_url
from experiments.models.sharing import Invitation, Reinstatement
from experiments.services.allowances import Rate, refund, spend

OWNER_NAME = "owner"

# The tightest limit needs both the account and the address, so that a stranger can hardly lock anyone out.
GUESSES_AT_AN_ACCOUNT_FROM_AN_ADDRESS = Rate(5, seconds=15 * 60)
GUESSES_FROM_AN_ADDRESS = Rate(30, seconds=15 * 60)
GUESSES_AT_AN_ACCOUNT = Rate(50, seconds=3600)


def ensure_owner() -> User:
    """The installation's owner, who invites the others. They have no password until they set one."""
    if owner := User.objects.filter(is_superuser=True).order_by("pk").first():
        return owner
    defaults = {"is_superuser": True, "password": make_password(None)}
    return User.objects.get_or_create(username=OWNER_NAME, defaults=defaults)[0]


def sign_in_path(user: User) -> str:
    """Signs `user` in for a day from now, or until their password changes or they are suspended."""
    scope = _link_scope(user)
    return reverse("sign-in-link", query=get_parameters(user, scope) | ({"scope": scope} if scope else {}))


def user_of_sign_in_link(query: Mapping[str, Any]) -> User | None:
    scope = query.get("scope", "")
    user = get_user(query.get(settings.SESAME_TOKEN_NAME, ""), scope=scope)
    return user if user and scope == _link_scope(user) else None


def _link_scope(user: User) -> str:
    """A link's signature covers its scope, which each reinstatement changes."""
    return str(Reinstatement.objects.filter(user=user).count() or "")


def sign_in_link(user: User) -> str:
    return public_url(sign_in_path(user))


@contextmanager
def password_guess(username: str, address: str) -> Iterator[None]:
    """Check a password inside this, and raise if it is wrong. Raises RateLimited after too many wrong ones.

    A guess is paid for first and refunded if right, so that many sent at once can't all slip through.
    """
    account = username.casefold()
    limits = {
        ("guess", account, address): GUESSES_AT_AN_ACCOUNT_FROM_AN_ADDRESS,
        ("guess from", address): GUESSES_FROM_AN_ADDRESS,
        ("guess at", account): GUESSES_AT_AN_ACCOUNT,
    }
    for key, rate in limits.items():
        spend(rate, *key)
    yield
    for key, rate in limits.items():
        refund(rate, *key)


def invite(label: str) -> Invitation:
    return Invitation.objects.create(label=label)


def withdraw_invitation(invitation_id: int) -> None:
    Invitation.objects.filter(pk=invitation_id).delete()


@transaction.atomic
def accept_invitation(invitation: Invitation, newcomer: User) -> bool:
    """Save `newcomer`, unless somebody else has just used the invitation."""
    used, _ = Invitation.objects.filter(pk=invitation.pk).delete()
    if used:
        newcomer.save()
    return bool(used)


@transaction.atomic
def set_suspended(user: User, suspended: bool) -> None:
    """A suspended user is signed out and their share links stop working. Their experiments are kept."""
    changed = User.objects.filter(pk=user.pk, is_active=suspended).update(is_active=not suspended)
    # Django only ignores an inactive user's sessions and sign-in links, so they would all work again.
    if changed and not suspended:
        Reinstatement.objects.create(user=user)
        _end_sessions(user)


def _end_sessions(user: User) -> None:
    for session in Session.objects.filter(expire_date__gt=timezone.now()):
        if session.get_decoded().get(SESSION_KEY) == str(user.pk):
            session.delete()
