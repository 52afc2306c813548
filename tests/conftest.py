import pytest


@pytest.fixture
def owner(django_user_model):
    return django_user_model.objects.create_user("owner")


@pytest.fixture
def owner_client(client, owner):
    client.force_login(owner)
    return client
