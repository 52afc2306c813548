import time
from datetime import timedelta
from io import StringIO

import pytest
from django.contrib.auth import get_user
from django.contrib.auth.models import User
from django.core.management import CommandError, call_command
from django.test import Client
from django.utils import timezone

from experiments.models.sharing import Invitation
from experiments.services import accounts

PASSWORD = "a long walk home"


@pytest.fixture
def owner(db):
    return accounts.ensure_owner()


@pytest.fixture
def ada(db):
    return User.objects.create_user("ada", password=PASSWORD)


def name_of(client):
    return get_user(client).get_username()


@pytest.fixture
def guess():
    """The status of one attempt to sign in."""
    client = Client()

    def attempt(password, name="ada", address="192.0.2.1"):
        client.cookies.clear()
        return client.post(
            "/sign-in/", {"username": name, "password": password}, REMOTE_ADDR=address
        ).status_code

    return attempt


def join(client, invitation, name="grace", password=PASSWORD):
    form = {"username": name, "password1": password, "password2": password}
    return client.post(f"/join/{invitation.token}/", form)


def set_password(client, password, **current):
    return client.post("/account/", {"new_password1": password, "new_password2": password, **current})


def test_the_owner_is_made_once_and_is_still_the_owner_under_a_new_name(owner, owner_client):
    assert not owner.has_usable_password()
    owner_client.post("/account/", {"username": "marie"})
    assert accounts.ensure_owner().username == "marie"
    assert User.objects.count() == 1


def test_a_stranger_is_told_how_to_get_in(db, client):
    assert "predprey signin" in client.get("/", follow=True).text


def test_a_sign_in_link_signs_in_and_leaves_the_address_bar(client, owner):
    assert client.get(accounts.sign_in_path(owner)).url == "/"
    assert name_of(client) == "owner"


@pytest.mark.parametrize("key", ["", "nonsense", "é\0", "A" * 5000])
def test_a_wrong_sign_in_link_is_explained(client, owner, key):
    assert "has expired" in client.get("/sign-in/link/", {"key": key}, follow=True).text
    assert not name_of(client)


def test_a_sign_in_link_expires_after_a_day(client, owner, monkeypatch):
    link, tomorrow = accounts.sign_in_path(owner), time.time() + 86_401
    monkeypatch.setattr(time, "time", lambda: tomorrow)
    assert client.get(link).url == "/sign-in/"


def test_the_signin_command_prints_a_working_link(client, ada):
    output = StringIO()
    call_command("signin", "Ada", stdout=output)
    client.get(output.getvalue().strip())
    assert name_of(client) == "ada"
    with pytest.raises(CommandError, match="The accounts are: ada"):
        call_command("signin", "nobody")


def test_a_new_password_ends_other_sessions_and_old_links(owner, owner_client, guess):
    link, elsewhere = accounts.sign_in_path(owner), Client()
    elsewhere.force_login(owner)
    set_password(owner_client, PASSWORD)
    assert owner_client.get("/account/").status_code == 200
    assert elsewhere.get("/account/").status_code == 302
    assert Client().get(link).url == "/sign-in/"
    assert guess(PASSWORD, "OWNER") == 302


def test_changing_a_password_takes_the_current_one_and_is_throttled(client, ada, guess):
    client.force_login(ada)
    assert "required" in set_password(client, "another long one").text
    for _ in range(5):
        assert "not your current" in set_password(client, "another long one", current="wrong").text
    assert "Too many wrong" in set_password(client, "another long one", current=PASSWORD).text
    assert guess(PASSWORD) == 302


def test_a_sign_in_link_lets_a_forgotten_password_be_replaced_once(client, ada, guess):
    client.get(accounts.sign_in_path(ada))
    assert set_password(client, "another long one").status_code == 302
    assert set_password(client, "and a third one").status_code == 200
    assert guess("another long one") == 302


@pytest.mark.parametrize("name", ["ada", "nobody"])
def test_guessing_is_throttled_whether_or_not_the_account_exists(ada, name, guess):
    spellings = [name, name.upper(), name.title()] * 2
    assert [guess("wrong", spelling) for spelling in spellings] == [200] * 5 + [429]
    assert guess(PASSWORD, name) == 429


def test_one_guesser_does_not_lock_the_real_user_out(ada, guess):
    for _ in range(60):
        guess("wrong")
    assert guess(PASSWORD, address="192.0.2.2") == 302


def test_guessing_across_names_or_from_many_addresses_is_throttled(ada, guess):
    assert [guess("wrong", f"user{n}") for n in range(31)] == [200] * 30 + [429]
    assert [guess("wrong", address=f"198.51.100.{n}") for n in range(51)] == [200] * 50 + [429]


def test_right_passwords_are_not_counted(ada, guess):
    assert {guess(PASSWORD) for _ in range(8)} == {302}


def test_signing_in_never_redirects_to_another_site(client, ada):
    form = {"username": "ada", "password": PASSWORD, "next": "https://example.org/"}
    assert client.post("/sign-in/", form).url == "/"


def test_an_invitation_opens_one_ordinary_account(owner_client):
    page = owner_client.post("/people/", {"label": "Grace"}, follow=True)
    invitation, newcomer = Invitation.objects.get(), Client()
    assert f"/join/{invitation.token}/" in page.text
    join(newcomer, invitation)
    assert name_of(newcomer) == "grace"
    assert newcomer.get("/people/").status_code == 403
    assert join(Client(), invitation, "mallory").status_code == 404
    assert not accounts.accept_invitation(invitation, User(username="raced"))
    assert User.objects.count() == 2


@pytest.mark.parametrize(
    ("name", "password", "reason"),
    [
        ("Ada", PASSWORD, "already has that name"),
        ("<b>grace</b>", PASSWORD, "valid username"),
        ("grace", "short", "too short"),
        ("grace", "password123", "too common"),
    ],
)
def test_a_refused_name_or_password_keeps_the_invitation(client, ada, name, password, reason):
    assert reason in join(client, accounts.invite(""), name, password).text
    assert Invitation.objects.exists()


def test_expired_and_withdrawn_invitations_do_not_work(owner_client):
    expired = Invitation.objects.create(expires_at=timezone.now() - timedelta(seconds=1))
    withdrawn = accounts.invite("")
    owner_client.post(f"/invitations/{withdrawn.pk}/withdraw/")
    assert [join(Client(), invitation).status_code for invitation in (expired, withdrawn)] == [404, 404]


def test_a_suspended_colleague_is_out_until_reinstated(owner, owner_client, ada, guess):
    browser = Client()
    browser.force_login(ada)
    owner_client.post(f"/people/{ada.pk}/suspend/")
    assert browser.get("/account/").status_code == 302
    assert guess(PASSWORD) == 200
    owner_client.post(f"/people/{ada.pk}/reinstate/")
    assert guess(PASSWORD) == 302
    assert owner_client.post(f"/people/{owner.pk}/suspend/").status_code == 404


def test_reinstating_revives_no_old_browser_or_link_and_signs_nobody_else_out(owner_client, ada):
    for _ in range(2):
        browser, link = Client(), accounts.sign_in_path(ada)
        browser.get(link)
        assert name_of(browser) == "ada"
        for action in ("suspend", "reinstate"):
            owner_client.post(f"/people/{ada.pk}/{action}/")
        assert browser.get("/account/").status_code == 302
        assert Client().get(link).url == "/sign-in/"
        new_scope = accounts.sign_in_path(ada).partition("&")[2]
        assert Client().get(f"{link}&{new_scope}").url == "/sign-in/"
    assert name_of(owner_client) == "owner"


def test_reinstating_someone_who_is_not_suspended_changes_nothing(owner_client, ada):
    browser, link = Client(), accounts.sign_in_path(ada)
    browser.force_login(ada)
    owner_client.post(f"/people/{ada.pk}/reinstate/")
    assert name_of(browser) == "ada"
    assert Client().get(link).url == "/"


def test_opening_a_sign_in_link_again_leaves_open_pages_working(owner, settings):
    browser = Client(enforce_csrf_checks=True)
    browser.get(accounts.sign_in_path(owner))
    token = browser.cookies[settings.CSRF_COOKIE_NAME].value
    browser.get(accounts.sign_in_path(owner))
    assert browser.post("/people/", {"csrfmiddlewaretoken": token}).status_code == 302


def test_another_persons_sign_in_link_changes_who_is_signed_in(owner_client, ada):
    owner_client.get(accounts.sign_in_path(ada))
    assert name_of(owner_client) == "ada"
