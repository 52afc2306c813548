import os
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from django.core.exceptions import ImproperlyConfigured

from experiments.http import serving
from predprey_site import security

MANAGE = Path(__file__).parents[2] / "manage.py"


def test_the_secret_key_is_private_lasting_and_agreed_on_by_all_who_start_together(tmp_path):
    folder = tmp_path / "data"
    with ThreadPoolExecutor(8) as pool:
        [key] = set(pool.map(security.secret_key, [folder] * 8))
    assert len(key) >= 50
    assert security.secret_key(folder) == key != security.secret_key(tmp_path / "another")
    assert [path.stat().st_mode & 0o777 for path in (folder, *folder.iterdir())] == [0o700, 0o600]


def test_an_empty_key_file_is_named(tmp_path):
    (tmp_path / "secret_key").touch()
    with pytest.raises(ImproperlyConfigured, match="secret_key is empty"):
        security.secret_key(tmp_path)


def test_a_copied_data_folder_gets_cookies_of_its_own():
    suffixes = {security.cookie_suffix(*it) for it in [("key", "a.db"), ("key", "b.db"), ("other", "a.db")]}
    assert len(suffixes) == 3


def test_an_unknown_host_name_is_told_how_to_become_known(client, caplog):
    assert "PREDPREY_URL" in client.get("/", headers={"Host": "bench.example.org"}).text
    assert not [record for record in caplog.records if record.exc_info]


def test_several_servers_can_be_given_one_key(tmp_path, monkeypatch):
    monkeypatch.setenv("PREDPREY_SECRET_KEY", "the same everywhere")
    assert security.secret_key(tmp_path) == "the same everywhere"


@pytest.mark.parametrize(
    ("given", "origin"),
    [
        ("https://Lab.example.org/", "https://lab.example.org"),
        ("https://lab.example.org:443", "https://lab.example.org"),
        ("http://[2001:db8::1]:8000", "http://[2001:db8::1]:8000"),
    ],
)
def test_the_public_address_is_read_as_a_browser_would_write_it(given, origin):
    assert security.origin_of(given) == origin


@pytest.mark.parametrize(
    "given", ["lab.example.org", "https://lab.example.org/app", "https://lab:port", "ftp://x"]
)
def test_a_public_address_that_cannot_work_is_refused(given):
    with pytest.raises(ImproperlyConfigured, match="PREDPREY_URL must be"):
        security.origin_of(given)


def test_the_deployment_check_is_clean_behind_an_https_proxy(tmp_path):
    environment = os.environ | {
        "PREDPREY_URL": "https://lab.example.org",
        "PREDPREY_DATA_DIR": str(tmp_path),
        "DJANGO_SETTINGS_MODULE": "predprey_site.settings",
    }
    command = [sys.executable, MANAGE, "check", "--deploy", "--fail-level", "WARNING"]
    result = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert "no issues (0 silenced)" in result.stdout, result.stderr


@pytest.mark.parametrize(
    ("host", "address", "local_only"),
    [
        ("127.0.0.1", "http://127.0.0.1:8100", True),
        ("::1", "http://[::1]:8100", True),
        ("192.0.2.7", "http://192.0.2.7:8100", False),
        ("Bench.example.org", "http://bench.example.org:8100", False),
        ("0.0.0.0", "http://192.0.2.9:8100", False),
    ],
)
def test_links_name_an_address_that_the_server_answers_to(
    db, client, rf, settings, monkeypatch, host, address, local_only
):
    monkeypatch.setattr(serving, "_network_addresses", lambda: ["192.0.2.9"])
    settings.PUBLIC_URL, settings.ALLOWED_HOSTS = "", security.ALLOWED_HOSTS

    def answer_to(name):
        return client.get("/sign-in/", headers={"Host": name}).status_code

    serving.listen_on(host, 8100)
    assert serving.public_url("/x") == f"{address}/x"
    assert serving.is_local_only(rf.get("/", headers={"Host": "localhost"})) == local_only
    assert answer_to(address.removeprefix("http://")) == 200
    assert local_only or answer_to(socket.gethostname()) == 200
    assert answer_to("rebound.example.org") == 400
    settings.PUBLIC_URL = ""  # as in a command that runs beside the server
    assert serving.public_url() == address
