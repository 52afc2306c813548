"""Granting and withdrawing access to an experiment. Open sockets notice by themselves."""

from django.contrib.auth.models import User

from experiments.models import Experiment
from experiments.models.sharing import ShareLink


def create_link(experiment: Experiment, *, label: str = "", hide_owner: bool = False) -> ShareLink:
    return experiment.share_links.create(label=label, hide_owner=hide_owner)


def revoke_link(experiment: Experiment, link_id: int) -> None:
    experiment.share_links.filter(pk=link_id).delete()


def add_colleague(experiment: Experiment, user: User) -> None:
    experiment.colleagues.get_or_create(user=user)


def remove_colleague(experiment: Experiment, user_id: int) -> None:
    experiment.colleagues.filter(user__pk=user_id).delete()
