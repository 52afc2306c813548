"""A Redis that others use too, or that is reached over TLS."""

import json

import psycopg
import pytest
import redis

from tests.support.configs import tiny_config
from tests.support.lab import Lab, queue_of
from tests.support.processes import Installation, messages
from tests.support.services import TlsRedis, needs_services
from tests.support.waiting import wait_for

pytestmark = needs_services

# Prints which of the three clients of Redis get through.
CONNECT = """
import asyncio, json
from channels.layers import get_channel_layer
from experiments.selectors.health import broker_problem
from predprey_site.celery import app

def problem(connect):
    try:
        connect()
    except Exception as error:
        return str(error)

print(json.dumps([
    problem(lambda: app.connection_for_write().default_channel.client.ping()),
    problem(lambda: asyncio.run(get_channel_layer().group_send("group", {}))),
    (found := broker_problem()) and str(found),
]))
"""


def test_two_installations_on_one_redis_do_not_hear_each_other(tmp_path):
    with Lab(tmp_path / "first") as first, psycopg.connect(first.postgres.url, autocommit=True) as admin:
        admin.execute("CREATE ROLE neighbour LOGIN")  # with no special rights
        admin.execute("CREATE DATABASE neighbour OWNER neighbour")
        database = f"postgres://neighbour@127.0.0.1:{first.postgres.port}/neighbour"
        with Installation(tmp_path / "second", DATABASE_URL=database, REDIS_URL=first.redis.url) as second:
            assert first.submit(tiny_config()) == second.submit(tiny_config(generations=50_000)) == 1
            server, path = second.serve("--threads", 0), "/experiments/1/runs/1/"
            with first.server.socket(path) as ours, server.socket(path) as theirs:
                second.environment["DATABASE_URL"] = database.replace("127.0.0.1", "localhost")
                second.environment["PREDPREY_SLICE_SECONDS"] = "1000"  # so only Redis can tell of progress
                second.worker()
                next(now for now in messages(theirs, "progress") if now["generation"])
                first.server.post("/experiments/1/control/", action="cancel")
                for now in messages(ours, "progress"):
                    assert now["generation"] == 0
                    if now["state"] == "cancelled":
                        break
            with redis.Redis.from_url(first.redis.url) as broker:
                our_queue, their_queue = queue_of(first), queue_of(second)
                wait_for(lambda: not broker.llen(their_queue))
                wait_for(lambda: broker.llen(our_queue) == 2)  # of submitting and of cancelling


@pytest.fixture(scope="module")
def tls_redis():
    with TlsRedis() as service:
        yield service


@pytest.mark.parametrize(
    ("address", "refusal"),
    [
        ("localhost:{port}/0", "certificate verify failed"),
        ("127.0.0.1:{port}/0?ssl_ca_certs={authority}", "IP address mismatch"),
        ("localhost:{port}/0?ssl_ca_certs={authority}", None),
    ],
    ids=["an unknown authority", "another name", "the user's own authority"],
)
def test_every_client_checks_the_certificate(tmp_path, tls_redis, address, refusal):
    url = "rediss://" + address.format(port=tls_redis.port, authority=tls_redis.certificate)
    problems = json.loads(Installation(tmp_path, REDIS_URL=url).python(CONNECT))
    if refusal:
        assert all(refusal in str(problem) for problem in problems), problems
    else:
        assert problems == [None] * 3
