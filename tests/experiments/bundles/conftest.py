import pytest
from django.contrib.auth.models import User
from django.db import transaction

from tests.support.bundles import exported
from tests.support.factories import evolved


@pytest.fixture(scope="session")
def study_bundle(django_db_setup, django_db_blocker):
    """Two finished runs: of two predators, and of three."""
    with django_db_blocker.unblock(), transaction.atomic():
        settings = {"world.cycles": 60, "sweep": {"world.predators": [2, 3]}}
        bundle = exported(evolved(User.objects.create_user("author"), settings))
        transaction.set_rollback(True)
    return bundle
