"""Everything that tells a run's state tells the same one, and never that a dead worker's run is running."""

import json
from io import StringIO

import pytest
from django.core.management import call_command

from experiments.models import Experiment, Run, Worker
from experiments.models.clock import from_now
from experiments.presenters import payloads
from experiments.selectors.listing import listed
from tests.support.factories import lone_worker, next_slice, queued

pytestmark = pytest.mark.usefixtures("one_generation_per_slice")


def status(experiment, *flags):
    call_command("status", experiment.pk, *flags, stdout=(printed := StringIO()))
    return printed.getvalue()


def told_states(client, experiment):
    run = experiment.runs.get()
    study = payloads.experiment_snapshot(experiment)
    as_json = json.loads(status(experiment, "--json"))
    page = client.get(f"/experiments/{experiment.pk}/runs/{run.pk}/").text
    return {
        page.partition('id="state" role="status" data-state="')[2].partition('"')[0],
        payloads.progress(run)["state"],
        study["state"],
        study["runs"][0]["state"],
        *(state for state, count in study["counts"].items() if count),
        listed([experiment])[0].state,
        as_json["state"],
        as_json["runs"][0]["state"],
        *(state for state in ("running", "queued") if state in status(experiment).lower()),
    }


@pytest.mark.parametrize(
    ("lease", "workers", "state", "lacks_worker"),
    [
        ("held", "present", "running", False),
        ("given back", "present", "running", False),
        ("lapsed", "present", "queued", False),
        ("lapsed", "dead", "queued", True),
        ("given back", "dead", "queued", True),
        ("given back", "of another engine", "queued", True),
    ],
)
def test_a_run_is_running_only_while_a_worker_can_be_at_it(
    owner, owner_client, settings, lease, workers, state, lacks_worker
):
    settings.LEASE_SECONDS = 3600  # however long compiling takes
    experiment = queued(owner)
    lone_worker(1)._renew()
    current = next_slice()
    if lease == "given back":
        current.evolve()
    elif lease == "lapsed":
        Run.objects.update(lease_until=from_now(-1))
    if workers == "dead":
        Worker.objects.update(present_until=from_now(-1))
    elif workers == "of another engine":
        Worker.objects.update(engine_version=0)

    assert told_states(owner_client, experiment) == {state}
    assert [row.lacks_worker for row in listed(Experiment.objects.all())] == [lacks_worker]
    assert ("Waiting for a worker" in owner_client.get("/").text) == lacks_worker
