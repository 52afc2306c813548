"""The JSON that pages, websockets and `status` share.

A run's socket sends `{"type": key, "data": value}` for each key of `run_snapshot` that has a value: all of
them on connecting, then each whenever it changes. An experiment's socket sends `experiment_snapshot` as type
"experiment". Each message replaces the last of its type. Both close with code 4403 when their subject is
gone. Nothing here names the owner, so every viewer can get the same text.
"""

from collections import Counter
from typing import Any

from experiments.models import Experiment, Run, State
from experiments.models.experiments import ACTIVE_STATES, SHOWN_STATE
from experiments.models.transitions import available_actions, overall_state
from experiments.presenters import curves
from experiments.selectors.runs import SHOWN_FIRST, shown_episode
from experiments.selectors.workers import shown_state, waiting_for
from simulation.core.version import ENGINE_VERSION

Payload = dict[str, Any]

THUMBNAIL_FRAMES = 40
COMPILING = "Compiling the simulator for this arena and controller. It takes some seconds, and is kept for later runs."

_BRIEF = ("id", "generation", "generations", "score", "capture_rate")
_DETAIL = (
    "episodes",
    "robot_steps",
    "seconds",
    "measures",
    "digest",
    "engine_version",
    "verifiable",
)


def progress(run: Run) -> Payload:
    """Where a run stands. Its score, capture rate, measures and digest are empty until it is finished."""
    waiting = waiting_for(run)
    extending = run.state == State.FAILED and Run.objects.filter(pk=run.pk).extending().exists()
    actions = available_actions([run.state], extending=extending)
    if waiting and run.engine_version != ENGINE_VERSION:
        actions.append("change_engine")
    error = run.error if run.state == State.FAILED else ""
    return {name: getattr(run, name) for name in _BRIEF + _DETAIL} | {
        "state": shown_state(run),
        "error": error,
        "waiting": waiting,
        "compiling": COMPILING
        if run.compiling and Run.objects.compiling().filter(pk=run.pk).exists()
        else "",
        "actions": actions,
    }


def thumbnail(played: Payload) -> Payload:
    """An episode in a few frames and without channels: enough to draw its trails."""
    stride = -(-played["frames"] // THUMBNAIL_FRAMES)
    frames = range(played["frames"] - 1, -1, -stride)[::-1]
    paths = {
        key: [[path[frame] for frame in frames] for path in played[key]] for key in ("x", "y", "heading")
    }
    scene = played["scene"] | {"seconds_per_frame": played["scene"]["seconds_per_frame"] * stride}
    return played | paths | {"scene": scene, "frames": len(frames), "channels": {}}


def thumbnail_of(episodes: dict[str, Payload]) -> Payload | None:
    """As `Run.thumbnail` holds it, from a run's episodes by label."""
    return next((thumbnail(episodes[label]) for label in SHOWN_FIRST if label in episodes), None)


def run_snapshot(run: Run) -> Payload:
    """All that a run's page shows. The episode is None until one is recorded."""
    return {
        "progress": progress(run),
        **curves.for_page(run.curve),
        "episode": shown_episode(run),
    }


def experiment_snapshot(experiment: Experiment) -> Payload:
    """Where an experiment and each of its runs stand, in a fixed number of queries."""
    runs = list(experiment.runs.values(*_BRIEF, shown=SHOWN_STATE))
    for run in runs:
        run["state"] = run.pop("shown")
    counts = Counter(run["state"] for run in runs)
    held = list(experiment.runs.leased().values_list("compiling", "state"))
    held_up = None if held else experiment.runs.active().brief().first()
    details: Payload = progress(held_up) if held_up else {"waiting": "", "actions": []}
    extending = bool(counts[State.FAILED]) and experiment.runs.extending().exists()
    return {
        "id": experiment.pk,
        "state": overall_state(counts),
        "counts": {state: counts[state] for state in State.values},
        "generation": sum(run["generation"] for run in runs),
        "generations": sum(run["generations"] for run in runs),
        "waiting": details["waiting"],
        "compiling": COMPILING
        if any(compiling and state in ACTIVE_STATES for compiling, state in held)
        else "",
        "actions": list(dict.fromkeys(available_actions(counts, extending=extending) + details["actions"])),
        "runs": runs,
    }
