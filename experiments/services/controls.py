"""Pausing, resuming, cancelling, retrying and extending one run, or every run of an experiment.

These only change rows. A worker that holds one of the runs notices within a batch, and commits what it has.
Each returns how many runs it changed: pressing a button twice is no error.
"""

from typing import Any

from django.db.models import Case, F, Q, When

from experiments.errors import Refused
from experiments.messaging.nudges import nudge_on_commit
from experiments.messaging.publishing import announce_change
from experiments.models import Experiment, Run, State
from experiments.models.experiments import RunQuerySet
from experiments.models.transitions import APPLIES_TO
from experiments.services import extensions
from simulation.core.settings import ConfigError
from simulation.core.version import ENGINE_VERSION

Subject = Experiment | Run


def pause(subject: Subject) -> int:
    return _update(subject, _runs(subject, "pause"), state=State.PAUSED)


def resume(subject: Subject) -> int:
    return _update(subject, _runs(subject, "resume"), state=State.QUEUED)


def cancel(subject: Subject) -> int:
    """Stop. Runs that were finished before an extension are finished again, as they were."""
    with extensions.locked(_experiment_id(subject)) as experiment:
        if isinstance(subject, Run):
            restored = extensions.take_back_run(experiment, subject.pk)
        else:
            restored = extensions.take_back_experiment(experiment)
        return restored + _update(subject, _runs(subject, "cancel"), state=State.CANCELLED)


def retry(subject: Subject) -> int:
    """Go on from the last checkpoint of each failed or cancelled run."""
    return _update(subject, _runs(subject, "retry"), state=State.QUEUED, error="", attempts=0)


def change_engine(subject: Subject) -> int:
    """Hand waiting runs of another engine to this one. Those that had begun can no longer be verified."""
    foreign = _runs(subject, "pause").exclude(engine_version=ENGINE_VERSION)
    changed = foreign.end_leases(
        engine_version=ENGINE_VERSION,
        verifiable=Case(When(Q(generation__gt=0), then=False), default=F("verifiable")),
    )
    _announce(subject)
    return changed


ACTIONS = {action.__name__: action for action in (pause, resume, cancel, retry, change_engine)}


def extension_unit(subject: Subject) -> str:
    """What `extend` counts in. A study on an episode budget grows by episodes, so that it stays fair."""
    on_budget = isinstance(subject, Experiment) and subject.config.get("episode_budget")
    return "episodes" if on_budget else "generations"


def extend(subject: Subject, more: int) -> int:
    """Lengthen runs by `more` of `extension_unit`. Each ends as if it had been that long from the start."""
    unit = extension_unit(subject)
    if more < 1:
        raise Refused(f"The number of further {unit} must be at least 1.")
    with extensions.locked(_experiment_id(subject)) as experiment:
        try:
            if isinstance(subject, Run):
                changed = extensions.extend_run(experiment, subject.pk, more)
            else:
                key = "episode_budget" if unit == "episodes" else "generations"
                changed = extensions.extend_experiment(experiment, key, more)
        except ConfigError as error:
            raise Refused(str(error)) from None
        if not changed:
            raise Refused(f"{more:,} more {unit} would give no run another generation.")
        _announce(subject)
    return changed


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
