"""Which of a user's actions apply to a run in which state."""

from collections.abc import Iterable

from experiments.models import State

APPLIES_TO = {
    "pause": (State.QUEUED, State.RUNNING),
    "resume": (State.PAUSED,),
    "cancel": (State.QUEUED, State.RUNNING, State.PAUSED),
    "retry": (State.FAILED, State.CANCELLED),
    "extend": (State.QUEUED, State.RUNNING, State.PAUSED, State.FINISHED),
}

# An experiment is in the first of these states that any of its runs is in.
_PRECEDENCE = (State.RUNNING, State.QUEUED, State.PAUSED, State.FAILED, State.CANCELLED, State.FINISHED)


def available_actions(states: Iterable[str], *, extending: bool = False) -> list[str]:
    """The actions that would change at least one run in these states. Even a failed extension can be cancelled."""
    present = set(states)
    return [
        action
        for action, sources in APPLIES_TO.items()
        if present.intersection(sources) or (extending and action == "cancel")
    ]


def overall_state(states: Iterable[str]) -> str:
    """The state of an experiment whose runs are in these states."""
    present = set(states)
    return next((state for state in _PRECEDENCE if state in present), State.FINISHED).value
