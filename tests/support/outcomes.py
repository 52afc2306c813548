"""Outcomes with chosen scores, so that reports can be checked against arithmetic."""

from dataclasses import replace

from simulation.analysis.outcomes import RunOutcome

AWKWARD_NAMES = ["=1+1", "50% & up_", "$x^", "$a$ and $b$", "_first", "[bold]<b>#1</b>", "σ\\{~}", "@sum"]


def outcome(score, replication=1, axes=None, **changes):
    """A finished run of four generations whose curve climbs evenly to its score."""
    run = RunOutcome(
        condition=str(axes or ""),
        axes=axes or {},
        replication=replication,
        config={"world": {"kind": "khepera"}},
        state="finished",
        generation=4,
        episodes=400,
        score=score,
        capture_rate=score / 1000,
        measures={"stability_index": score / 2000, "random_score": 1.0, "scripted_score": 5.0},
        digest=f"digest of {score}",
        tested={
            "generation": [0, 1, 2, 3],
            "episodes": [100, 200, 300, 400],
            "score": [score * step / 4 for step in range(4)],
            "capture_rate": [0, 0, 0, 0],
        },
    )
    return replace(run, **changes)


def study(scores, key="condition", axes=None, **changes):
    """For each level of one axis, a run per score."""
    return [
        outcome(score, replication, {key: level, **(axes or {})}, **changes)
        for level, sample in scores.items()
        for replication, score in enumerate(sample, 1)
    ]
