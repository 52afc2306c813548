import csv
import re
import threading

import numpy as np
import pytest
from django.test import Client

from experiments.explore.simulation_queue import SimulationQueue
from experiments.models import State
from experiments.selectors.runs import champion, final_team, run_config
from experiments.services.sharing import create_link
from experiments.views import explore
from simulation.core.version import ENGINE_VERSION
from simulation.teams.team import Team
from tests.support.factories import evolved, next_slice, queued
from tests.support.teams import RICH_TASK

SMALL = {"world.arena_mm": 350, "world.cycles": 120}
HEXAPOD = {"world.kind": "hexapod", "world.capture_distance": 120}


@pytest.fixture(autouse=True)
def empty_benches(monkeypatch):
    monkeypatch.setattr(explore, "POLL_SECONDS", 60)
    for queue in explore.VISITOR_ALLOWANCES:
        monkeypatch.setattr(queue, "result", SimulationQueue(2).result)


@pytest.fixture
def run(owner):
    return evolved(owner, SMALL).runs.get()


@pytest.fixture
def get(owner_client):
    def get(run, part="", **query):
        return owner_client.get(f"/experiments/{run.experiment_id}/runs/{run.pk}/explore/{part}", query)

    return get


def starts(replay):
    return [(x[0], y[0]) for x, y in zip(replay["x"], replay["y"], strict=True)]


@pytest.mark.parametrize("changes", [SMALL, HEXAPOD])
def test_any_generations_champion_replays_its_best_episode(owner, get, changes):
    run = evolved(owner, changes).runs.get()
    team = Team(run_config(run), champion(run, 1))
    replay = get(run, "replay/", generation=1, episode="best").json()
    assert replay.items() >= team.record("best").to_json().items()
    assert replay["title"] == "Champion of generation 1"
    assert replay["holds"]
    assert sum(hold["stop"] - hold["start"] for hold in replay["holds"]) == sum(
        replay["channels"]["caught"][-1]
    )
    assert {len(roles) for roles in replay["roles"]} == {replay["frames"]}


def test_a_stored_episodes_query_simulates_the_same_episode(run, get):
    stored = get(run, "replay/", episode="best").json()
    assert get(run, "replay/", **stored["query"]).json()["x"] == stored["x"]


def test_another_runs_team_plays_from_this_runs_start(owner, get):
    first, second = evolved(owner, SMALL, replications=2).runs.all()
    own, rival = (get(first, "replay/", episode=3, **query).json() for query in ({}, {"rival": second.pk}))
    assert starts(rival) == starts(own) != starts(get(second, "replay/", episode=3).json())
    assert rival["x"] != own["x"]
    assert rival["title"] == "Final team of replication 2"


def test_a_run_of_another_experiment_is_no_rival(owner, run, get):
    other = evolved(owner, HEXAPOD).runs.get()
    assert get(run, "replay/", rival=other.pk).content == b"This experiment has no such run."


def test_variations_replay_the_team_as_it_was_changed(run, get):
    team = Team(run_config(run), final_team(run))
    variations = [
        ({"predator": 2}, team.without(2)),
        ({"predator": 2, "clone_of": 3}, team.with_clone(2, of=3)),
        ({"setting": "prey_speed", "value": "2"}, team.under(prey_speed=2)),
    ]
    for query, changed in variations:
        assert get(run, "replay/", episode=4, **query).json()["x"] == changed.record(4).to_json()["x"]


@pytest.mark.parametrize("learning", [False, True])
def test_a_robots_weights_come_frame_by_frame_only_where_it_learns(owner, get, learning):
    run = evolved(owner, SMALL | {"world.learning": learning}).runs.get()
    channels = get(run, "robot/", episode=0, robot=1).json()["channels"]
    assert len(channels["infrared"]) == 121
    assert len(channels["weights"]) == (121 if learning else 1)
    assert np.allclose(channels["weights"][0], final_team(run)[1, :33], atol=0.006)


def test_the_page_measures_what_the_result_stored(run, get):
    page = get(run, "measures/").text
    assert float(re.search(r"<dd>([\d.]+)", page)[1]) == pytest.approx(
        run.measures["specialisation"], abs=0.005
    )
    assert "geometric rules" in page


def test_downloads_hold_what_the_page_shows(run, get):
    query = {"setting": "noise_mm", "value": "0, 10"}
    rows = list(csv.DictReader(get(run, "probes.csv", **query).text.splitlines()))
    assert [row["value"] for row in rows] == ["", "0.0", "10.0"]
    assert float(rows[0]["score"]) == run.score
    assert "Sensor noise: 10 mm" in get(run, "probes/", **query).text
    assert get(run, "ablation.csv").text.count("removed") == 3
    assert 'filename="tiny-ablation.csv"' in get(run, "ablation.csv")["Content-Disposition"]
    assert get(run, "heat-maps.pdf").content.startswith(b"%PDF")


def test_a_bad_query_is_refused_with_the_reason(run, get):
    refusals = [
        ("replay/", {"generation": 3}, "generations 0 to 2"),
        ("replay/", {"generation": "9" * 40}, "generations 0 to 2"),
        ("replay/", {"generation": "last"}, "Generation: Enter a whole number"),
        ("replay/", {"episode": "median"}, "typical, best, worst or a number"),
        ("replay/", {"predator": 4}, "predators 1 to 3"),
        ("replay/", {"clone_of": 1}, "which predator"),
        ("replay/", {"setting": "cycles", "value": 10_000}, "can be probed are prey_speed"),
        ("robot/", {"robot": 4}, "robots 0 to 3"),
        ("probes/", {"setting": "prey_speed", "value": "<b>fast</b>"}, "Prey speed must be a number"),
        ("probes/", {"setting": "prey_speed", "value": "nan"}, "Prey speed must be a number"),
        ("probes/", {"setting": "prey_speed", "value": "1," * 13}, "1 to 12 values"),
        ("probes/", {"setting": "arena_mm", "value": "100"}, "from 244 to 100000 in this run's world"),
        ("probes/", {"setting": "prey_speed", "value": "1, 0"}, "from 0.22 to 3.31"),
        ("replay/", {"setting": "prey_speed", "value": "0"}, "from 0.22 to 3.31"),
    ]
    for part, query, words in refusals:
        response = get(run, part, **query)
        assert (response.status_code, response["Content-Type"]) == (400, "text/plain; charset=utf-8"), query
        assert words in response.text


@pytest.mark.parametrize("changes", [SMALL, HEXAPOD])
def test_every_value_that_a_probes_hint_names_is_accepted(owner, get, changes):
    run = evolved(owner, changes).runs.get()
    hints = dict(re.findall(r'<option value="(\w+)" data-allowed="([^"]+)"', get(run).text))
    assert hints.keys() == run_config(run).world.probes().keys()
    for setting, hint in hints.items():
        if not run_config(run).world.probes()[setting]:
            continue  # its values would each cost a compilation
        values = re.sub(r"^(a .*number from|one of) ", "", hint).replace(" to ", ", ")
        assert len(get(run, "probes/", setting=setting, value=values).context["rows"]) == 3


def test_a_slower_prey_gets_longer_to_leave_a_corner_though_the_run_states_its_time_to_hold(owner, get):
    stated, automatic = (
        evolved(owner, SMALL | {"world.hold_cycles": cycles}).runs.get() for cycles in (20, 0)
    )
    slower = {"setting": "prey_speed", "value": "0.4"}
    assert get(stated, "probes.csv", **slower).text == get(automatic, "probes.csv", **slower).text
    replay = get(stated, "replay/", episode="best", **slower).json()
    assert replay == get(automatic, "replay/", episode="best", **slower).json()
    assert replay["holds"][0]["start"] >= 66


def test_scores_over_several_prey_say_that_they_are_means(owner, run, get):
    two_prey = evolved(owner, SMALL | {"world.prey": 2}).runs.get()
    assert "mean per prey" in get(two_prey, "ablation/").text
    assert "mean per prey" in get(run, "probes/", setting="prey", value="2").text
    assert "mean per prey" not in get(run, "ablation/").text


def test_a_run_under_way_shows_its_latest_stored_generation(owner, get, one_generation_per_slice):
    run = queued(owner, SMALL).runs.get()
    assert "No team yet" in get(run).text
    assert "no team yet" in get(run, "replay/").text
    next_slice().evolve()
    run.refresh_from_db()
    assert (run.state, run.generation) == (State.RUNNING, 1)
    for query in ({}, {"generation": 2}):
        assert get(run, "replay/", **query).json()["query"]["generation"] == 0


def test_a_prey_alone_has_a_replay_and_nothing_to_measure(owner, get):
    run = evolved(owner, SMALL | {"world.predators": 0}).runs.get()
    assert "Probe" not in get(run).text
    assert get(run, "replay/", episode=1).json()["roles"] == []
    assert get(run, "measures/").status_code == 400


def test_a_run_of_another_engine_is_shown_from_its_stored_episodes(run, get, owner_client):
    before = get(run, "replay/", episode="best").json()
    run.engine_version = ENGINE_VERSION + 1
    run.config["world"]["a_setting_of_that_engine"] = 1
    run.save()
    assert "stored episodes" in get(run).text
    assert get(run, "replay/", episode="best").json() == before
    assert "Time in each role" in get(run, "measures/").text
    assert get(run, "heat-maps.svg", columns=2)["Content-Type"] == "image/svg+xml"
    for part in ("replay/?generation=0", "robot/", "ablation/", "probes/"):
        assert "Another version of the engine" in get(run, part).text
    assert (
        "cannot be played" in owner_client.get(f"/experiments/{run.experiment_id}/runs/{run.pk}/play/").text
    )


def test_pages_and_replays_answer_while_an_analysis_is_stuck(run, get, monkeypatch):
    released = threading.Event()
    ablate = Team.ablate
    monkeypatch.setattr(Team, "ablate", lambda team: released.wait() and ablate(team))
    with monkeypatch.context() as impatient:
        impatient.setattr(explore, "POLL_SECONDS", 0)
        impatient.setattr(explore, "FILE_SECONDS", 0)
        assert (get(run, "ablation/").status_code, get(run, "ablation.csv").status_code) == (202, 503)
    assert get(run, "measures/").status_code == 200
    assert get(run).status_code == get(run, "replay/", generation=0).status_code == 200
    released.set()
    assert "Removed" in get(run, "ablation/").text


def test_a_visitor_pays_for_new_work_and_not_for_what_is_cached(run, monkeypatch):
    monkeypatch.setitem(explore.VISITOR_ALLOWANCES, explore.REPLAYS, ("replays", 2))
    address = f"/shared/{create_link(run.experiment).token}/runs/{run.pk}/explore/"
    statuses = [Client().get(f"{address}replay/", {"episode": number}).status_code for number in (1, 2, 1, 3)]
    assert statuses == [200, 200, 200, 429]
    for part in ("", "measures/", "ablation/"):
        assert "/experiments/" not in Client().get(address + part).text


def test_a_probe_whose_lifetimes_all_agree_still_has_an_interval(owner, owner_client):
    run = evolved(owner, SMALL | {"world.learning": True, "world.hold_cycles": 10}).runs.get()
    path = f"/experiments/{run.experiment_id}/runs/{run.pk}/explore/probes/?setting=prey_speed&value=0"
    owner_client.get(path.replace("probes/", "probes.csv"))  # which waits for the work
    assert owner_client.get(path).context["rows"][-1]["capture_rate"] == {
        "mean": "100%",
        "range": "96% to 100%",
    }


def test_lesions_are_listed_with_fitness_and_replayed(owner, get):
    run = evolved(owner, RICH_TASK).runs.get()
    team = Team(run_config(run), final_team(run))
    page = get(run, "ablation/").text
    assert "Change in fitness" in page and 'data-beside="lesion=memory+wiped"' in page
    *_, forgetful = csv.DictReader(get(run, "ablation.csv").text.splitlines())
    assert float(forgetful["fitness"]) == pytest.approx(team.without_memory().scores.means["fitness"])

    replay = get(run, "replay/", lesion="signals silenced", episode=3).json()
    assert replay.items() >= team.without_signals().record(3).to_json().items()
    assert replay["title"] == "Final team, signals silenced"
    for query, words in [({"lesion": "blinded"}, "memory wiped"), ({"arena": "maze"}, "no obstacles")]:
        refusal = get(run, "replay/", **query)
        assert refusal.status_code == 400 and words in refusal.text


def test_other_arenas_are_probed_on_request(owner, get):
    # Too small for another shape, each of which would cost a compilation.
    run = evolved(owner, RICH_TASK | {"world.arena_mm": 255, "world.obstacles": [[20, 20, 10]]}).runs.get()
    assert "Arena:" not in get(run, "probes/").text
    assert 'data-beside="arena=no+obstacles"' in get(run, "probes/", setting="arenas").text
    at_home, moved = csv.DictReader(get(run, "probes.csv", setting="arenas").text.splitlines())
    assert (at_home["arena"], moved["arena"]) == ("", "no obstacles")
    cleared = Team(run_config(run), final_team(run)).under(obstacles=[])
    assert float(moved["energy"]) == pytest.approx(cleared.scores.means["energy"])
    assert get(run, "replay/", arena="no obstacles").json()["scene"]["discs"] == []


def test_an_answer_that_waits_for_a_new_kernel_says_so(owner, get, monkeypatch):
    run = evolved(owner, RICH_TASK).runs.get()
    monkeypatch.setattr(explore, "POLL_SECONDS", 0)
    monkeypatch.setattr(explore.REPLAYS, "result", SimulationQueue(threads=0).result)
    known, new = get(run, "replay/", episode=1), get(run, "replay/", arena="wrapped")
    assert (known.status_code, new.status_code) == (202, 202)
    assert "X-Compiling" not in known.headers and "X-Compiling" in new.headers and "Compiling" in new.text
