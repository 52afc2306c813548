from django.test import Client

from experiments.limits import MAX_FORM_FIELDS
from experiments.models import Experiment


def test_a_form_with_too_many_fields_gets_the_page_that_says_so(owner_client):
    body = "&".join(["condition=a"] * (MAX_FORM_FIELDS + 1))
    response = owner_client.post("/new/", body, content_type="application/x-www-form-urlencoded")
    assert response.status_code == 400
    assert "malformed or too large" in response.text


def test_a_form_without_its_token_changes_nothing_and_says_what_to_do(owner):
    strict = Client(enforce_csrf_checks=True)
    strict.force_login(owner)
    response = strict.post("/start/", {"preset": "quickstart"})
    assert response.status_code == 403
    assert "Go back and send it again" in response.text
    assert not Experiment.objects.exists()


def test_a_fault_of_ours_gets_a_page_that_gives_nothing_away(owner, owner_client):
    broken = Experiment.objects.create(owner=owner, name="Broken", config={})
    owner_client.raise_request_exception = False
    response = owner_client.get(f"/experiments/{broken.pk}/")
    assert response.status_code == 500
    assert "Something went wrong" in response.text
    assert "episode_budget" not in response.text
