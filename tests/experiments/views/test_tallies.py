"""Fitness, tallies and stages on the pages of runs and studies."""

import csv

import pytest

from experiments.models import Run
from experiments.selectors.outcomes import outcomes
from tests.support.configs import CURRICULUM, SHORT, WEIGHED
from tests.support.factories import evolved, queued


def address(run):
    return f"/experiments/{run.experiment_id}/runs/{run.pk}/"


def test_a_result_leads_with_the_objective_and_says_that_its_curriculum_was_cut_short(owner, owner_client):
    run = evolved(owner, SHORT | WEIGHED | CURRICULUM).runs.get()
    page = owner_client.get(address(run))
    rows = {row.measure.name: row for row in page.context["result"].objective}
    assert list(rows) == ["score", "capture_rate", "fitness", "energy"]
    assert rows["energy"].weight == "-1"
    assert rows["fitness"].values == [run.measures[f"{team}fitness"] for team in ("", "random_", "scripted_")]
    assert page.context["curve_measures"][0].name == "fitness"
    assert "ended in stage 2 of 4" in page.text


def test_a_plain_runs_page_has_no_word_of_fitness_or_stages(owner, owner_client):
    page = owner_client.get(address(evolved(owner, SHORT).runs.get()))
    assert "Fitness" not in page.text
    assert "Stage " not in page.text
    assert "best_fitness" not in page.context["snapshot"]["curve"]["training"]


def test_a_study_offers_its_tallies_before_any_run_has_finished(owner, owner_client):
    page = owner_client.get(f"/experiments/{queued(owner, replications=2).pk}/?measure=bumps")
    assert page.context["report"].measure.name == "bumps"


def test_a_figure_loads_only_the_tally_that_it_shows(owner, owner_client):
    experiment = evolved(owner, SHORT | CURRICULUM, replications=2)
    run, _ = outcomes(experiment, curves="energy")
    assert (set(run.tested) - set(outcomes(experiment, curves="score")[0].tested), run.stage_starts) == (
        {"energy"},
        [1, 2],
    )
    url = f"/experiments/{experiment.pk}/report/replications.csv?measure="
    rows = list(csv.DictReader(owner_client.get(url + "energy").text.splitlines()))
    assert [float(row["energy"]) for row in rows[:3]] == run.tested["energy"]
    assert owner_client.get(url + 'a"b').status_code == 404


@pytest.mark.parametrize("query", ["", "?measure=energy"])
def test_a_curve_from_before_tallies_is_shown_and_downloads(owner, owner_client, query):
    run = evolved(owner, SHORT).runs.get()
    Run.objects.update(curve={name: run.curve[name] for name in ("training", "fresh", "punctuated")})
    assert owner_client.get(address(run)).context["snapshot"]["tallies"] == {}
    assert owner_client.get(f"{address(run)}history.svg{query}").status_code == 200
