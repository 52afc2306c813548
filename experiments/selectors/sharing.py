"""What has been shared, and with whom."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from experiments.models import Experiment
from experiments.models.sharing import Colleague


def visible_experiments(user: User) -> QuerySet[Experiment]:
    """A user's own experiments, and those that colleagues let them see."""
    shared = Colleague.objects.filter(user=user).values("experiment")
    return Experiment.objects.filter(Q(owner=user) | Q(pk__in=shared))
