import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from experiments.forms.config import ConfigForm
from experiments.models import Experiment
from experiments.selectors.forecasts import pilot
from simulation.config.model import parse_config
from simulation.config.sweep import conditions
from simulation.config_files import presets
from simulation.core.limits import MAX_CONDITIONS
from tests.support.factories import queued, tiny_config

STUDY = presets()["nitschke-study"].config


def filled(config, **changes):
    return dict(ConfigForm.showing(config).data.lists()) | changes


def shown_config(response):
    assert response.status_code == 200
    return response.context["form"].config


def test_the_form_starts_what_it_shows(owner_client):
    config = tiny_config(replications=2, sweep={"world.prey": [1, 2]})
    response = owner_client.post("/new/", filled(config, notes="one\r\ntwo"))
    experiment = Experiment.objects.get()
    assert response.url == f"/experiments/{experiment.pk}/"
    assert (experiment.config, experiment.notes, experiment.runs.count()) == (config.table(), "one\ntwo", 4)


def test_an_error_starts_nothing_and_keeps_all_that_was_typed(owner_client):
    typed = {
        "name": "<Mine>",
        "world.khepera.predators": "lots",
        "world.hexapod.sight": "99",
        "axis.key": "world.prey",
        "axis.text": "1, 2,",
        "condition": "condition-7",
        "condition-7.name": "noisy",
        "condition-7.key": "world.noise_mm",
        "condition-7.text": "4,5",
    }
    response = owner_client.post("/new/", filled(tiny_config(), **typed))
    assert response.status_code == 400
    assert not Experiment.objects.exists()
    for text in ("&lt;Mine&gt;", "lots", "99", "1, 2,", "noisy", "4,5"):
        assert f'value="{text}"' in response.text
    assert "Predators must be a whole number from 0 to 12" in response.text


def test_the_form_takes_as_many_named_conditions_as_a_config_may_have(owner_client):
    named = {f"seed {seed}": {"seed": seed, "world.prey": 2} for seed in range(MAX_CONDITIONS)}
    config = tiny_config(conditions=named)
    body = ConfigForm.showing(config).data.urlencode()
    owner_client.post("/new/", body, content_type="application/x-www-form-urlencoded")
    assert Experiment.objects.get().config == config.table()


def test_a_preset_starts_in_one_request(owner_client):
    owner_client.post("/start/", {"preset": "quickstart"})
    assert Experiment.objects.get().config == presets()["quickstart"].config.table()
    assert owner_client.post("/start/", {"preset": "nothing"}).status_code == 404


def test_the_check_counts_runs_and_episodes_and_offers_a_pilot(owner_client):
    checked = owner_client.post("/new/check/", filled(STUDY)).json()
    assert (checked["forecast"]["conditions"], checked["forecast"]["runs"]) == (40, 400)
    assert checked["forecast"]["episodes"] == 400 * 500 * 100 * 50
    assert checked["pilot"]["seconds"] < checked["forecast"]["seconds"] / 10
    assert not Experiment.objects.exists()


def test_a_pilot_has_every_condition_but_is_far_shorter(owner_client):
    owner_client.post("/new/", filled(STUDY, pilot=""))
    started = parse_config(Experiment.objects.get().config)
    assert started.name.endswith("(pilot)")
    assert [each.label for each in conditions(started)] == [each.label for each in conditions(STUDY)]
    assert started.generations <= STUDY.generations / 10
    assert started.replications < STUDY.replications


def test_a_pilot_on_a_budget_still_pays_for_the_dearest_first_generation():
    methods = {"method.kind": ["team_genome", "pal"]}
    table = {"world": {"kind": "hexapod"}, "episodes": 1, "episode_budget": 200_000, "sweep": methods}
    assert pilot(parse_config(table), [1]).episode_budget == 4 * 64 * 8**3


def test_a_pilot_leaves_lengths_alone_where_they_are_what_is_compared():
    config = tiny_config(replications=10, sweep={"generations": [100, 200]})
    assert pilot(config, [1]).changed({"name": config.name, "replications": 10}) == config


def test_cloning_fills_the_form_with_an_experiment_or_one_of_its_runs(owner, owner_client):
    experiment = queued(owner, replications=2, sweep={"world.prey": [1, 2]})
    run = experiment.runs.last()
    assert shown_config(owner_client.get(f"/experiments/{experiment.pk}/clone/")).table() == experiment.config
    alone = shown_config(owner_client.get(f"/experiments/{experiment.pk}/runs/{run.pk}/clone/"))
    assert (alone.world.prey, alone.first_replication, alone.replications, alone.sweep) == (2, 2, 1, {})


@pytest.mark.parametrize(
    ("table", "hold_cycles"),
    [
        ({}, 0),
        ({"sweep": {"world.prey_speed": [1.2, 2]}}, 0),
        ({"sweep": {"world.prey_speed": [0.6, 1.2]}}, 20),
    ],
)
def test_a_clone_leaves_the_time_to_hold_automatic_where_no_result_changes(
    owner, owner_client, table, hold_cycles
):
    experiment = queued(owner)
    Experiment.objects.update(config=parse_config({"world": {"hold_cycles": 20}, **table}).table())
    clone = shown_config(owner_client.get(f"/experiments/{experiment.pk}/clone/"))
    assert clone.world.hold_cycles == hold_cycles


def test_a_stored_study_that_is_now_refused_clones_but_does_not_start(owner, owner_client):
    experiment = queued(owner, sweep={"world.learning_rate": [0.1, 1]})
    response = owner_client.get(f"/experiments/{experiment.pk}/clone/")
    assert response.status_code == 200
    assert "Learning rate has no effect unless “Lifetime learning” is on." in response.text
    assert owner_client.post("/new/", filled(parse_config(experiment.config))).status_code == 400
    assert Experiment.objects.count() == 1


def test_cloning_settings_that_this_version_refuses_says_which(owner, owner_client):
    experiment = queued(owner)
    Experiment.objects.update(config=experiment.config | {"colour": "red"})
    response = owner_client.get(f"/experiments/{experiment.pk}/clone/", follow=True)
    assert "colour is not a setting" in response.text


def test_a_file_from_notepad_fills_the_form(owner_client):
    file = SimpleUploadedFile(
        "a.toml", '[world]\r\nkind = "Hexapod"\r\npredators = 2\r\n'.encode("utf-8-sig")
    )
    world = shown_config(owner_client.post("/new/open/", {"file": file})).world
    assert (world.kind, world.predators) == ("hexapod", 2)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"generatoins = 3", "Did you mean generations?"),
        ("seed = 2".encode("utf-16"), "is not UTF-8"),
        (b"#" * 1_000_001, "at most 1,000,000 bytes"),
    ],
    ids=["misspelt", "utf-16", "large"],
)
def test_a_bad_file_is_refused_with_the_reason(owner_client, content, message):
    config = tiny_config(name="Mine", sweep={"world.prey": [1, 2]})
    response = owner_client.post("/new/open/", filled(config, file=SimpleUploadedFile("a.toml", content)))
    assert message in response.text
    assert shown_config(response) == config
