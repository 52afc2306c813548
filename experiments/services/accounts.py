"""Accounts. The installation's owner is made on first use; everyone else is invited."""

from django.contrib.auth.hashers import make_password
from django.contrib.auth.models import User
from django.urls import reverse
from sesame.utils import get_query_string

from experiments.serving import public_url

OWNER_NAME = "owner"


def ensure_owner() -> User:
    """The installation's owner, who invites the others. They have no password until they set one."""
    if owner := User.objects.filter(is_superuser=True).order_by("pk").first():
        return owner
    defaults = {"is_superuser": True, "password": make_password(None)}
    return User.objects.get_or_create(username=OWNER_NAME, defaults=defaults)[0]


def sign_in_path(user: User) -> str:
    """Signs `user` in for a day from now, or until their password changes."""
    return reverse("sign-in-link") + get_query_string(user)


def sign_in_link(user: User) -> str:
    return public_url(sign_in_path(user))
