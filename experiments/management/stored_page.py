"""The single file of a folder or bundle, with no database."""

from pydantic_core import from_json

from experiments.presenters.single_file.pages import run_page, study_page
from experiments.selectors.runs import SHOWN_FIRST
from experiments.services.bundles import unsaved_experiment, unsaved_run
from simulation.analysis.report import Report, fair_clock
from simulation.storage.reading import StoredExperiment


def stored_page(stored: StoredExperiment) -> str:
    experiment = unsaved_experiment(stored)
    if len(stored.plans) == 1:
        run = stored.checked_run(1)
        episodes = {label: from_json(text) for label, text in run.episodes.items()}
        return run_page(unsaved_run(experiment, run), episodes)
    outcomes = [stored.run(number, episodes=False).outcome() for number in stored.plans]
    first = [number for number, plan in stored.plans.items() if plan.replication == outcomes[0].replication]
    replays = (
        (run.record.condition, from_json(run.episodes[label]))
        for run in map(stored.checked_run, first)
        for label in run.episodes.keys() & SHOWN_FIRST
    )
    return study_page(experiment, Report(outcomes, against=fair_clock(experiment.config)), replays)
