"""What a release stored must keep opening, and go on to the results that it would have had anyway.

Each zip here was written by the release that it is named after, from one tiny study of every method:

    data/predprey.sqlite3   the app's database, with a share link and one run paused half-way
    status.json             what `status 1 --json` printed
    bundle.zip              what `export 1` wrote
    folder/                 what `evolve --out` left, without its tables and figures

Never write one again. Add another when a release changes how anything is stored.
"""

import json
import zipfile
from pathlib import Path

import pytest

from experiments.selectors.outcomes import outcomes
from experiments.services.bundles import import_bundle
from experiments.services.controls import extend, resume
from simulation.analysis.outcomes import status_json
from simulation.config.model import parse_config
from simulation.config_files import load_config
from simulation.storage.reading import open_experiment
from simulation.storage.verification import Agreement
from simulation.study import run_study
from simulation.study.verification import verify
from tests.support.bundles import opened
from tests.support.configs import undisturbed
from tests.support.factories import evolve_everything
from tests.support.lab import query
from tests.support.processes import Installation, wait_until_finished


@pytest.fixture(params=sorted(Path(__file__).parent.glob("*.zip")), ids=lambda path: path.stem)
def stored(request, tmp_path):
    with zipfile.ZipFile(request.param) as archive:
        archive.extractall(tmp_path)
    return tmp_path


def assert_still_says(status, path):
    """A later release may say more."""
    before = json.loads(path.read_text())
    assert status["state"] == before["state"]
    for now, then in zip(status["runs"], before["runs"], strict=True):
        assert parse_config(now["config"]) == parse_config(then.pop("config"))
        assert {name: now[name] for name in then} == then


def assert_ended_undisturbed(runs):
    for run in runs:
        config = parse_config(run["config"])
        assert (run["state"], run["generation"]) == ("finished", config.generations), run["error"]
        if config.method.portable:
            assert run["digest"] == undisturbed(config)[1].digest


def test_its_database_is_served_and_goes_on(stored):
    with Installation(stored) as installation:
        assert_still_says(installation.status(1), stored / "status.json")
        server = installation.serve("--threads", 1)
        [(token,)] = query(installation, "SELECT token FROM experiments_sharelink")
        assert "Every method" in server.get("/")
        for page in ("", "runs/1/", "runs/5/", "runs/6/", "runs/1/explore/"):
            assert "Every method" in server.get(f"/shared/{token}/{page}")
        server.get("/experiments/1/")
        server.post("/experiments/1/control/", action="extend", more=1)
        server.post("/experiments/1/control/", action="resume")
        wait_until_finished(server, 1)
        runs = installation.status(1)["runs"]
    assert [run["generation"] for run in runs] == [3, 3, 3, 3, 3, 4]
    assert_ended_undisturbed(runs)


def test_its_bundle_verifies(stored):
    bundle = opened((stored / "bundle.zip").read_bytes())
    portable = [number for number, plan in bundle.plans.items() if plan.config.method.portable]
    assert [finding.agreement for finding in verify(bundle, portable, threads=1)] == [Agreement.MATCHES] * 5


def test_its_bundle_imports_and_goes_on(stored, owner):
    with (stored / "bundle.zip").open("rb") as file:
        experiment = import_bundle(owner, file)
    assert_still_says(status_json("paused", outcomes(experiment)), stored / "status.json")
    extend(experiment, 1)
    resume(experiment)
    evolve_everything()
    assert_ended_undisturbed(run.to_json() for run in outcomes(experiment))


def test_its_folder_gives_its_results_and_goes_on(stored):
    folder = stored / "folder"
    config = load_config(folder / "config.toml")
    with open_experiment(folder) as held:
        read = [held.run(number).outcome() for number in held.plans]
    assert_still_says(status_json("finished", read), folder / "results.json")
    runs = run_study(config.changed({"generations": 3}), threads=1, folder=folder)
    assert_ended_undisturbed(run.outcome().to_json() for run in runs)
