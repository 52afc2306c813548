"""Making runs longer, and taking that back, without losing anything either way.

Extending a finished run saves its result, and cancelling brings that back. Cancelling in turn saves what the
extension had evolved, and the next extension goes on from there.

A study is extended and taken back as a whole: until the last of its results has been replaced, all are kept. So
cancelling halfway never leaves conditions to be compared at different lengths.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from experiments.errors import Refused
from experiments.models import Experiment, Run, SavePoint, State
from experiments.models.experiments import RunQuerySet
from experiments.services import save_points
from simulation.config.model import Config, parse_config
from simulation.config.sweep import conditions

RESULT, PROGRESS = SavePoint.Kind.RESULT, SavePoint.Kind.PROGRESS

_LENGTH_SETTINGS = ("generations", "episode_budget")
_NO_RESULT: dict[str, Any] = {"score": None, "capture_rate": None, "measures": {}, "digest": "", "team": None}


@contextmanager
def locked(experiment_id: int) -> Iterator[Experiment]:
    """The experiment as it is now, in a transaction during which no worker commits to its runs."""
    with transaction.atomic():
        experiment = Experiment.objects.select_for_update().filter(pk=experiment_id).first()
        if experiment is None:
            raise Refused("This experiment has been deleted.")
        list(experiment.runs.select_for_update().values_list("pk"))
        _drop_replaced_results(experiment)
        yield experiment
        _drop_replaced_results(experiment)


def settle(experiment_id: int) -> None:
    """Free the results that an extension has replaced. If a worker dies before this, the next lock does it."""
    if _results(experiment_id).exists():
        with transaction.atomic():
            if experiment := Experiment.objects.select_for_update().filter(pk=experiment_id).first():
                _drop_replaced_results(experiment)


def extend_run(experiment: Experiment, run_id: int, more: int) -> int:
    run = experiment.runs.get(pk=run_id)
    generations = _raised(parse_config(run.config), "generations", more).generations
    if experiment.runs.count() == 1:
        _set_length(experiment, {"generations": generations, "episode_budget": 0})
    if run.state == State.FINISHED:  # its own result is the one to keep, even halfway through its study's
        run.save_points.filter(kind=RESULT).delete()
    return _lengthen(experiment.runs.filter(pk=run_id), generations)


def extend_experiment(experiment: Experiment, key: str, more: int) -> int:
    """Raise one of the length settings. Stopped runs are lengthened too, so that a retry ends level with the rest."""
    longer = _raised(parse_config(experiment.config), key, more)
    _set_length(experiment, {key: getattr(longer, key)})
    return sum(
        _lengthen(experiment.runs.filter(condition=label), generations)
        for label, generations in _lengths(experiment.config).items()
    )


def take_back_run(experiment: Experiment, run_id: int) -> int:
    """Bring back the result that an unfinished extension of this run has set aside, if there is one."""
    restored = _restore_results(experiment.runs.filter(pk=run_id).extending())
    if restored and experiment.length_before_extension and not _has_extended_runs(experiment):
        _restore_length(experiment)
    return restored


def take_back_experiment(experiment: Experiment) -> int:
    """Bring back every result that is set aside, and the experiment's length with them."""
    restored = _restore_results(experiment.runs.all())
    if experiment.length_before_extension:
        _restore_length(experiment)
        for label, generations in _lengths(experiment.config).items():
            _shorten(experiment.runs.filter(condition=label), generations)
    return restored


def _raised(config: Config, key: str, more: int) -> Config:
    config.check_installed()
    if config.compares_lengths:
        raise Refused("This study compares runs of different lengths, so extend them one at a time.")
    return config.changed({key: getattr(config, key) + more})


def _lengths(table: dict[str, Any]) -> dict[str, int]:
    """The generations that an experiment's config plans for each condition, by label."""
    config = parse_config(table)
    if config.episode_budget and config.missing:  # only a method knows what a budget pays for
        raise Refused(config.missing)
    return {condition.label: condition.config.generations for condition in conditions(config)}


def _length_columns(run: Run, generations: int) -> dict[str, Any]:
    return {"generations": generations, "config": run.config | {"generations": generations}}


def _set_length(experiment: Experiment, length: dict[str, int]) -> None:
    if experiment.length_before_extension is None:
        experiment.length_before_extension = {key: experiment.config[key] for key in _LENGTH_SETTINGS}
    experiment.config |= length
    experiment.save(update_fields=["config", "length_before_extension"])


def _restore_length(experiment: Experiment) -> None:
    experiment.config |= experiment.length_before_extension
    experiment.length_before_extension = None
    experiment.save(update_fields=["config", "length_before_extension"])


def _has_extended_runs(experiment: Experiment) -> bool:
    before = _lengths(experiment.config | experiment.length_before_extension)
    extended = _lengths(experiment.config).items() - before.items()
    return not extended.isdisjoint(experiment.runs.values_list("condition", "generations"))


def _lengthen(runs: RunQuerySet, generations: int) -> int:
    shorter = list(
        runs.filter(generations__lt=generations).only("config", "state", "generation", "experiment")
    )
    for run in shorter:
        changes = _length_columns(run, generations)
        if run.state == State.FINISHED:
            if not run.save_points.filter(kind=RESULT).exists():
                save_points.save(run, RESULT)
            _take_up_progress(run, generations)
            changes |= {"state": State.QUEUED, **_NO_RESULT}
        Run.objects.filter(pk=run.pk).update(**changes)
    return len(shorter)


def _take_up_progress(run: Run, generations: int) -> None:
    """Go on from where a cancelled extension stopped, unless that lies beyond the new end."""
    progress = run.save_points.filter(kind=PROGRESS)
    if point := progress.filter(generation__lte=generations).first():
        save_points.restore(point)
    else:
        progress.delete()
        run.slices.filter(first_generation__gte=run.generation).delete()


def _restore_results(runs: RunQuerySet) -> int:
    extended = list(runs.filter(save_points__kind=RESULT).only("config", "generation", "experiment"))
    for run in extended:
        result = run.save_points.get(kind=RESULT)
        if run.generation > result.generation:
            save_points.save(run, PROGRESS)
        save_points.restore(result, state=State.FINISHED, **_length_columns(run, result.generation))
    return len(extended)


def _shorten(runs: RunQuerySet, generations: int) -> None:
    """Runs that had no result to go back to get the old length too, unless they are past it."""
    for run in runs.filter(generations__gt=generations, generation__lte=generations).only(
        "config", "experiment"
    ):
        # Its worker may be evolving beyond the new end.
        Run.objects.filter(pk=run.pk).end_leases(**_length_columns(run, generations))


def _results(experiment_id: int) -> QuerySet[SavePoint]:
    return SavePoint.objects.filter(run__experiment=experiment_id, kind=RESULT)


def _drop_replaced_results(experiment: Experiment) -> None:
    if experiment.length_before_extension is not None:
        if experiment.runs.extending().exists():
            return
        experiment.length_before_extension = None
        experiment.save(update_fields=["length_before_extension"])
    _results(experiment.pk).filter(run__state=State.FINISHED).delete()
