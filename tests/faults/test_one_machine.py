"""Faults in the default set-up: one process, with SQLite."""

import resource

import psutil
import pytest

from simulation.config.sweep import expand
from simulation.evolution.driver import Evolution
from tests.support.lab import (
    QUICK_LEASES,
    assert_undisturbed,
    generations_done,
    has_ended,
    query,
    run_rows,
    stored_history,
)
from tests.support.processes import Installation, messages, wait_until_finished
from tests.support.waiting import wait_for


@pytest.fixture
def machine(tmp_path):
    with Installation(tmp_path, **QUICK_LEASES) as installation:
        yield installation


def begin(machine, study):
    experiment_id = machine.submit(study)
    server = machine.serve("--threads", 1)
    wait_for(lambda: generations_done(machine, experiment_id))
    return server, experiment_id


def test_a_study_outlasts_kill_9_of_the_server(machine, study):
    server, experiment_id = begin(machine, study)
    server.kill()
    assert not has_ended(machine, experiment_id)
    wait_until_finished(machine.serve("--threads", 2), experiment_id)
    assert_undisturbed(machine, experiment_id, study)


def test_ctrl_c_commits_what_was_evolved_and_gives_the_runs_back(machine, study):
    machine.environment["PREDPREY_SLICE_SECONDS"] = "1000"  # so only leaving can commit
    endless = study.changed({"generations": 50_000, "replications": 1})
    experiment_id, server = machine.submit(endless), machine.serve()
    with server.socket(f"/experiments/{experiment_id}/runs/1/") as socket:
        seen = next(now["generation"] for now in messages(socket, "progress") if now["generation"])
        assert generations_done(machine, experiment_id) == 0
        assert server.interrupt() == 0
    assert "Traceback" not in server.output
    [(generation, lease_until)] = run_rows(machine, experiment_id, "generation, lease_until")
    assert generation >= seen
    assert lease_until is None


def test_a_study_outlasts_ctrl_c(machine, study):
    server, experiment_id = begin(machine, study)
    assert server.interrupt() == 0
    assert machine.status(experiment_id)["state"] == "queued"
    wait_until_finished(machine.serve(), experiment_id)
    assert_undisturbed(machine, experiment_id, study)


@pytest.mark.skipif(not hasattr(psutil.Process, "rlimit"), reason="needs Linux's prlimit")
def test_a_full_disk_leaves_the_last_checkpoint_whole(machine, study):
    server, experiment_id = begin(machine, study)
    process, room_for_the_log = psutil.Process(server.child.pid), 16_384
    process.rlimit(resource.RLIMIT_FSIZE, (room_for_the_log, resource.RLIM_INFINITY))
    server.wait_to_print("could not be saved|not ready")
    health = server.health()
    assert (health["status"], health["disk"]) == ("failing", False)

    generation = run_rows(machine, experiment_id, "generation")[0][0]
    [(checkpoint,)] = query(machine, "SELECT data FROM experiments_checkpoint WHERE run_id = 1")
    assert Evolution(expand(study)[0].config, checkpoint).generation == generation
    assert len(stored_history(machine, 1)) == generation
    assert not has_ended(machine, experiment_id)

    process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY, resource.RLIM_INFINITY))
    wait_for(lambda: server.health()["status"] == "ok")
    wait_until_finished(server, experiment_id)
    assert_undisturbed(machine, experiment_id, study)
