"""Compares all that a stored run claims with the same run, evolved again from its config alone."""

import math
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from pydantic_core import from_json

from simulation.behaviour.totals import TEAM_MEASURES
from simulation.config.plugins import missing_reason
from simulation.core.arrays import unpack
from simulation.core.run_record import RunRecord
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.evaluation import Evaluator
from simulation.evolution.history import begins_with
from simulation.storage.runs import StoredRun

# Measures pass through NumPy's trigonometry, whose last bit depends on the processor.
MEASURE_TOLERANCE = 1e-3


class Agreement(StrEnum):
    MATCHES = "matches"
    DIFFERS = "differs"
    UNCHECKED = "cannot be checked"
    NOT_BEGUN = "has not begun"


class Finding(NamedTuple):
    number: int
    agreement: Agreement
    detail: str = ""


def unrepeatable(number: int, record: RunRecord) -> Finding | None:
    """Why the run cannot be evolved again, if it cannot."""
    if not record.generation:
        return Finding(number, Agreement.NOT_BEGUN)
    if record.engine_version != ENGINE_VERSION:
        reason = (
            f"it was evolved by engine version {record.engine_version}, and this is version {ENGINE_VERSION}, "
            "whose results differ. Verify it with the release of predprey that made it"
        )
        return Finding(number, Agreement.UNCHECKED, reason)
    if reason := missing_reason(record.config):
        return Finding(number, Agreement.UNCHECKED, reason[0].lower() + reason[1:].rstrip("."))
    if not record.verifiable:
        reason = "it was begun on one engine version and continued on another, so no engine repeats it"
        return Finding(number, Agreement.UNCHECKED, reason)
    return None


def compared(number: int, claimed: StoredRun, again: StoredRun) -> Finding:
    """Only claims count: a measure, column or array that this release adds is no difference."""
    record, found = claimed.record, again.record
    agreements = {
        "history": begins_with(again.history, claimed.history),
        "checkpoint": _without_timing(claimed).items() <= _without_timing(again).items(),
    }
    if record.finished:
        agreements |= _result_agreements(claimed, again)
    if all(agreements.values()):
        if not record.finished:
            return Finding(
                number, Agreement.MATCHES, f"as far as generation {record.generation:,}, where it stopped"
            )
        detail = f"score {found.score:.1f}, digest {found.digest}"
        if unknown := _unknown_measures(claimed, again):
            detail += f". This release has no measure {', '.join(sorted(unknown))} to compare"
        return Finding(number, Agreement.MATCHES, detail)
    detail = "in its " + ", ".join(name for name, agrees in agreements.items() if not agrees)
    if record.finished:
        detail += f". It claims a score of {record.score:.1f}, and scored {found.score:.1f} here"
    method = again.config.method
    if not method.portable and not (agreements["history"] and agreements["checkpoint"]):
        cause = f". {method.kind} repeats exactly only on the kind of machine and the release that evolved it"
        return Finding(number, Agreement.UNCHECKED, f"it differs {detail}{cause}")
    return Finding(number, Agreement.DIFFERS, detail)


def _result_agreements(claimed: StoredRun, again: StoredRun) -> dict[str, bool]:
    record, found, unknown = claimed.record, again.record, _unknown_measures(claimed, again)
    return {
        "digest": record.digest == found.digest,
        "final team": np.array_equal(np.asarray(claimed.team), np.asarray(again.team)),
        "score": (record.score, record.capture_rate) == (found.score, found.capture_rate),
        "measures": all(
            math.isclose(value, found.measures.get(name, math.nan), rel_tol=1e-6, abs_tol=MEASURE_TOLERANCE)
            for name, value in record.measures.items()
            if name not in unknown
        ),
        "episodes": all(_episode_agreements(claimed, again)),
    }


def _unknown_measures(claimed: StoredRun, again: StoredRun) -> set[str]:
    """Those that a later release must have added."""
    known = {measure.name for measure in (*again.config.world.measures, *TEAM_MEASURES)}
    return claimed.record.measures.keys() - again.record.measures.keys() - known


def _episode_agreements(claimed: StoredRun, again: StoredRun) -> Iterator[bool]:
    """The best episode must not pass for the typical one."""
    assert again.team is not None
    evaluator = Evaluator(again.config)
    notable = evaluator.test(again.team).notable()
    for label, text in claimed.episodes.items():
        shown = from_json(text)
        yield shown["number"] == notable.get(label)
        played = evaluator.record(again.team, shown["number"]).to_json()
        yield all(shown[name] == played[name] for name in ("frames", "score", "captured", "x", "y"))
        yield shown["scene"].get("discs", []) == played["scene"].get("discs", [])
        yield shown["channels"]["caught"] == played["channels"]["caught"]


def _without_timing(run: StoredRun) -> dict[str, bytes]:
    assert run.checkpoint
    return {name: array.tobytes() for name, array in unpack(run.checkpoint).items() if name != "seconds"}
