"""What a download is called: by its experiment and run, in whatever script their names are written."""

import unicodedata

from experiments.models import Experiment, Run

# File systems take 255 bytes, which must hold an experiment's name, a condition's and a few words more.
_LONGEST_PART_BYTES = 80


def download_name(source: Experiment | Run, ending: str, what: str = "") -> str:
    """Such as "охота-report.zip", or "охота-predators-3-r2-run17-history.csv" for one of several runs."""
    experiment = source.experiment if isinstance(source, Run) else source
    parts = [_words(experiment.name) or _words(f"experiment {experiment.pk or ''}")]
    if isinstance(source, Run) and experiment.runs.count() > 1:
        # Conditions may differ only in what a file's name loses, so the run's number tells them apart.
        parts += [_words(source.condition), f"r{source.replication}", f"run{source.pk}"]
    return f"{'-'.join(filter(None, [*parts, what]))}.{ending}"


def _words(text: str) -> str:
    """Letters with their marks, digits and emoji, joined by hyphens."""
    kept = (
        letter if letter == "_" or unicodedata.category(letter).startswith(("L", "M", "N", "So")) else " "
        for letter in unicodedata.normalize("NFKC", text).lower()
    )
    words = "-".join("".join(kept).split())
    return words.encode()[:_LONGEST_PART_BYTES].decode(errors="ignore").rstrip("-")
