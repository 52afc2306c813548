"""Access as real servers enforce it: behind a proxy, and with several processes on Redis and PostgreSQL."""

import re
import socket
from contextlib import closing
from http.client import HTTPConnection
from urllib.parse import urlencode, urlsplit

import pytest
from websockets.exceptions import ConnectionClosed, InvalidStatus
from websockets.sync.client import connect

from experiments.access.sockets import ACCESS_ENDED
from tests.support.configs import tiny_config
from tests.support.processes import Installation, Process, messages
from tests.support.services import PostgreSQL, Redis, needs_services

pytestmark = needs_services

HOST = "predprey.example.org"
ORIGIN = f"https://{HOST}"
CSRF_TOKEN = "a" * 32


class Proxied:
    """One server on loopback, asked with the headers that an HTTPS proxy adds."""

    csrf_cookie = "not yet known"

    def __init__(self, installation):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.process = installation._start(
            Process, "serve", "--no-browser", "--no-examples", "--threads", 0, "--port", self.port
        )

    @property
    def sign_in_link(self):
        return self.process.wait_to_print(r"(http\S+)\n")[1]

    def ask(self, path, form=None, *, session="", address="192.0.2.1", scheme="https", origin=ORIGIN):
        headers = {
            "Host": HOST,
            "Origin": origin,
            "X-Forwarded-Proto": scheme,
            "X-Forwarded-For": address,
            "Cookie": f"{self.csrf_cookie}={CSRF_TOKEN}; {session}",
            "X-CSRFToken": CSRF_TOKEN,
            "Content-Type": "application/x-www-form-urlencoded",
        }
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=60)) as connection:
            connection.request("GET" if form is None else "POST", path, urlencode(form or {}), headers)
            response = connection.getresponse()
            response.body = response.read()
        return response

    def socket(self, path, origin=ORIGIN):
        return connect(f"ws://127.0.0.1:{self.port}/ws{path}", origin=origin, proxy=None)


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    """Two servers behind one address, and an experiment with its owner signed in."""
    with Redis() as redis, PostgreSQL() as postgres:
        environment = {"REDIS_URL": redis.url, "DATABASE_URL": postgres.url, "PREDPREY_URL": ORIGIN}
        with Installation(tmp_path_factory.mktemp("lab"), **environment) as lab:
            lab.servers = [Proxied(lab), Proxied(lab)]
            lab.experiment = f"/experiments/{lab.submit(tiny_config())}/"
            lab.sign_in_link, _ = (server.sign_in_link for server in lab.servers)
            cookies = lab.servers[1].ask(lab.sign_in_link.removeprefix(ORIGIN)).headers.get_all("Set-Cookie")
            lab.cookies = {cookie.partition("_")[0]: cookie for cookie in cookies}
            lab.session = lab.cookies["predprey"].partition(";")[0]
            for server in lab.servers:
                server.csrf_cookie = lab.cookies["csrftoken"].partition("=")[0]
            yield lab


def new_link(lab):
    """A link's address, and the path that revokes it."""
    dialog = lab.servers[0].ask(f"{lab.experiment}share/links/", {}, session=lab.session).body.decode()
    return re.findall(r'value="(http[^"]+)"', dialog)[-1], re.findall(r'action="([^"]+/revoke/)"', dialog)[-1]


def test_behind_https_links_cookies_and_origins_are_those_of_the_public_address(lab):
    server, (address, _) = lab.servers[0], new_link(lab)
    assert lab.sign_in_link.startswith(f"{ORIGIN}/sign-in/link/")
    assert address.startswith(f"{ORIGIN}/shared/")
    assert all("; Secure" in cookie for cookie in lab.cookies.values())
    assert "max-age" in server.ask("/sign-in/").headers["Strict-Transport-Security"]
    assert server.ask("/sign-in/", scheme="http").headers["Location"] == f"{ORIGIN}/sign-in/"
    assert server.ask("/health", scheme="http").status == 200

    elsewhere = "https://elsewhere.example.org"
    assert server.ask(f"{lab.experiment}delete/", {}, session=lab.session, origin=elsewhere).status == 403
    with pytest.raises(InvalidStatus, match="403"):
        server.socket(urlsplit(address).path, origin=elsewhere)


def test_revoking_on_one_server_closes_a_socket_on_the_other(lab):
    address, revoke = new_link(lab)
    path = urlsplit(address).path
    with lab.servers[1].socket(path) as viewer:
        next(messages(viewer, "experiment"))
        lab.servers[0].ask(revoke, {}, session=lab.session)
        with pytest.raises(ConnectionClosed) as closed:
            list(messages(viewer, "experiment", seconds=30))
    assert closed.value.rcvd.code == ACCESS_ENDED
    assert [server.ask(path).status for server in lab.servers] == [404, 404]


def test_servers_count_a_visitors_work_together_by_the_address_that_the_proxy_reports(lab):
    path = urlsplit(new_link(lab)[0]).path + "bundle.zip"
    assert [server.ask(path).status for server in lab.servers * 2] == [200, 200, 429, 429]
    assert lab.servers[0].ask(path, address="192.0.2.2").status == 200


def test_servers_count_wrong_passwords_together(lab):
    guess = {"username": "owner", "password": "wrong"}
    assert [server.ask("/sign-in/", guess).status for server in lab.servers * 3] == [200] * 5 + [429]
