"""Whether a bundled run's parts fit its config and each other. Kernels and pages trust what passes."""

from typing import Annotated, Any

import numpy as np
from pydantic import Field
from pydantic_core import from_json

from experiments.bundles.records import BundledRun, Count, Record, Text, Word
from simulation.config.model import Config
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.checkpoint import check_genomes
from simulation.evolution.driver import Evolution
from simulation.evolution.evaluation import MAX_EPISODE
from simulation.evolution.history import History

SCENE_KEYS = {"size", "radius", "unit", "seconds_per_frame"}  # a later release may add others
MAX_MAGNITUDE = 1e12  # far beyond any score or position, and still safe to square and to plot


class _Episode(Record):
    """An episode as the player takes it. NumPy checks the tracks, many times faster than pydantic would."""

    kind: str
    scene: dict[Word, float | bool | Word]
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


def check_run(run: BundledRun, config: Config) -> None:
    """Raises ValueError with the reason."""
    record = run.record
    finished = record.state == "finished"
    _require(record.generation <= config.generations, "it has more generations than its config")
    _require(not finished or record.generation == config.generations, "it is finished before its end")
    _require(_are_numbers([record.score or 0, *record.measures.values()]), "its results are out of range")
    if run.history is not None:
        _check_history(run.history, record.generation, config)
        resumed = Evolution(config, run.checkpoint)
        counts = (resumed.generation, resumed.episodes, resumed.robot_steps)
        _require(
            counts == (record.generation, record.episodes, record.robot_steps),
            "its checkpoint is from another generation",
        )
    if finished:
        _require(run.team is not None and run.team.ndim == 2, "it has no final team")
        check_genomes(config, np.asarray(run.team))
    for label, episode in run.episodes.items():
        _check_episode(episode, label, config, same_engine=record.engine_version == ENGINE_VERSION)


def _check_history(history: History, generations: int, config: Config) -> None:
    _require(
        len(history) == generations and np.array_equal(history["generation"], np.arange(generations)),
        "its history does not have each of its generations once",
    )
    _require(history["champion"].ndim == 3, "its history does not have a team in each generation")
    check_genomes(config, history["champion"])
    tested = history[~np.isnan(history["fresh_score"])]
    figures = [history[name] for name in ("best", "mean", "capture_rate")]
    figures += [tested["fresh_score"], tested["fresh_capture_rate"]]
    _require(all(map(_are_numbers, figures)), "its history has figures that are not numbers")


def _check_episode(text: bytes, label: str, config: Config, same_engine: bool) -> None:
    episode, world = _Episode.model_validate(from_json(text, allow_inf_nan=False)), config.world
    scene = world.scene()
    _require(
        (episode.kind, episode.predators, episode.prey) == (world.kind, world.predators, world.prey_count)
        and episode.scene.keys() >= SCENE_KEYS
        and not (same_engine and any(episode.scene.get(key, value) != value for key, value in scene.items())),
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


def _are_numbers(values: Any) -> bool:
    array = np.asarray(values)
    return array.dtype.kind in "iuf" and bool((abs(array) < MAX_MAGNITUDE).all())


def _require(condition: bool, otherwise: str) -> None:
    if not condition:
        raise ValueError(otherwise)
