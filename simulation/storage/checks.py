"""Whether a stored run's parts fit its config and each other. Each check raises ValueError with the reason."""

from typing import Annotated, Any

import numpy as np
from pydantic import BaseModel, Field
from pydantic_core import from_json

from simulation.config.model import Config
from simulation.config.plugins import Missing
from simulation.core.arrays import Array, unpack
from simulation.core.run_record import Count, Text, Word
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.checkpoint import check_genomes
from simulation.evolution.driver import Evolution
from simulation.evolution.evaluation import MAX_EPISODE
from simulation.evolution.history import begins_with, known_figures
from simulation.storage.run_files import STRICT
from simulation.storage.runs import StoredRun

SCENE_KEYS = {"size", "radius", "unit", "seconds_per_frame"}  # a later release may add others
MAX_MAGNITUDE = 1e12  # far beyond any score or position, and still safe to square and to plot
_REPEATED_GENERATIONS = 3  # enough for every setting of breeding to show


# Such as the robots' speeds, and an arena's discs or walls.
_Numbers = Annotated[list[float], Field(max_length=1000)]
_Shapes = Annotated[list[Annotated[list[float], Field(min_length=3, max_length=4)]], Field(max_length=1000)]


class _Episode(BaseModel):
    """An episode as the player takes it. NumPy checks the tracks, many times faster than pydantic would."""

    model_config = STRICT

    kind: str
    scene: dict[Word, float | bool | Word | _Numbers | _Shapes]
    predators: Count
    prey: Count
    frames: Annotated[int, Field(ge=1)]
    score: float
    captured: bool
    outcome: Annotated[Text, Field(max_length=200)]
    generation: Count
    number: Annotated[int, Field(ge=0, le=MAX_EPISODE)]
    label: Word
    x: Any
    y: Any
    heading: Any
    channels: dict[Word, Any]


def check_figures(run: StoredRun) -> None:
    """What reports rely on. It is quick, and needs no kernel."""
    record, history = run.record, run.history
    _require(record.generation <= run.config.generations, "it has more generations than its config")
    if record.finished:
        _require(record.generation == run.config.generations, "it is finished before its end")
        _require(
            None not in (record.score, record.capture_rate, record.digest),
            "a finished run must have a score, a capture rate and a digest",
        )
        _require(run.team is not None and run.team.ndim == 2, "it has no final team")
    _require(_are_numbers([record.score or 0, *record.measures.values()]), "its results are out of range")
    _require(
        np.array_equal(history["generation"], np.arange(record.generation)),
        "its history does not have each of its generations once",
    )
    _require(all(map(_are_numbers, known_figures(history))), "its history has figures that are not numbers")


def check_contents(run: StoredRun) -> None:
    """What kernels and pages rely on. What only a missing plug-in could judge is judged when it is used."""
    record, config = run.record, run.config
    if record.generation:
        _require(run.history["champion"].ndim == 3, "its history does not have a team in each generation")
        _check_teams(config, run.history["champion"])
        _require(
            _counts_in_checkpoint(run) == [record.generation, record.episodes, record.robot_steps],
            "its checkpoint is from another generation",
        )
    if run.team is not None:
        _check_teams(config, run.team)
    for label, episode in run.episodes.items():
        _check_episode(episode, label, config, same_engine=record.engine_version == ENGINE_VERSION)


def check_origin(run: StoredRun) -> None:
    """For a run that doesn't name its config: its first generations must be those that this config gives."""
    if (
        run.record.generation
        and run.record.engine_version == ENGINE_VERSION
        and run.config.method.portable
        and not run.config.missing
    ):
        length = min(run.record.generation, _REPEATED_GENERATIONS)
        start = Evolution(run.config.model_copy(update={"generations": length})).advance()
        _require(begins_with(run.history, start), "it was evolved from another config")


def _check_teams(config: Config, teams: Array) -> None:
    if isinstance(config.world, Missing):
        _require(teams.shape[-2] == config.world.predators, "its teams are of another size")
    else:
        check_genomes(config, teams)


def _counts_in_checkpoint(run: StoredRun) -> Any:
    if run.config.missing:
        return np.asarray(unpack(run.checkpoint or b"").get("counts")).tolist()
    resumed = Evolution(run.config, run.checkpoint)
    return [resumed.generation, resumed.episodes, resumed.robot_steps]


def _check_episode(text: bytes, label: str, config: Config, same_engine: bool) -> None:
    episode, world = _Episode.model_validate(from_json(text, allow_inf_nan=False)), config.world
    prey, scene = (episode.prey, {}) if isinstance(world, Missing) else (world.prey_count, world.scene())
    _require(
        (episode.kind, episode.predators, episode.prey) == (world.kind, world.predators, prey)
        and episode.scene.keys() >= SCENE_KEYS
        and not (
            same_engine and any(_differs(episode.scene.get(key, own), own) for key, own in scene.items())
        ),
        f"its {label} episode is from another world",
    )
    shape = (episode.predators + episode.prey, episode.frames)
    tracks = [np.array(track) for track in (episode.x, episode.y, episode.heading)]
    channels = [np.array(channel) for channel in episode.channels.values()]
    _require(
        "caught" in episode.channels
        and all(track.shape == shape and _are_numbers(track) for track in tracks)
        and all(channel.shape[:2] == shape and _are_numbers(channel) for channel in channels),
        f"its {label} episode does not have a number for each robot and frame",
    )


def _differs(in_episode: Any, in_world: Any) -> bool:
    """An episode may add shapes of its own, as scattered discs are."""
    are_shapes = isinstance(in_episode, list) and isinstance(in_world, list)
    return bool((in_episode[: len(in_world)] if are_shapes else in_episode) != in_world)


def _are_numbers(values: Any) -> bool:
    array = np.asarray(values)
    return array.dtype.kind in "iuf" and bool((abs(array) < MAX_MAGNITUDE).all())


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
