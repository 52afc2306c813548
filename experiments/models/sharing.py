"""Who besides its owner may see an experiment, who may join, and how much work each may ask for."""

import secrets
from datetime import datetime, timedelta

from django.conf import settings
from django.db import models
from django.utils import timezone

INVITATION_LIFETIME = timedelta(days=7)


def new_token() -> str:
    """192 random bits. Hexadecimal, because mail and chat programs clip a link that ends in - or _."""
    return secrets.token_hex(24)


def invitation_expiry() -> datetime:
    return timezone.now() + INVITATION_LIFETIME


class ShareLink(models.Model):
    """Read-only access to one experiment for whoever holds the token. Revoking deletes the row."""

    experiment = models.ForeignKey("experiments.Experiment", models.CASCADE, related_name="share_links")
    token = models.CharField(max_length=48, unique=True, default=new_token, editable=False)
    label = models.CharField(max_length=80, blank=True)
    hide_owner = models.BooleanField(default=False)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label or "Share link"


class Colleague(models.Model):
    """A named user who may see and clone an experiment."""

    experiment = models.ForeignKey("experiments.Experiment", models.CASCADE, related_name="colleagues")
    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    class Meta:
        constraints = [models.UniqueConstraint(fields=["experiment", "user"], name="one_grant_per_colleague")]

    def __str__(self) -> str:
        return str(self.user)


class Invitation(models.Model):
    """The right to open one account. Accepting or withdrawing it deletes the row."""

    token = models.CharField(max_length=48, unique=True, default=new_token, editable=False)
    label = models.CharField(max_length=80, blank=True)
    expires_at = models.DateTimeField(default=invitation_expiry)

    class Meta:
        ordering = ["id"]

    def __str__(self) -> str:
        return self.label or "Invitation"


class Reinstatement(models.Model):
    """The end of a suspension. Sign-in links from before it no longer work."""

    user = models.ForeignKey(settings.AUTH_USER_MODEL, models.CASCADE, related_name="+")

    def __str__(self) -> str:
        return str(self.user)


class Allowance(models.Model):
    """One rate limit's state. It is in the database so that all server processes count together."""

    key = models.CharField(max_length=64, primary_key=True)
    refilled_at = models.FloatField(
        db_index=True, help_text="Unix time at which the allowance is whole again."
    )

    def __str__(self) -> str:
        return self.key
