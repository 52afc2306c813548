"""The people of this installation, and those who are invited."""

from django.contrib.auth.models import User
from django.db.models import QuerySet
from django.db.models.functions import Lower
from django.utils import timezone

from experiments.models.sharing import Invitation


def people() -> QuerySet[User]:
    return User.objects.order_by(Lower("username"))


def open_invitations() -> QuerySet[Invitation]:
    return Invitation.objects.filter(expires_at__gt=timezone.now())
