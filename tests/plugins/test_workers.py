"""A lab in which only one worker has the example package."""

from tests.support.configs import tiny_config
from tests.support.lab import QUICK_LEASES, Lab, has_ended, run_rows
from tests.support.plugins import on_path
from tests.support.services import needs_services
from tests.support.waiting import wait_for


@needs_services
def test_runs_wait_for_the_worker_that_has_their_plug_in(equipped, study, tmp_path):
    with Lab(tmp_path, **QUICK_LEASES) as lab:
        bare, site = lab.environment, on_path(equipped.folder)
        lab.environment = bare | site
        waiting = int(lab.command("submit", study / "config.toml").stdout)
        lab.environment = bare
        lab.worker()
        later = lab.submit(tiny_config())
        wait_for(lambda: has_ended(lab, later))
        assert run_rows(lab, waiting, "state, fence") == [("queued", 0)] * 2
        assert "Waiting for a worker that has the world tag" in lab.server.get("/workers/")

        lab.environment = bare | site
        lab.worker()
        wait_for(lambda: has_ended(lab, waiting))
        results = (study / "results.json").read_text()
        assert [digest and digest in results for (digest,) in run_rows(lab, waiting, "digest")] == [True] * 2
