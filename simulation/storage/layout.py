"""The names of an experiment's files, as docs/bundles.md lists them. Changing their meaning raises FORMAT."""

import re
from collections.abc import Sequence

from simulation.config.sweep import PlannedRun
from simulation.config_files import CONFIG_FILE, STUDY_FILE

FORMAT = 2
FILE_ENDINGS = (".zip", ".html")  # of a bundle, and of a single page

STUDY = STUDY_FILE  # the format, the engine version and the config, by which a folder is recognised
EXPERIMENT = "experiment.json"  # the notes and the config
CONFIG = CONFIG_FILE
RESULTS = "results.json"
MANIFEST = "manifest.json"  # only in a bundle
README = "README.txt"  # only in a bundle

# In each run's folder.
RECORD = "run.json"
HISTORY = "history.npz"
CHECKPOINT = "checkpoint.npz"
TEAM = "team.npz"
EPISODES = {label: f"episodes/{label}.json" for label in ("typical", "best", "worst", "latest")}

# A run's folder has this ending for the moment in which a newer one takes its place.
REPLACED = ".replaced"


def run_folder(number: int) -> str:
    """Runs are numbered from 1, in the order in which the config gives them."""
    return f"runs/{number}"


def condition_numbers(plans: Sequence[PlannedRun]) -> dict[str, int]:
    return {label: number for number, label in enumerate(dict.fromkeys(p.condition for p in plans), 1)}


def history_tables(plans: Sequence[PlannedRun]) -> list[str]:
    """The name of each run's history as CSV. Programs read these, so the rule never changes."""
    numbers = condition_numbers(plans)
    titles = (f"{numbers[plan.condition]:03} {plan.condition[:60]} r{plan.replication:03}" for plan in plans)
    return [f"runs/{'-'.join(re.findall('[a-z0-9_]+', title.lower()))}.csv" for title in titles]
