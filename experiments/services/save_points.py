"""Saving a run as it stands, and putting it back. The caller holds the lock on the run's row.

History needs no copy: an extension only adds slices, and the run's `generation` says how many of them count.
"""

from typing import Any

from experiments.models import Checkpoint, RecordedEpisode, Run, SavePoint

# All that evolving a run, or continuing it on another engine, changes in its row, but for the team.
_COLUMNS = (
    "engine_version",
    "verifiable",
    "episodes",
    "robot_steps",
    "seconds",
    "curve",
    "thumbnail",
    "score",
    "capture_rate",
    "measures",
    "digest",
)


def save(run: Run, kind: SavePoint.Kind) -> None:
    """Save the run's last commit, in place of any earlier point of that kind."""
    stored = Run.objects.filter(pk=run.pk).values("generation", "team", "checkpoint__data", *_COLUMNS).get()
    run.save_points.filter(kind=kind).delete()
    SavePoint.objects.create(
        run=run,
        kind=kind,
        generation=stored["generation"],
        columns={name: stored[name] for name in _COLUMNS},
        team=stored["team"],
        checkpoint=stored["checkpoint__data"],
        recordings=run.recordings.texts(),
    )


def restore(point: SavePoint, **changes: Any) -> None:
    """Put the run back, with some changes, and use the point up. A worker that holds the run loses it."""
    Run.objects.filter(pk=point.run_id).end_leases(
        generation=point.generation, team=point.team, attempts=0, error="", **point.columns, **changes
    )
    Checkpoint.objects.filter(run=point.run_id).update(data=point.checkpoint)
    RecordedEpisode.objects.filter(run=point.run_id).delete()
    RecordedEpisode.objects.create_from_texts(point.run_id, point.recordings)
    point.delete()
