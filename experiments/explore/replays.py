"""Episodes as the explore page takes them, ready to send."""

import json
import math
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from experiments.errors import Refused
from experiments.selectors.teams import StoredTeam
from simulation.behaviour.geometry import Geometry
from simulation.behaviour.roles import assign_roles
from simulation.behaviour.strategies import find_holds
from simulation.core.episode import Episode

_MOST_VALUES_OF_A_CHANNEL = 350_000


def simulated_replay(subject: StoredTeam, which: int | str) -> bytes:
    team = subject.team()
    number = team.episode_number(which)
    episode = team.record(number)
    labels = {"title": subject.title, "number": number, "query": subject.query | {"episode": number}}
    return _encoded(episode.to_json() | _annotations(episode) | labels)


def stored_replay(stored: dict[str, Any]) -> bytes:
    """From `simulation.storage.episodes.labelled_episodes`."""
    is_final = stored["label"] != "latest"
    title = "Final team" if is_final else "Latest champion"
    labels = {"title": title, "query": {"episode": stored["number"]}}
    return _encoded({**stored, **_annotations(Episode.from_json(stored)), **labels})


def inside_of(subject: StoredTeam, which: int | str, robot: int) -> bytes:
    """What one robot senses and does in an episode. A channel that never changes has one frame.

    Only weights that a large network learns in a long episode are too many to send: `every` has their stride.
    """
    team = subject.team()
    episode = team.record(which, detail=True)
    if robot >= episode.predators + episode.prey:
        raise Refused(f"The episode has robots 0 to {episode.predators + episode.prey - 1}.")
    channels, every = {}, {}
    for name, values in episode.channels.items():
        own = values[:, [robot]]
        own = own[:1] if (own == own[0]).all() else own
        every[name] = math.ceil(own.size / _MOST_VALUES_OF_A_CHANNEL)
        channels[name] = own[:: every[name]]
    recorded = replace(episode, poses=episode.poses[:1], channels=channels).to_json()["channels"]
    body = team.evaluator.world.inspect(team.genomes)
    return _encoded(
        {**body, "every": every, "channels": {name: frames for name, (frames,) in recorded.items()}}
    )


def _annotations(episode: Episode) -> dict[str, Any]:
    geometry = Geometry(episode)
    roles = assign_roles(geometry)
    return {
        "roles": [(row + ord("0")).tobytes().decode() for row in roles],
        "holds": [hold._asdict() | {"strategy": hold.strategy.label} for hold in find_holds(geometry, roles)],
    }


def _encoded(payload: Mapping[str, Any]) -> bytes:
    return json.dumps(payload, separators=(",", ":")).encode()
