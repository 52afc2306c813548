"""Reading what a run has stored."""

import io
from typing import Any

import numpy as np
from numpy.typing import NDArray

from experiments.models import Checkpoint, RecordedEpisode, Run
from simulation.config.model import Config, parse_config
from simulation.evolution.history import from_bytes, joined

SHOWN_FIRST = (RecordedEpisode.Label.TYPICAL, RecordedEpisode.Label.LATEST)  # a run has one of the two


def run_config(run: Run) -> Config:
    return parse_config(run.config)


def checkpoint(run: Run) -> bytes | None:
    data = Checkpoint.objects.filter(run=run).values_list("data", flat=True).first()
    return None if data is None else bytes(data)


def history(run: Run) -> NDArray[np.void] | None:
    """Every committed generation, or None before the first."""
    stored = run.slices.filter(first_generation__lt=run.generation).values_list("data", flat=True)
    slices = [from_bytes(bytes(data)) for data in stored]
    return joined(slices) if slices else None


def champion(run: Run, generation: int) -> NDArray[Any] | None:
    """The champion of a generation (counted from 0), or None unless that one is committed."""
    if not 0 <= generation < run.generation:
        return None
    holder = run.slices.filter(first_generation__lte=generation).latest("first_generation")
    return from_bytes(bytes(holder.data))["champion"][generation - holder.first_generation]


def final_team(run: Run) -> NDArray[Any] | None:
    """The team that the run's score belongs to, or None until it is finished."""
    return None if run.team is None else np.load(io.BytesIO(run.team), allow_pickle=False)


def recorded_episodes(run: Run) -> dict[str, dict[str, Any]]:
    """By label, in the order of play: typical, best and worst for a finished run, and latest for one under way."""
    recorded = dict(run.recordings.values_list("label", "data"))
    return {label: recorded[label] for label in RecordedEpisode.Label.values if label in recorded}


def shown_episode(run: Run) -> dict[str, Any] | None:
    """The episode that stands for the run, or None until one is recorded."""
    return run.recordings.filter(label__in=SHOWN_FIRST).values_list("data", flat=True).first()
