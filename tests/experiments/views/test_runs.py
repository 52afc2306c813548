import gc

import pytest

from experiments.models import Experiment
from experiments.selectors.descriptions import described_settings, outline
from tests.support.factories import evolved, queued, tiny_config


def address(run):
    return f"/experiments/{run.experiment_id}/runs/{run.pk}/"


@pytest.mark.parametrize("world", ["khepera", "hexapod"])
def test_a_finished_run_shows_its_result_beside_the_baselines(owner, owner_client, world):
    run = evolved(owner, {"world.kind": world}).runs.get()
    response = owner_client.get(address(run))
    result = response.context["result"]
    assert [team.score for team in result.teams] == [
        run.score,
        run.measures["random_score"],
        run.measures["scripted_score"],
    ]
    assert run.digest in response.text
    fetched = owner_client.get(address(run) + "result/").json()
    assert run.digest in fetched["cards"]
    assert [episode["label"] for episode in fetched["episodes"]] == ["typical", "best", "worst"]


def test_a_run_that_waits_says_why_and_has_no_result(owner, owner_client):
    run = queued(owner).runs.get()
    assert "Waiting for a worker" in owner_client.get(address(run)).text
    result = owner_client.get(address(run) + "result/").json()
    assert (result["cards"], result["episodes"]) == ("", [])


def test_a_control_acts_on_one_run_or_on_all(owner, owner_client):
    experiment = queued(owner, replications=2)
    assert (
        owner_client.post(address(experiment.runs.first()) + "control/", {"action": "pause"}).status_code
        == 204
    )
    assert [run.state for run in experiment.runs.all()] == ["paused", "queued"]
    owner_client.post(f"/experiments/{experiment.pk}/control/", {"action": "extend", "more": "4"})
    assert [run.generations for run in experiment.runs.all()] == [7, 7]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        ({"action": "extend", "more": "0"}, "at least 1"),
        ({"action": "extend", "more": "some"}, "whole number"),
        ({"action": "extend", "more": "9" * 30}, "generations must be"),
        ({"action": "explode"}, "one of pause"),
    ],
)
def test_a_refused_control_gives_its_reason_and_changes_nothing(owner, owner_client, data, reason):
    run = queued(owner).runs.get()
    response = owner_client.post(address(run) + "control/", data)
    run.refresh_from_db()
    assert (response.status_code, run.state, run.generations) == (400, "queued", 3)
    assert reason in response.text


def test_notes_are_saved_and_shown_as_text(owner, owner_client):
    experiment = queued(owner)
    owner_client.post(f"/experiments/{experiment.pk}/notes/", {"notes": "</textarea><b>\r\nsecond"})
    assert "&lt;/textarea&gt;&lt;b&gt;\nsecond" in owner_client.get(address(experiment.runs.get())).text


def test_deleting_takes_a_post_and_says_what_went(owner, owner_client):
    url = f"/experiments/{queued(owner).pk}/delete/"
    assert owner_client.get(url).status_code == 405
    assert "Deleted “Tiny”" in owner_client.post(url, follow=True).text
    assert not Experiment.objects.exists()


def test_settings_put_main_changed_and_swept_ones_first():
    config = tiny_config({"world.noise_mm": 4}, sweep={"world.prey_speed": [1, 1.5]}).table()
    notable = {row.title: row.text for row in described_settings(config) if row.notable}
    assert notable["Sensor noise"] == "4 mm"
    assert notable["Prey speed"] == "1, 1.5 ×"
    assert notable["Predators"] == "3"
    assert "Prey weights" not in notable


def test_the_outline_names_what_a_study_varies():
    config = tiny_config(
        sweep={"world.predators": [2, 3]}, conditions={"a": {}, "b": {"world.kind": "Hexapod"}}
    )
    assert outline(config.table()) == "Khepera, Hexapod · 2, 3 predators · Multiple pools"


def test_a_page_leaves_no_episode_for_the_garbage_collector(owner, owner_client):
    run = evolved(owner, {"world.cycles": 77}).runs.get()
    gc.collect()
    gc.disable()
    try:
        assert '"frames": 78' in owner_client.get(address(run)).text
        assert not [kept for kept in gc.get_objects() if type(kept) is dict and kept.get("frames") == 78]
    finally:
        gc.enable()
