"""Faults in a lab's set-up: a server, workers, Redis and PostgreSQL, each a real process."""

import signal
import time

import psycopg
import pytest
import redis

from tests.support.configs import tiny_config
from tests.support.lab import (
    QUICK_LEASES,
    Lab,
    assert_undisturbed,
    generations_done,
    has_ended,
    query,
    queue_of,
    run_rows,
)
from tests.support.processes import messages, wait_until_finished
from tests.support.services import needs_services
from tests.support.waiting import wait_for

pytestmark = needs_services


@pytest.fixture(scope="module")
def lab(tmp_path_factory):
    with Lab(tmp_path_factory.mktemp("lab"), **QUICK_LEASES) as installation:
        yield installation


@pytest.fixture
def start_worker(lab):
    started = []

    def start():
        started.append(worker := lab.worker())
        worker.name = worker.wait_to_print(r"Worker (\S+):")[1]
        return worker

    yield start
    for worker in started:
        worker.child.send_signal(signal.SIGCONT)
        worker.interrupt()


def freeze_in_a_slice(lab, experiment_id, worker):
    """Stop the worker while it holds a run that has a checkpoint and more to do. Returns the run's id."""

    def frozen():
        assert not has_ended(lab, experiment_id)
        worker.child.send_signal(signal.SIGSTOP)
        for run_id, holder, generation in run_rows(lab, experiment_id, "id, worker, generation"):
            if holder == worker.name and generation:
                return run_id
        worker.child.send_signal(signal.SIGCONT)
        return None

    return wait_for(frozen)


def assert_ends_undisturbed(lab, experiment_id, study):
    wait_for(lambda: has_ended(lab, experiment_id))
    assert_undisturbed(lab, experiment_id, study)


def test_a_worker_that_joins_takes_over_from_one_that_was_killed(lab, study, start_worker):
    experiment_id, victim = lab.submit(study), start_worker()
    freeze_in_a_slice(lab, experiment_id, victim)
    victim.kill()
    start_worker()
    assert_ends_undisturbed(lab, experiment_id, study)


def test_a_worker_that_wakes_after_its_lease_changes_nothing(lab, study, start_worker):
    experiment_id, sleeper = lab.submit(study), start_worker()
    run_id = freeze_in_a_slice(lab, experiment_id, sleeper)
    position = f"SELECT generation FROM experiments_run WHERE id = {run_id}"
    frozen_at = query(lab, position)
    start_worker()
    wait_for(lambda: query(lab, position) > frozen_at)
    sleeper.child.send_signal(signal.SIGCONT)
    wait_for(lambda: has_ended(lab, experiment_id))
    assert sleeper.interrupt() == 0
    assert_undisturbed(lab, experiment_id, study)


def test_a_worker_leaves_on_ctrl_c_with_its_runs_given_back(lab, study, start_worker):
    experiment_id, worker = lab.submit(study), start_worker()
    freeze_in_a_slice(lab, experiment_id, worker)
    worker.child.send_signal(signal.SIGINT)
    worker.child.send_signal(signal.SIGCONT)
    assert worker.child.wait(30) == 0
    assert set(run_rows(lab, experiment_id, "lease_until")) == {(None,)}
    with lab.server.socket(f"/experiments/{experiment_id}/") as socket:
        next(now for now in messages(socket, "experiment") if "Waiting for a worker" in now["waiting"])
    start_worker()
    assert_ends_undisturbed(lab, experiment_id, study)


def test_workers_go_on_while_the_server_is_killed(lab, study, start_worker):
    experiment_id, worker = lab.submit(study), start_worker()
    freeze_in_a_slice(lab, experiment_id, worker)
    lab.server.kill()
    worker.child.send_signal(signal.SIGCONT)
    lab.server = lab.serve("--threads", 0)
    wait_until_finished(lab.server, experiment_id)
    assert_undisturbed(lab, experiment_id, study)


def test_work_and_live_views_outlast_a_redis_that_comes_back_empty(lab, study, start_worker):
    experiment_id = lab.submit(study)
    with lab.server.socket(f"/experiments/{experiment_id}/") as socket:
        worker = start_worker()
        freeze_in_a_slice(lab, experiment_id, worker)
        lab.redis.kill()
        worker.child.send_signal(signal.SIGCONT)
        assert lab.server.health()["broker"] is False
        unannounced = lab.submit(tiny_config())
        assert_ends_undisturbed(lab, unannounced, tiny_config())

        lab.redis.start()
        assert lab.server.health()["status"] == "ok"
        next(now for now in messages(socket, "experiment") if now["state"] == "finished")
        with redis.Redis.from_url(lab.redis.url) as broker:
            wait_for(lambda: broker.pubsub_channels(f"*experiment.{experiment_id}"))
    assert_undisturbed(lab, experiment_id, study)


def test_a_study_outlasts_a_crash_of_postgresql(lab, study, start_worker):
    experiment_id = lab.submit(study)
    with lab.server.socket(f"/experiments/{experiment_id}/") as socket:
        worker = start_worker()
        freeze_in_a_slice(lab, experiment_id, worker)
        lab.postgres.kill()
        worker.child.send_signal(signal.SIGCONT)
        assert lab.server.health()["database"] is False
        worker.wait_to_print("The database is not ready")
        lab.postgres.start()
        next(now for now in messages(socket, "experiment") if now["state"] == "finished")
    assert_undisturbed(lab, experiment_id, study)


def test_a_message_that_is_delivered_many_times_evolves_nothing_twice(lab, study, start_worker):
    experiment_id = lab.submit(study)
    with redis.Redis.from_url(lab.redis.url) as broker:
        queue = queue_of(lab)
        message = broker.lindex(queue, 0)
        assert generations_done(lab, experiment_id) == 0
        start_worker(), start_worker()

        def redelivered_until_the_end():
            broker.lpush(queue, message)
            return has_ended(lab, experiment_id)

        wait_for(redelivered_until_the_end)
        wait_for(lambda: not broker.llen(queue))
    assert_undisturbed(lab, experiment_id, study)


def test_cancelling_races_with_workers_and_always_leaves_a_whole_result(lab, start_worker):
    config = tiny_config(replications=3)
    experiment_id = lab.submit(config)
    start_worker(), start_worker()
    wait_for(lambda: has_ended(lab, experiment_id))
    control = f"/experiments/{experiment_id}/control/"
    for seconds in (0, 0.05, 0.2, 0.5):
        lab.server.post(control, action="extend", more=2)
        time.sleep(seconds)
        lab.server.post(control, action="cancel")
        [(length,)] = set(run_rows(lab, experiment_id, "generations"))
        assert_undisturbed(lab, experiment_id, config.changed({"generations": length}))


def test_health_fails_while_postgresql_answers_but_takes_no_writes(lab):
    """Hosted databases turn read-only when their disk fills."""
    with psycopg.connect(lab.postgres.url, autocommit=True) as admin:
        admin.execute("ALTER DATABASE postgres SET default_transaction_read_only = on")
        try:
            wait_for(lambda: not lab.server.health()["disk"])
            assert lab.server.health()["database"]
        finally:
            admin.execute("ALTER DATABASE postgres RESET default_transaction_read_only")
    wait_for(lambda: lab.server.health()["status"] == "ok")


def test_an_idle_socket_stays_open(lab):
    experiment_id = lab.submit(tiny_config())
    with lab.server.socket(f"/experiments/{experiment_id}/", ping_interval=None) as socket:
        next(now for now in messages(socket, "experiment") if now["waiting"])
        with pytest.raises(TimeoutError):
            socket.recv(7)  # longer than redis-py's own timeout
        lab.server.post(f"/experiments/{experiment_id}/control/", action="cancel")
        assert next(messages(socket, "experiment"))["state"] == "cancelled"
