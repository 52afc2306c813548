"""Tries every route of the table as six kinds of people, and reads each answer for what it must not hold."""

from collections import defaultdict
from copy import deepcopy
from functools import partial
from urllib.parse import urlsplit

import pytest
from django.contrib.auth.models import User
from django.db import transaction
from django.test import Client
from django.urls import URLResolver, get_resolver, resolve

from experiments.access.pages import Access
from experiments.live import routing
from experiments.models import Run
from experiments.services import accounts, sharing
from experiments.services.experiments import set_notes
from experiments.views import report_files
from tests.experiments.access.route_table import EVERYONE, HAS_ACCESS, SCOPED, SIGNED_IN, UNSCOPED
from tests.support.factories import evolve_everything, queued
from tests.support.sharing import MARKUP, body_of, can_connect, signed_in

OWNER_NAME, WORKER_NAME, PRIVATE_NAME = "rosalind", "rosalinds-laptop", "Unpublished idea"
SMALL = {"world.cycles": 20, "world.predators": 2, "generations": 2}

PAGES = [route for route in SCOPED if not route.request.startswith("SOCKET")]
SOCKETS = [route for route in SCOPED if route.request.startswith("SOCKET")]


def each(routes):
    return pytest.mark.parametrize("route", routes, ids=lambda route: route.request)


class Lab:
    """An owner who has shared two experiments with a colleague, one also by a blind link, and kept a third."""

    def __init__(self):
        self.users = {
            "owner": User.objects.create_superuser(OWNER_NAME),
            "colleague": User.objects.create_user("colleague"),
            "other user": User.objects.create_user("other"),
        }
        owner, colleague = self.users["owner"], self.users["colleague"]
        shared = queued(owner, SMALL, name=f"Shared {MARKUP}", conditions={MARKUP: {}, "b": {"episodes": 2}})
        second, private = (queued(owner, SMALL, name=name) for name in (f"Second {MARKUP}", PRIVATE_NAME))
        set_notes(shared, MARKUP)
        for experiment in (shared, second):
            sharing.add_colleague(experiment, colleague)
        link, revoked = (
            sharing.create_link(shared, label=OWNER_NAME + MARKUP, hide_owner=True) for _ in "12"
        )
        sharing.revoke_link(shared, revoked.pk)
        invitation = accounts.invite(MARKUP)

        self.by_id = f"/experiments/{shared.pk}/"
        self.by_link = {
            "link holder": f"/shared/{link.token}/",
            "revoked link holder": f"/shared/{revoked.token}/",
        }
        self.private_run = private.runs.get().pk
        self.values = {
            "experiment": shared.pk,
            "second": second.pk,
            "run": shared.runs.first().pk,
            "link": link.pk,
            "colleague": colleague.pk,
            "invitation": invitation.pk,
            "invitation_token": invitation.token,
            "sign_in": urlsplit(accounts.sign_in_path(owner)).query,
        }
        self.clients = {
            person: signed_in(self.users[person]) if person in self.users else Client() for person in EVERYONE
        }
        for person, path in self.by_link.items():
            self.clients[person].get(path)  # in case a visit left anything that opens other doors

    def path(self, route, prefix="", **values):
        return prefix + route.request.partition(" ")[2].format(**self.values | values)

    def ask(self, person, route, prefix="", **values):
        """The response and its body. Whatever the request changes is undone."""
        client = self.clients[person]
        cookies = deepcopy(client.cookies)
        with transaction.atomic():
            send = getattr(client, route.request.split()[0].lower())
            while (response := send(self.path(route, prefix, **values), route.form)).status_code == 202:
                pass  # an analysis is under way, and each request waits for it a while
            transaction.set_rollback(True)
        client.cookies = cookies
        return response, body_of(response)


def is_sent_to_sign_in(response):
    return response.status_code == 302 and response.url.startswith("/sign-in/?next=")


def check_discretion(person, response, body):
    assert response["Referrer-Policy"] == "same-origin"
    assert "noindex" in response["X-Robots-Tag"]
    assert "private" in response["Cache-Control"]
    if any(kind in response.get("Content-Type", "") for kind in ("html", "svg")):
        assert b"<img src=x" not in body
    if person != "owner":
        assert PRIVATE_NAME.encode() not in body
    if person not in SIGNED_IN:
        everything = body + response.serialize_headers()
        assert OWNER_NAME.encode() not in everything
        assert b"Second " not in everything


class TestPages:
    @pytest.fixture(scope="class")
    @classmethod
    def lab(cls, django_db_setup, django_db_blocker):
        with django_db_blocker.unblock(), transaction.atomic():
            lab = Lab()
            evolve_everything()
            Run.objects.update(worker=WORKER_NAME)
            yield lab
            transaction.set_rollback(True)

    @pytest.fixture(autouse=True)
    def zips_of_tables_alone(self, monkeypatch):
        """Drawing every figure in three formats would take most of this file's time."""
        monkeypatch.setattr(report_files, "study_files", partial(report_files.study_files, formats=()))

    @pytest.fixture
    def allowances(self, monkeypatch):
        """The kinds of work that link holders are charged for."""
        charged, spend = set(), Access.spend

        def noted(access, work, per_minute):
            charged.update([work] if access.is_visitor else [])
            spend(access, work, per_minute)

        monkeypatch.setattr(Access, "spend", noted)
        return charged

    @each(PAGES)
    def test_by_link_an_experiment_can_only_be_read(self, db, lab, route, allowances):
        response, body = lab.ask("link holder", route, lab.by_link["link holder"])
        assert response.status_code == (route.answer if "link holder" in route.allowed else 403)
        check_discretion("link holder", response, body)
        assert b'"/experiments/' not in body
        assert "requests" in allowances
        assert len(allowances) > 1 or not route.costly
        assert lab.ask("revoked link holder", route, lab.by_link["revoked link holder"])[0].status_code == 404

    @each(PAGES)
    def test_by_id_an_experiment_is_for_its_owner_and_named_colleagues(self, db, lab, route):
        for person in sorted(EVERYONE):
            response, body = lab.ask(person, route, lab.by_id)
            if person not in SIGNED_IN:
                assert is_sent_to_sign_in(response), person
            else:
                refusal = 403 if person == "colleague" else 404
                assert response.status_code == (route.answer if person in route.allowed else refusal), person
            check_discretion(person, response, body)

    @each([route for route in PAGES if "{run}" in route.request])
    def test_a_run_is_not_reached_through_another_experiment(self, db, lab, route):
        for person, prefix in [("colleague", lab.by_id), ("link holder", lab.by_link["link holder"])]:
            assert lab.ask(person, route, prefix, run=lab.private_run)[0].status_code == 404

    def test_anyone_may_ask_whether_they_have_access_and_it_costs_no_allowance(self, db, lab, allowances):
        for person in sorted(EVERYONE):
            response, body = lab.ask(person, HAS_ACCESS, lab.by_link.get(person, lab.by_id))
            assert response.json() == {"access": person in HAS_ACCESS.allowed}, person
            check_discretion(person, response, body)
        assert lab.ask("owner", HAS_ACCESS, "/experiments/999999/")[0].json() == {"access": False}
        assert not allowances

    @each(UNSCOPED)
    def test_other_pages_are_for_those_whom_the_table_names(self, db, lab, route):
        for person in sorted(EVERYONE):
            response, body = lab.ask(person, route)
            if person in route.allowed:
                assert response.status_code == route.answer, person
                assert not is_sent_to_sign_in(response), person
            elif person in SIGNED_IN:
                assert response.status_code in (403, 404), person
            else:
                assert is_sent_to_sign_in(response), person
            check_discretion(person, response, body)
            assert person != "other user" or b"Shared &quot;" not in body


def test_sockets_are_for_those_whom_the_table_names(transactional_db):
    lab = Lab()
    for route in SOCKETS:
        for person in sorted(EVERYONE):
            client, prefix = lab.clients[person], lab.by_link.get(person, lab.by_id)
            assert can_connect(client, lab.path(route, prefix)) == (person in route.allowed), (route, person)
            if person in lab.by_link:
                assert not can_connect(client, lab.path(route, lab.by_id))
            if "{run}" in route.request:
                assert not can_connect(client, lab.path(route, prefix, run=lab.private_run))


def routes_under(patterns, prefix=""):
    for entry in patterns:
        route = prefix + str(entry.pattern)
        yield from routes_under(entry.url_patterns, route) if isinstance(entry, URLResolver) else [route]


def test_the_table_lists_every_route():
    def paths(routes, prefixes):
        for route in routes:
            path = urlsplit(route.request.partition(" ")[2].format_map(defaultdict(lambda: 1))).path
            yield from (prefix + path for prefix in prefixes)

    pages = [*paths(UNSCOPED, [""]), *paths([*PAGES, HAS_ACCESS], ["/experiments/1/", "/shared/a/"])]
    assert {resolve(path).route for path in pages} == set(routes_under(get_resolver().url_patterns))

    *served, _refusal = routing.application.routes
    sockets = list(paths(SOCKETS, ["ws/experiments/1/", "ws/shared/a/"]))
    assert [str(entry.pattern) for entry in served if not any(map(entry.pattern.match, sockets))] == []
