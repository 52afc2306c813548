import pytest
from django.db import OperationalError, connection

from tests.support.factories import lone_worker, next_slice, queued


def test_the_page_names_my_queued_experiments_and_only_counts_those_of_others(
    owner, owner_client, django_user_model
):
    here = lone_worker(3)
    here._renew()
    queued(owner, name="<b>Mine</b>", replications=4)
    queued(django_user_model.objects.create_user("other"), name="Private", replications=2)
    next_slice(here.name)

    page = owner_client.get("/workers/")
    overview = page.context["overview"]
    assert [(worker.name, runs) for worker, runs in overview.workers] == [(here.name, 1)]
    assert (overview.threads, overview.evolving, overview.waiting, overview.unlisted_runs) == (3, 1, 5, 2)
    assert [row[1:] for row in overview.listed] == [(1, 3, 12, "")]
    assert "&lt;b&gt;Mine" in page.text
    assert "Private" not in page.text


def test_the_page_says_when_there_is_no_worker_and_no_work(owner_client):
    page = owner_client.get("/workers/").text
    assert "No worker is present" in page
    assert "Nothing is queued" in page


def test_health_needs_no_account(client, db):
    for path in ("/health", "/health/"):
        parts = {"database": True, "disk": True, "broker": True}
        assert client.get(path).json() == {"status": "ok", **parts, "workers": 0}


@pytest.mark.parametrize("signed_in", [False, True])
def test_health_reports_a_database_that_is_down(client, owner, signed_in):
    def down(*query):
        raise OperationalError

    if signed_in:
        client.force_login(owner)
    with connection.execute_wrapper(down):
        response = client.get("/health")
    assert (response.status_code, response.json()["database"]) == (503, False)
