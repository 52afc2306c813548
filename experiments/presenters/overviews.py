"""What the templates of a run's overview and result need, on its page and in its single file."""

from contextlib import suppress
from typing import Any

from experiments.models import Run
from experiments.selectors.descriptions import described_settings
from experiments.selectors.results import run_result
from experiments.selectors.runs import run_config
from simulation.analysis.known_measures import objective_measures, score_of, unweighed_tallies
from simulation.analysis.tasks import has_own_objective, last_stage_of, stage_title
from simulation.core.measures import CAPTURE_RATE, FITNESS
from simulation.core.settings import ConfigError


def result_context(run: Run) -> dict[str, Any]:
    """For runs/result.html and runs/settings.html."""
    return {
        "run": run,
        "result": run_result(run),
        "settings": described_settings(run.config),
        "score_unit": score_of([run.config]).unit,
    }


def overview_context(run: Run) -> dict[str, Any]:
    """For runs/overview.html, besides the snapshot. The curve opens on the first of `curve_measures`."""
    weighed = objective_measures([run.config])
    leading = [*weighed[:1], score_of([run.config]), CAPTURE_RATE, *weighed[1:]]
    return result_context(run) | {
        "has_own_objective": has_own_objective(run.config),
        "curve_measures": leading,
        "other_tallies": [tally for tally in unweighed_tallies([run.config]) if tally != FITNESS],
        "stage_titles": _stage_titles(run),
    }


def _stage_titles(run: Run) -> list[str]:
    """From stage 0 to the full task. Empty without a curriculum."""
    if not (last := last_stage_of(run.config)):
        return []
    with suppress(ConfigError):  # its world or method is not installed here
        config = run_config(run)
        return [stage_title(config, stage) for stage in range(last + 1)]
    return [f"Stage {stage} of {last}" for stage in range(last + 1)]
