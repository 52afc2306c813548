"""Pausing, resuming, cancelling, retrying and extending one run, or every run of an experiment.

These only change rows. A worker that holds one of the runs notices within a batch, and commits what it has.
Each returns how many runs it changed: pressing a button twice is no error.
"""

from typing import Any

from django.db import transaction
from django.db.models import Case, F, Q, Value, When

from experiments.errors import Refused
from experiments.messaging.nudges import nudge_on_commit
from experiments.messaging.publishing import announce_change
from experiments.models import Experiment, Run, State
from experiments.models.experiments import RunQuerySet
from experiments.models.transitions import APPLIES_TO
from simulation.config.model import Config, parse_config
from simulation.config.sweep import conditions
from simulation.core.settings import ConfigError
from simulation.core.version import ENGINE_VERSION

Subject = Experiment | Run

_NO_RESULT: dict[str, Any] = {"score": None, "capture_rate": None, "measures": {}, "digest": "", "team": None}


def pause(subject: Subject) -> int:
    return _update(subject, _runs(subject, "pause"), state=State.PAUSED)


def resume(subject: Subject) -> int:
    return _update(subject, _runs(subject, "resume"), state=State.QUEUED)


def cancel(subject: Subject) -> int:
    return _update(subject, _runs(subject, "cancel"), state=State.CANCELLED)


def retry(subject: Subject) -> int:
    """Go on from the last checkpoint of each failed or cancelled run."""
    return _update(subject, _runs(subject, "retry"), state=State.QUEUED, error="", attempts=0)


def change_engine(subject: Subject) -> int:
    """Hand waiting runs of another engine to this one. Those that had begun can no longer be verified."""
    return _update(
        subject,
        _runs(subject, "pause").exclude(engine_version=ENGINE_VERSION),
        engine_version=ENGINE_VERSION,
        verifiable=Case(When(Q(generation__gt=0), then=False), default=F("verifiable")),
        fence=F("fence") + 1,
        lease_until=None,
    )


ACTIONS = {action.__name__: action for action in (pause, resume, cancel, retry, change_engine)}


def extension_unit(subject: Subject) -> str:
    """What `extend` counts in. A study on an episode budget grows by episodes, so that it stays fair."""
    on_budget = isinstance(subject, Experiment) and subject.config.get("episode_budget")
    return "episodes" if on_budget else "generations"


@transaction.atomic
def extend(subject: Subject, more: int) -> int:
    """Lengthen runs by `more` of `extension_unit`. Each ends as if it had been that long from the start."""
    if more < 1:
        raise Refused(f"The number of further {extension_unit(subject)} must be at least 1.")
    experiment = Experiment.objects.select_for_update().get(pk=_experiment_id(subject))
    try:
        if isinstance(subject, Run):
            changed = _extend_run(subject, experiment, more)
        else:
            changed = _extend_experiment(experiment, more)
    except ConfigError as error:
        raise Refused(str(error)) from None
    if not changed:
        raise Refused(f"{more:,} more {extension_unit(subject)} would give no run another generation.")
    _announce(subject)
    return changed


def _extend_run(run: Run, experiment: Experiment, more: int) -> int:
    run.refresh_from_db(fields=["config"])
    longer = _raised(parse_config(run.config), "generations", more)
    if experiment.runs.count() == 1:
        # Only its length: the run's own config lacks the sweep or condition that the run belongs to.
        length = {"generations": longer.generations, "episode_budget": 0}
        Experiment.objects.filter(pk=experiment.pk).update(config=experiment.config | length)
    return _lengthen(experiment.runs.filter(pk=run.pk), longer.generations)


def _extend_experiment(experiment: Experiment, more: int) -> int:
    """Stopped runs are lengthened too, so that a retry ends level with the rest."""
    key = "episode_budget" if extension_unit(experiment) == "episodes" else "generations"
    longer = _raised(parse_config(experiment.config), key, more)
    Experiment.objects.filter(pk=experiment.pk).update(config=longer.table())
    return sum(
        _lengthen(experiment.runs.filter(condition=condition.label), condition.config.generations)
        for condition in conditions(longer)
    )


def _raised(config: Config, key: str, more: int) -> Config:
    if config.compares_lengths:
        raise Refused("This study compares runs of different lengths, so extend them one at a time.")
    return config.changed({key: getattr(config, key) + more})


def _lengthen(runs: RunQuerySet, generations: int) -> int:
    shorter = list(runs.filter(generations__lt=generations).select_for_update().values_list("pk", "config"))
    for run_id, config in shorter:
        Run.objects.filter(pk=run_id).update(
            config=config | {"generations": generations},
            generations=generations,
            state=Case(When(state=State.FINISHED, then=Value(State.QUEUED)), default=F("state")),
            **_NO_RESULT,
        )
    return len(shorter)


def _runs(subject: Subject, action: str) -> RunQuerySet:
    chosen = Q(pk=subject.pk) if isinstance(subject, Run) else Q(experiment=subject)
    return Run.objects.filter(chosen, state__in=APPLIES_TO[action])


def _update(subject: Subject, runs: RunQuerySet, **changes: Any) -> int:
    changed = runs.update(**changes)
    _announce(subject)
    return changed


def _announce(subject: Subject) -> None:
    announce_change(_experiment_id(subject))
    nudge_on_commit()


def _experiment_id(subject: Subject) -> int:
    return subject.experiment_id if isinstance(subject, Run) else subject.pk
