"""Evolves an example into its bundle, with no database."""

from collections.abc import Callable
from typing import IO

from pydantic_core import to_json

from experiments.bundles.records import BundledRun, ExperimentRecord, RunRecord
from experiments.bundles.writing import write_bundle
from experiments.jobs.recordings import final_episodes
from simulation.config_files import Preset
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.evaluation import Evaluator
from simulation.study import Progress, run_study
from simulation.study.runs import StudyRun


def evolve_example(
    example: Preset,
    file: IO[bytes],
    threads: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> None:
    config = example.config
    runs = run_study(config, threads=threads, on_progress=on_progress)
    experiment = ExperimentRecord(notes=example.summary, config=config.table())
    write_bundle(file, experiment, map(_bundled, runs), [run.outcome() for run in runs])


def _bundled(run: StudyRun) -> BundledRun:
    assert run.result is not None
    facts = vars(run.outcome()) | {"engine_version": ENGINE_VERSION, "verifiable": True, "error": ""}
    episodes = final_episodes(Evaluator(run.plan.config), run.result)
    return BundledRun(
        record=RunRecord.model_validate({name: facts[name] for name in RunRecord.model_fields}),
        history=run.history,
        checkpoint=run.checkpoint,
        team=run.result.team,
        episodes={label: to_json(episode) for label, episode in episodes.items()},
    )
