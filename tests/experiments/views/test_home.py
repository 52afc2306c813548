import io

import pytest
from django.core.management import call_command
from django.utils.encoding import iri_to_uri

from experiments.models import Colleague, State
from experiments.services.experiments import set_notes
from tests.support.factories import evolved, queued


def names(client, query=""):
    return [row.experiment.name for row in client.get("/?" + iri_to_uri(query)).context["rows"]]


@pytest.fixture
def several(owner, django_user_model):
    evolved(owner, name="Done 100%")
    set_notes(queued(owner, {"world.kind": "hexapod"}, name="Legs"), "Measured gaits (Zürich)")
    study = queued(owner, name="Study", replications=3)
    study.runs.filter(replication=1).update(state=State.FAILED)
    colleague = django_user_model.objects.create_user("colleague")
    Colleague.objects.create(experiment=queued(colleague, name="Theirs"), user=owner)
    queued(colleague, name="Private")


def test_search_and_filters_find_the_right_experiments(owner_client, several):
    expected = {
        "": ["Theirs", "Study", "Legs", "Done 100%"],
        "words=GAITS+legs": ["Legs"],
        "words=(ZÜRICH": ["Legs"],
        "words=%25": ["Done 100%"],
        "words=private": [],
        "state=finished": ["Done 100%"],
        "state=failed": ["Study"],
        "state=active&owner=me": ["Study", "Legs"],
        "owner=others": ["Theirs"],
        "world=hexapod": ["Legs"],
        "state=nonsense&world=hexapod&page=x": ["Legs"],
    }
    assert {query: names(owner_client, query) for query in expected} == expected


def test_a_row_sums_up_its_runs(owner_client, several):
    _, study, _, done = owner_client.get("/").context["rows"]
    assert (study.state, study.runs, study.failed_runs, study.generations) == ("queued", 3, 1, 9)
    assert (done.state, done.generation) == ("finished", 3)
    assert done.first_run["thumbnail"]["kind"] == "khepera"


def test_pages_keep_the_search_and_cost_the_same_queries_at_any_size(
    owner, owner_client, django_assert_num_queries
):
    queued(owner, name="Odd one")
    # The session, the user, the count, the page, its tallies, its first runs and the workers.
    with django_assert_num_queries(6):
        owner_client.get("/")
    for number in range(25):
        queued(owner, name=f"Trial {number}", replications=4)
    with django_assert_num_queries(6):
        first = owner_client.get("/?words=trial")
    assert 'href="?words=trial&amp;page=2"' in first.text
    assert names(owner_client, "words=trial&page=2") == [f"Trial {number}" for number in (4, 3, 2, 1, 0)]


def test_an_empty_list_invites_and_an_empty_search_explains(owner_client):
    assert "Evolve a first team" in owner_client.get("/").text
    assert "Nothing matches" in owner_client.get("/?words=x").text


def test_a_run_whose_worker_died_is_not_said_to_be_running(owner, owner_client):
    experiment = queued(owner)
    experiment.runs.update(state=State.RUNNING)
    printed = io.StringIO()
    call_command("status", experiment.pk, stdout=printed)
    for text in (owner_client.get("/").text, printed.getvalue()):
        assert "Waiting for a worker" in text and "running" not in text.lower()
