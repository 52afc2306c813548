"""The commands `serve`, `worker`, `submit` and `status`, as real processes."""

import json
import re
from http.client import HTTPConnection
from io import BytesIO

import psutil
import pytest
from django.test.client import BOUNDARY, MULTIPART_CONTENT, encode_multipart

from experiments import limits
from tests.support.configs import tiny_config
from tests.support.processes import Installation, wait_until_finished


def assert_refused(done, *words):
    assert done.returncode != 0
    assert not re.search(r"Traceback|\wError", done.stderr), done.stderr
    assert all(word in done.stderr for word in words), done.stderr


def test_the_server_listens_on_loopback_alone(server):
    connections = psutil.Process(server.child.pid).net_connections()
    assert [tuple(found.laddr) for found in connections if found.status == "LISTEN"] == [
        ("127.0.0.1", server.port)
    ]


def test_a_busy_port_gets_one_clear_message(installation, server):
    done = installation.command("serve", "--no-browser", "--port", server.port, check=False)
    assert_refused(done, f"Port {server.port} is in use", "--port")


def test_status_prints_what_evolve_prints(installation, server):
    experiment_id = installation.submit(tiny_config(replications=2))
    wait_until_finished(server, experiment_id)
    through_the_app = installation.status(experiment_id)
    direct = json.loads(
        installation.command("evolve", installation.folder / "submitted.toml", "--json").stdout
    )
    for run in through_the_app["runs"] + direct["runs"]:
        assert run.pop("seconds") > 0
    assert through_the_app == direct
    assert direct["state"] == "finished"


def test_submit_works_before_any_server_has_run(tmp_path):
    with Installation(tmp_path) as fresh:
        assert fresh.command("submit", "quickstart", "--set", "name=[red]x").stdout == "1\n"
        shown = " ".join(fresh.command("status", 1).stdout.split())
    assert "[red]x" in shown
    assert "Waiting for a worker" in shown


@pytest.mark.parametrize(
    ("arguments", "environment", "words"),
    [
        (["submit", "quickstart", "--set", "world.prey=99"], {}, ["world.prey", "99"]),
        (["status", 10**30], {}, ["There is no experiment"]),
        (["worker"], {}, ["REDIS_URL"]),
        (["serve", "--port", "70000"], {}, ["65535"]),
        (["status", 1], {"DATABASE_URL": "nonsense"}, ["DATABASE_URL must look like"]),
        (["status", 1], {"DATABASE_URL": "postgres://"}, ["DATABASE_URL must look like"]),
        (["status", 1], {"PREDPREY_DATA_DIR": "~no-such-user/data"}, ["PREDPREY_DATA_DIR"]),
        (["signin", "\udcff"], {}, ["is not a name"]),
        (["status", 1], {"REDIS_URL": "nonsense"}, ["REDIS_URL must look like"]),
        (["status", 1], {"PREDPREY_LEASE_SECONDS": "soon"}, ["PREDPREY_LEASE_SECONDS"]),
        (["status", 1], {"PREDPREY_DATA_DIR": __file__}, ["data folder"]),
    ],
)
def test_a_bad_command_gets_one_clear_message(installation, monkeypatch, arguments, environment, words):
    monkeypatch.setattr(installation, "environment", installation.environment | environment)
    assert_refused(installation.command(*arguments, check=False), *words)


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Content-Length": limits.MAX_FORM_BYTES + 1}, 413),
        ({"Content-Length": limits.MAX_UPLOAD_BYTES + 1, "Content-Type": "multipart/form-data"}, 413),
        (
            {
                "Content-Length": limits.MAX_FORM_BYTES + 1,
                "Content-Type": "multipart/form-data",
                "Cookie": "",
            },
            413,
        ),
        ({"Transfer-Encoding": "chunked"}, 411),
    ],
)
def test_an_oversized_request_is_refused_before_its_body_is_sent(server, headers, status):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("POST", "/new/", headers={"Cookie": server.cookie} | headers)
    assert connection.getresponse().status == status
    connection.close()


def test_a_signed_in_upload_may_be_larger_than_a_form(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    headers = {"Cookie": server.cookie, "Content-Type": MULTIPART_CONTENT}
    body = encode_multipart(BOUNDARY, {"bundle": BytesIO(bytes(limits.MAX_FORM_BYTES + 1))})
    connection.request("POST", "/health", body, headers)
    assert connection.getresponse().status == 403  # from the CSRF check, so it was let in
    connection.close()


def test_static_files_are_kept_by_browsers_under_an_address_that_follows_their_contents(server):
    connection = HTTPConnection("127.0.0.1", server.port, timeout=30)
    connection.request("GET", re.search(r"/static/\w{12}/js/site.js", server.get("/"))[0])
    response = connection.getresponse()
    assert (response.status, response.headers["Cache-Control"]) == (200, "max-age=31536000, public")
    connection.close()
