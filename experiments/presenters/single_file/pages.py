"""Renders the file from the same templates and modules as the app's pages. It names nobody."""

import base64
import gzip
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from typing import Any

from django.template.loader import render_to_string
from pydantic_core import to_json

from experiments.models import Experiment, Run
from experiments.presenters import curves, payloads
from experiments.presenters.file_names import download_name
from experiments.presenters.overviews import overview_context
from experiments.presenters.reports import PAGE_FIGURES, data_url, nearest_report, page_figure, report_context
from experiments.presenters.single_file.assets import inline_modules, inline_styles
from experiments.selectors.descriptions import described_settings
from experiments.selectors.outcomes import outcomes
from experiments.selectors.runs import recorded_episodes, shown_episode
from simulation.analysis.design import condition_name
from simulation.analysis.report import Report, fair_clock

STYLES = [
    f"css/{name}.css" for name in ("tokens", "layout", "controls", "components", "icons", "instruments")
]
# With the page around them, a run's file stays under 5 MB even at the largest team and longest episode.
MAX_REPLAY_BYTES = 4_000_000

Replay = dict[str, str]  # a label, and an episode as gzipped JSON in base64


def experiment_file(experiment: Experiment, choices: Mapping[str, Any] | None = None) -> str:
    """A study's report, with a replay of each condition. An experiment of one run gives that run's file.

    `choices` is the query of the study's page, whose measure, axis and clock the file then shows.
    """
    first, *others = experiment.runs.brief()
    if not others:
        return run_file(experiment.runs.get())
    # The first replication, and not the best, so that the replays flatter no condition.
    shown = (run for run in (first, *others) if run.replication == first.replication)
    labelled = ((run.condition, episode) for run in shown if (episode := shown_episode(run)))
    report = nearest_report(outcomes(experiment, curves=True), choices or {}, fair_clock(experiment.config))
    return study_page(experiment, report, labelled)


def run_file(run: Run) -> str:
    return run_page(run, recorded_episodes(run))


def study_page(
    experiment: Experiment, report: Report, episodes: Iterable[tuple[str, payloads.Payload]]
) -> str:
    """`episodes` are of the first replication, by condition. The experiment need not be in a database."""
    runs = {run.condition: run for run in report.design.runs}
    labelled = ((condition_name(runs[condition]).label, episode) for condition, episode in episodes)
    context = _offline_context(experiment, report) | {
        "replays": list(_replays(labelled)),
        "replication": min(run.replication for run in report.design.runs),
        "settings": described_settings(experiment.config),
    }
    return _render("study", experiment, context, [*STYLES, "css/studies.css"])


def run_page(run: Run, episodes: Mapping[str, payloads.Payload]) -> str:
    """`episodes` are by label, in the order of play. A finished or paused run need not be in a database."""
    snapshot = {
        "progress": payloads.progress(run) | {"waiting": "", "compiling": ""},  # a file has no workers
        **curves.for_page(run.curve),
        "episode": None,  # the replays hold it, compressed
    }
    context = overview_context(run) | {"snapshot": snapshot, "replays": list(_replays(episodes.items()))}
    return _render("run", run.experiment, context, [*STYLES, "css/run.css"])


def _offline_context(experiment: Experiment, report: Report) -> dict[str, Any]:
    """With no server behind the page, figures and tables are inside their addresses."""

    def address(name: str, file_format: str) -> str:
        if name == "replications" and file_format != "wide":
            return ""  # each form of it can run to megabytes
        if file_format in PAGE_FIGURES:
            return data_url(page_figure(report, name, file_format), "svg")
        return data_url(report.file(name, "csv"), "csv") if file_format == "csv" else ""

    return report_context(report, address, partial(download_name, experiment))


def _replays(labelled: Iterable[tuple[str, payloads.Payload]]) -> Iterator[Replay]:
    """As many as there is room for."""
    room = MAX_REPLAY_BYTES
    for label, episode in labelled:
        packed = base64.b64encode(gzip.compress(to_json(episode), compresslevel=3, mtime=0)).decode()
        if (room := room - len(packed)) < 0:
            return
        yield {"label": label, "episode": packed}


def _render(kind: str, experiment: Experiment, context: dict[str, Any], styles: list[str]) -> str:
    frame = {
        "experiment": experiment,
        "styles": inline_styles(styles),
        "scripts": inline_modules(f"js/single_file/{kind}.js"),
    }
    return render_to_string(f"single_file/{kind}.html", context | frame)
