import itertools
import re
from types import SimpleNamespace

import pytest
from django.contrib.auth.models import User
from django.test import Client

from experiments.access import pages as access
from experiments.access import rate_limits
from experiments.services import sharing
from experiments.views import report_files
from tests.support.factories import evolve_everything, queued
from tests.support.sharing import signed_in


@pytest.fixture
def experiment(owner):
    return queued(owner, name="Pincers")


@pytest.fixture
def dialog(experiment):
    return f"/experiments/{experiment.pk}/share/"


def test_a_link_names_its_owner_unless_it_is_for_blind_review(owner_client, dialog):
    owner_client.post(f"{dialog}links/", {"label": "Co-authors"})
    page = owner_client.post(f"{dialog}links/", {"hide_owner": "on"})
    named, blind = re.findall(r"/shared/[0-9a-f]{48}/", page.text)
    assert "shared by owner" in Client().get(named, follow=True).text
    assert "shared by" not in Client().get(blind, follow=True).text


def test_a_link_is_read_only_even_for_the_owner(owner_client, experiment):
    assert owner_client.post(f"/shared/{sharing.create_link(experiment).token}/delete/").status_code == 403


def test_the_dialog_says_when_a_link_would_work_on_this_machine_alone(
    owner_client, experiment, dialog, settings
):
    link = sharing.create_link(experiment)
    settings.PUBLIC_URL = "http://127.0.0.1:8000"
    assert "Send the single file" in owner_client.get(dialog).text
    settings.PUBLIC_URL = "https://lab.example.org"
    page = owner_client.get(dialog).text
    assert "Send the single file" not in page
    assert f"https://lab.example.org/shared/{link.token}/" in page


def test_a_link_cannot_be_revoked_through_another_experiment(experiment):
    link, other = sharing.create_link(experiment), User.objects.create_user("other")
    signed_in(other).post(f"/experiments/{queued(other).pk}/share/links/{link.pk}/revoke/")
    assert experiment.share_links.exists()


def test_a_named_colleague_finds_an_experiment_until_they_are_removed(owner_client, dialog):
    colleague = User.objects.create_user("colleague")
    browser = signed_in(colleague)
    assert "Pincers" not in browser.get("/").text
    owner_client.post(f"{dialog}colleagues/", {"colleague": colleague.pk})
    assert "Pincers" in browser.get("/").text
    owner_client.post(f"{dialog}colleagues/{colleague.pk}/remove/")
    assert "Pincers" not in browser.get("/").text


def test_a_busy_visitor_is_told_to_wait_and_holds_up_nobody_else(owner_client, experiment, monkeypatch):
    monkeypatch.setattr(access, "VISITOR_REQUESTS_PER_MINUTE", 1)
    path = f"/shared/{sharing.create_link(experiment).token}/"
    first, second = (Client().get(path) for _ in range(2))
    assert (first.status_code, second.status_code) == (302, 429)
    assert f"Try again in {second['Retry-After']} s" in second.text
    assert Client(REMOTE_ADDR="192.0.2.1").get(path).status_code == 302
    assert {owner_client.get(f"/experiments/{experiment.pk}/").status_code for _ in range(3)} == {302}


def test_changing_address_does_not_lift_the_limit_of_a_link(experiment, monkeypatch):
    monkeypatch.setattr(access, "VISITOR_REQUESTS_PER_MINUTE", 1)
    path = f"/shared/{sharing.create_link(experiment).token}/"
    assert [Client(REMOTE_ADDR=f"192.0.2.{n}").get(path).status_code for n in range(6)] == [302] * 5 + [429]


@pytest.mark.parametrize("download", ["report.zip", "bundle.zip", "page.html", "report/runs.csv"])
def test_a_costly_download_uses_up_the_time_of_its_link(owner_client, experiment, monkeypatch, download):
    monkeypatch.setattr(report_files, "_zipped", lambda runs, against: b"")
    monkeypatch.setattr(rate_limits, "time", SimpleNamespace(thread_time=itertools.count(step=70).__next__))
    path, other = (f"/shared/{sharing.create_link(experiment).token}/" for _ in range(2))
    answers = [Client(REMOTE_ADDR=f"192.0.2.{n}").get(path + download) for n in range(3)]
    assert [answer.status_code for answer in answers] == [200, 200, 429]
    assert int(answers[-1]["Retry-After"]) == pytest.approx(10 * (2 * 70 + 1 - 120), abs=30)
    assert Client().get(path, follow=True).status_code == 200
    assert Client().get(other + download).status_code == 200
    assert owner_client.get(f"/experiments/{experiment.pk}/{download}").status_code == 200


def test_a_zip_is_made_again_only_when_its_study_has_changed(owner, owner_client, monkeypatch):
    made = []
    monkeypatch.setattr(report_files, "study_files", lambda runs, against: made.append(runs[0].state) or [])
    path = f"/experiments/{queued(owner, name='Zipped twice').pk}/report.zip"
    for _ in range(2):
        assert [owner_client.get(path).status_code for _ in range(2)] == [200, 200]
        evolve_everything()
    assert made == ["queued", "finished"]
