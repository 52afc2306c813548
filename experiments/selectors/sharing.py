"""What has been shared, and with whom."""

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet

from experiments.models import Experiment
from experiments.models.sharing import Colleague, ShareLink
from experiments.selectors.accounts import people


def visible_experiments(user: User) -> QuerySet[Experiment]:
    """A user's own experiments, and those that colleagues let them see."""
    shared = Colleague.objects.filter(user=user).values("experiment")
    return Experiment.objects.filter(Q(owner=user) | Q(pk__in=shared))


def working_links() -> QuerySet[ShareLink]:
    return ShareLink.objects.filter(experiment__owner__is_active=True).select_related("experiment__owner")


def colleagues_with_access(experiment: Experiment) -> QuerySet[User]:
    return people().filter(pk__in=experiment.colleagues.values("user"))


def colleagues_without_access(experiment: Experiment) -> QuerySet[User]:
    others = people().filter(is_active=True).exclude(pk=experiment.owner_id)
    return others.exclude(pk__in=experiment.colleagues.values("user"))
