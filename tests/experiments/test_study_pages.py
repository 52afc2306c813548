import csv
import io
import re
import zipfile

import pytest
from django.core.cache import cache
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse

from experiments.models import Run
from experiments.selectors.outcomes import outcomes, side_by_side
from experiments.services.experiments import add_replications
from simulation.analysis.report import Report
from tests.support.factories import evolve_everything, evolved, queued

pytestmark = pytest.mark.django_db

HEXAPODS = {"world.kind": "hexapod", "method.kind": "team_genome"}
CONDITIONS = {"<b>two</b>": {"world.predators": 2}, "=1+1": {"world.predators": 4}}


@pytest.fixture(autouse=True)
def no_figures_from_other_tests():
    cache.clear()


@pytest.fixture
def study(owner):
    return evolved(owner, HEXAPODS, conditions=CONDITIONS, replications=3)


def address(experiment, name="experiment", **route):
    return reverse(name, kwargs={"experiment_id": experiment.pk, **route})


def output(experiment, filename):
    return f"{address(experiment)}report/{filename}"


def figure_sources(response):
    return re.findall(r'<img src="([^"]+)"', response.text.replace("&amp;", "&"))


def test_an_experiment_of_one_run_shows_that_run(owner, owner_client):
    experiment = queued(owner)
    assert owner_client.get(address(experiment)).url == address(
        experiment, "run", run_id=experiment.runs.get().pk
    )


def test_the_page_shows_the_numbers_of_its_csv_and_names_as_text(study, owner_client):
    page = owner_client.get(address(study)).text
    download = owner_client.get(output(study, "summary.csv"))
    first, second = csv.DictReader(io.StringIO(download.text))
    scores = study.runs.filter(condition="<b>two</b>").values_list("score", flat=True)
    assert float(first["mean"]) == pytest.approx(sum(scores) / 3)
    assert f">{float(first['mean']):.1f}<" in page
    assert second["condition"] == "'=1+1"
    assert download["Content-Disposition"].endswith('-summary-score.csv"')
    assert "&lt;b&gt;two&lt;/b&gt;" in page
    assert "<b>two" not in page


def test_the_page_needs_as_many_queries_for_many_runs_as_for_few(owner, owner_client):
    def queries(replications):
        experiment = queued(owner, conditions=CONDITIONS, replications=replications)
        with CaptureQueriesContext(connection) as captured:
            assert "No results yet" in owner_client.get(address(experiment)).text
        return len(captured)

    assert queries(2) == queries(100)


def test_failed_runs_are_disclosed_and_too_few_give_no_verdict(study, owner_client):
    Run.objects.filter(pk=study.runs.first().pk).update(state="failed", score=None)
    page = owner_client.get(address(study)).text
    assert "Only 5 of 6 runs have finished (1 failed)" in page
    assert "gets no verdict" in page


def test_figures_are_drawn_once_and_again_when_replications_are_added(study, owner_client, monkeypatch):
    drawn, draw = [], Report.figure
    monkeypatch.setattr(
        Report, "figure", lambda report, name, **size: drawn.append(name) or draw(report, name, **size)
    )
    old_source = figure_sources(owner_client.get(address(study)))[2]
    old_figure = owner_client.get(old_source).content
    assert owner_client.get(old_source).content == old_figure
    assert drawn == ["final"]

    owner_client.post(address(study, "add_replications"), {"count": "1"})
    evolve_everything()
    new_source = figure_sources(owner_client.get(address(study)))[2]
    assert new_source != old_source
    assert owner_client.get(new_source).content != old_figure


@pytest.mark.parametrize(
    ("count", "message"), [("x", "whole number"), ("0", "at least one"), ("5000", "1,000")]
)
def test_a_bad_number_of_replications_is_explained(owner, owner_client, count, message):
    experiment = queued(owner, replications=2)
    assert (
        message
        in owner_client.post(address(experiment, "add_replications"), {"count": count}, follow=True).text
    )
    assert experiment.runs.count() == 2


def test_unknown_choices_fall_back_on_the_page_but_not_in_a_download(study, owner_client):
    assert owner_client.get(address(study), {"measure": "x"}).context["report"].measure.name == "score"
    for filename in (
        "final.csv?measure=x",
        "final.csv?along=x",
        "summary.svg",
        "summary.svg?shape=wide",
        "x.html",
    ):
        assert owner_client.get(output(study, filename)).status_code == 404


def test_a_study_on_an_episode_budget_has_its_curves_against_episodes(owner, owner_client):
    experiment = queued(owner, episode_budget=80, replications=2)
    assert owner_client.get(address(experiment)).context["report"].against == "episodes"


def test_the_zip_holds_what_is_downloaded_singly(owner, owner_client):
    experiment = queued(owner, replications=2, name='a"/b')
    response = owner_client.get(address(experiment, "report_zip"))
    archive = zipfile.ZipFile(io.BytesIO(response.content))
    assert archive.read("tables/runs.tex") == owner_client.get(output(experiment, "runs.tex")).content
    assert (
        archive.read("figures/final-score.pdf") == owner_client.get(output(experiment, "final.pdf")).content
    )
    assert response["Content-Disposition"] == 'attachment; filename="a-b-report.zip"'


def test_a_run_offers_its_history_once_it_has_one(owner, owner_client):
    experiment = queued(owner, HEXAPODS, generations=5)

    def download(ending):
        return owner_client.get(
            address(experiment, "run_history", run_id=experiment.runs.get().pk, ending=ending)
        )

    assert download("csv").status_code == 404
    evolve_everything()
    assert [row["generation"] for row in csv.DictReader(io.StringIO(download("csv").text))] == list("01234")
    assert "Champion, on fresh episodes" in download("svg").text


def test_separate_experiments_are_compared_by_welchs_test(owner, owner_client):
    first = evolved(owner, HEXAPODS, name="Same", replications=3)
    second = evolved(owner, HEXAPODS, name="Same", replications=3, seed=2)
    add_replications(second, 1)
    evolve_everything()
    query = {"experiment": [first.pk, second.pk]}
    page = owner_client.get(reverse("compare"), query)
    assert page.context["differences"] == {"replications": ["3", "4"], "seed": ["1", "2"]}
    assert owner_client.get(figure_sources(page)[0])["Content-Type"] == "image/svg+xml"
    (row,) = csv.DictReader(io.StringIO(owner_client.get("/compare/comparisons.csv", query).text))
    assert (row["test"], row["first"], row["n_first"], row["n_second"]) == (
        "Welch",
        f"Same (#{second.pk})",
        "4",
        "3",
    )


def test_experiments_keep_their_axes_only_if_they_sweep_the_same_values(owner):
    one, same, other = (
        queued(owner, name=name, sweep={"world.predators": values})
        for name, values in (("One", [2, 3]), ("Same", [3, 2]), ("Other", [4]))
    )
    assert side_by_side([one, same])[0].axes == {"world.predators": 2, "experiment": "One"}
    assert side_by_side([other, one])[0].axes == {"experiment": "Other: predators = 4"}
    assert len(outcomes(one, same, other)) == 5


def test_conditions_of_compared_experiments_are_shown_by_their_labels(owner):
    swept = queued(owner, name="Swept", sweep={"method.kind": ["single_pool", "multiple_pools"]})
    table = Report(side_by_side([swept, queued(owner, name="Plain")])).table("summary")
    assert [row[0] for row in table.cells()] == ["Swept: Single pool", "Swept: Multiple pools", "Plain"]
    assert table.records()[0]["experiment"] == "Swept: method = single_pool"


def test_only_experiments_that_one_may_see_can_be_compared(owner, owner_client, django_user_model):
    mine, theirs = queued(owner), queued(django_user_model.objects.create_user("other"))
    for second in (theirs.pk, "x", "9" * 30):
        for page in ("/compare/", "/compare/runs.csv", "/compare/report.zip"):
            assert owner_client.get(page, {"experiment": [mine.pk, second]}).status_code == 404
    assert "Choose from 2 to 12" in owner_client.get("/compare/", {"experiment": mine.pk}, follow=True).text
