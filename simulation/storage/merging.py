"""Joins the shards of a study, or any folders and bundles that hold runs of it."""

from collections.abc import Sequence
from contextlib import ExitStack
from pathlib import Path

from simulation.analysis.outcomes import RunOutcome
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.history import begins_with
from simulation.storage.configs import size_difference, study_difference
from simulation.storage.errors import StorageError
from simulation.storage.files import FolderFiles
from simulation.storage.folder import open_folder
from simulation.storage.reading import StoredExperiment, is_experiment, open_experiment
from simulation.storage.runs import StoredRun


def merge(paths: Sequence[Path], out: Path, figure_formats: Sequence[str]) -> list[RunOutcome]:
    """Of a run that several hold, take the furthest. `out` may hold an earlier merge. A refusal writes nothing."""
    for path in paths:
        if out.resolve().is_relative_to(path.resolve()):
            raise StorageError(f"{out} is, or is inside, one of the folders to merge. Choose another folder.")
    with ExitStack() as stack:
        sources = [stack.enter_context(open_experiment(path)) for path in paths]
        first = sources[0]
        for source in sources:
            source.files.check()
            difference = study_difference(source.config, first.config)
            if difference := difference or size_difference(source.config, first.config):
                raise StorageError(
                    f"{source.title} holds another study than {first.title}: {difference}. Nothing was merged."
                )
        earlier = StoredExperiment(files) if is_experiment(files := FolderFiles(out)) else None
        if earlier and not study_difference(earlier.config, first.config):
            sources.insert(0, earlier)
        furthest = _furthest(sources)
        notes = next((source.notes for source in sources if source.notes), None)
        with open_folder(out, first.config, notes) as folder:
            for number, source in sorted(furthest.items()):
                if source is not earlier:
                    folder.save(number, source.run(number))
            outcomes = folder.outcomes()
            folder.write_results(outcomes)
            folder.write_report(figure_formats)
    return outcomes


def _furthest(sources: Sequence[StoredExperiment]) -> dict[int, StoredExperiment]:
    """For each run that has begun or failed anywhere, the source in which it has come furthest."""
    furthest: dict[int, StoredExperiment] = {}
    for source in sources:
        for number in source.held():
            run = source.checked_run(number, origin=True)
            if run.record.generation and run.record.engine_version != ENGINE_VERSION:
                raise StorageError(
                    f"{source.title} has a run of engine version {run.record.engine_version}, "
                    f"{source.name_of(number)}, and this is version {ENGINE_VERSION}. Nothing was merged."
                )
            if number not in furthest:
                furthest[number] = source
                continue
            rival = furthest[number].run(number, episodes=False)
            behind, ahead = sorted([run, rival], key=_progress)  # a tie goes to the rival
            if not _leads_to(behind, ahead):
                raise StorageError(
                    f"{furthest[number].title} and {source.title} hold different results for one run, "
                    f"{source.name_of(number)}. Nothing was merged. predprey verify tells which is true."
                )
            if ahead is run:
                furthest[number] = source
    return furthest


def _progress(run: StoredRun) -> tuple[int, bool]:
    return run.record.generation, run.record.finished


def _leads_to(behind: StoredRun, ahead: StoredRun) -> bool:
    if behind.record.finished and _progress(behind) == _progress(ahead):
        one, other = behind.record, ahead.record
        if (one.digest, one.score, one.capture_rate) != (other.digest, other.score, other.capture_rate):
            return False
    return begins_with(ahead.history, behind.history)
