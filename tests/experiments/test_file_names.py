from urllib.parse import quote

import pytest
from django.urls import reverse

from experiments.presenters.file_names import download_name
from tests.support.factories import evolved, queued

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Охота на 2", "охота-на-2.zip"),
        ("捕食者・実験", "捕食者-実験.zip"),
        ("शिकार", "शिकार.zip"),
        ("🐺 pack", "🐺-pack.zip"),
        ('../a\\b:"c"\u202e.exe', "a-b-c-exe.zip"),
    ],
)
def test_a_download_keeps_its_experiments_name(owner, name, expected):
    assert download_name(queued(owner, name=name), "zip") == expected


def test_a_name_without_a_word_gives_way_to_a_number(owner):
    experiment = queued(owner, name="???")
    assert download_name(experiment, "zip") == f"experiment-{experiment.pk}.zip"


def test_each_run_has_its_own_name_which_a_file_system_takes(owner):
    conditions = {"捕" * 79 + sign: {"seed": seed} for seed, sign in enumerate("+-")}
    experiment = queued(owner, name="🐺" * 200, conditions=conditions, replications=2)
    names = {download_name(run, "csv", "history-by-episodes-log") for run in experiment.runs.all()}
    assert len(names) == 4
    assert max(len(name.encode()) for name in names) <= 255


def test_a_runs_history_is_named_after_it(owner, owner_client):
    experiment = evolved(owner, {"world.kind": "hexapod"}, name="Охота", replications=2)
    run = experiment.runs.get(replication=2)
    address = reverse(
        "run_history", kwargs={"experiment_id": experiment.pk, "run_id": run.pk, "ending": "csv"}
    )
    assert owner_client.get(address)["Content-Disposition"].endswith(
        quote(f"охота-r2-run{run.pk}-history.csv")
    )


def test_a_studys_tables_are_named_after_it(owner, owner_client):
    study = f"/experiments/{evolved(owner, name='Охота', replications=2).pk}/"
    name = "охота-summary-score.csv"
    assert owner_client.get(f"{study}report/summary.csv")["Content-Disposition"].endswith(quote(name))
    for page in (study, f"{study}page.html"):
        assert f'download="{name}"' in owner_client.get(page).text
