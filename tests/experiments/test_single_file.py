import base64
import gzip
import json
import re
from pathlib import Path

from django.contrib.staticfiles import finders

from experiments.presenters.single_file import pages
from experiments.presenters.single_file.pages import experiment_file
from experiments.selectors.outcomes import outcomes
from experiments.selectors.runs import recorded_episodes
from simulation.analysis.report import Report
from tests.support.factories import evolved, queued


def replays(page):
    embedded = json.loads(re.search(r'<script id="replays"[^>]*>(.*?)</script>', page)[1])
    return {one["label"]: json.loads(gzip.decompress(base64.b64decode(one["episode"]))) for one in embedded}


def test_the_file_holds_the_apps_own_player_and_the_recorded_episodes(owner):
    experiment = evolved(owner, {"world.cycles": 60})
    page = experiment_file(experiment)
    modules = json.loads(re.search(r'<script type="importmap">(.*?)</script>', page)[1])["imports"]
    player = base64.b64decode(modules["js/player.js"].partition(",")[2]).decode()
    assert player == Path(finders.find("js/player.js")).read_text().replace('from "./', 'from "js/')
    assert replays(page) == dict(experiment.runs.get().recordings.values_list("label", "data"))
    assert not re.search(r'(src|href)="(?!data:|#)', page)


def test_episodes_that_would_make_it_too_large_are_left_out_and_the_typical_one_last(owner, monkeypatch):
    experiment = evolved(owner, {"world.cycles": 60})
    typical = re.search(r'"episode": "([^"]+)"', experiment_file(experiment))[1]
    monkeypatch.setattr(pages, "MAX_REPLAY_BYTES", len(typical))
    page = experiment_file(experiment)
    assert list(replays(page)) == ["typical"]
    assert len(page.encode()) - len(typical) < 1_000_000


def test_what_has_not_finished_says_so(owner):
    assert "had not finished" in experiment_file(queued(owner))
    assert "No run has finished yet (2 " in experiment_file(queued(owner, replications=2))


def test_a_study_shows_the_measure_that_was_chosen(owner):
    study = evolved(owner, {"world.cycles": 60}, replications=2)
    assert "final team&#x27;s score" in experiment_file(study)
    page = experiment_file(study, {"measure": "capture_rate"})
    assert "final team&#x27;s capture rate" in page
    assert "final team&#x27;s score" not in page


def test_pages_are_made_of_what_is_in_no_database(owner, django_assert_num_queries):
    study = evolved(owner, {"world.cycles": 60}, replications=2)
    run = study.runs.first()
    episodes, report = recorded_episodes(run), Report(outcomes(study, curves=True))
    stored = experiment_file(study)
    study.pk = run.pk = None
    with django_assert_num_queries(0):
        assert replays(pages.run_page(run, episodes)) == episodes
        assert pages.study_page(study, report, [("", episodes["typical"])]) == stored
