"""Finding experiments, and a page of them in a fixed number of queries."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from django.contrib.auth.models import User
from django.db.models import Count, Exists, Min, OuterRef, Q, QuerySet, Sum

from experiments.models import Experiment, Run, State
from experiments.models.experiments import ACTIVE_STATES, LACKS_WORKER, SHOWN_STATE
from experiments.models.transitions import overall_state
from experiments.selectors.sharing import visible_experiments


def _has_runs(*states: State) -> Exists:
    return Exists(Run.objects.filter(experiment=OuterRef("pk"), state__in=states))


# For each choice of the state filter: its title and its test.
STATE_FILTERS = {
    "active": ("Under way", _has_runs(*ACTIVE_STATES)),
    "paused": ("Paused", _has_runs(State.PAUSED)),
    "finished": ("Finished", ~_has_runs(*(state for state in State if state != State.FINISHED))),
    "failed": ("Failed", _has_runs(State.FAILED)),
    "cancelled": ("Cancelled", _has_runs(State.CANCELLED)),
}


class Listed(NamedTuple):
    experiment: Experiment
    state: str
    lacks_worker: bool  # it is under way, and no worker that is present can evolve any of its runs
    runs: int
    finished_runs: int
    failed_runs: int
    generation: int  # this and the next are sums over the runs
    generations: int
    first_run: dict[str, Any]  # its score, capture_rate and thumbnail

    @property
    def active(self) -> bool:
        return self.state in ACTIVE_STATES


def find_experiments(
    user: User, *, words: str = "", state: str = "", world: str = "", owner: str = ""
) -> QuerySet[Experiment]:
    """Newest first. Each of the words must be in the name or the notes; `owner` is "me" or "others"."""
    found = visible_experiments(user).select_related("owner")
    for word in words.split():
        # SQLite's LIKE ignores the case of ASCII letters only. Its regular expressions are slower.
        lookup, text = ("icontains", word) if word.isascii() else ("iregex", re.escape(word))
        found = found.filter(Q((f"name__{lookup}", text)) | Q((f"notes__{lookup}", text)))
    if state:
        found = found.filter(STATE_FILTERS[state][1])
    if world:
        found = found.filter(Exists(Run.objects.filter(experiment=OuterRef("pk"), config__world__kind=world)))
    if owner:
        found = found.filter(Q(owner=user) if owner == "me" else ~Q(owner=user))
    return found


def listed(experiments: Iterable[Experiment]) -> list[Listed]:
    """Where each experiment stands."""
    by_id = {experiment.pk: experiment for experiment in experiments}
    tallies: dict[int, dict[str, dict[str, Any]]] = defaultdict(dict)
    by_state = Run.objects.filter(experiment__in=by_id).values("experiment", shown=SHOWN_STATE).order_by()
    for tally in by_state.annotate(
        runs=Count("id"),
        stranded=Count("id", filter=LACKS_WORKER),
        first=Min("id"),
        done=Sum("generation"),
        wanted=Sum("generations"),
    ):
        tallies[tally["experiment"]][tally["shown"]] = dict(tally)
    first_ids = [min(tally["first"] for tally in states.values()) for states in tallies.values()]
    first_runs = Run.objects.filter(pk__in=first_ids).values(
        "experiment", "score", "capture_rate", "thumbnail"
    )
    first_of = {run["experiment"]: dict(run) for run in first_runs}
    # One that was deleted between these queries has no first run.
    return [_summed(by_id[pk], tallies[pk], first_of[pk]) for pk in by_id if pk in first_of]


def _summed(experiment: Experiment, states: dict[str, dict[str, Any]], first_run: dict[str, Any]) -> Listed:
    runs = {state: tally["runs"] for state, tally in states.items()}
    stranded = sum(tally["stranded"] for tally in states.values())
    return Listed(
        experiment,
        overall_state(states),
        lacks_worker=0 < stranded == sum(runs.get(state, 0) for state in ACTIVE_STATES),
        runs=sum(runs.values()),
        finished_runs=runs.get(State.FINISHED, 0),
        failed_runs=runs.get(State.FAILED, 0),
        generation=sum(tally["done"] for tally in states.values()),
        generations=sum(tally["wanted"] for tally in states.values()),
        first_run=first_run,
    )
