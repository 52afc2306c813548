"""Time as the database tells it."""

from datetime import timedelta

from django.db.models import Expression
from django.db.models.functions import Now


def from_now(seconds: float) -> Expression:
    """A time on the database's clock, which is the only one that all hosts share."""
    return Now() + timedelta(seconds=seconds)
