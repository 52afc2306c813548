"""Evolves a bundle's runs again from their configs alone, and compares everything that they claim."""

import math
from collections.abc import Callable, Iterable, Iterator
from enum import StrEnum
from typing import NamedTuple

import numpy as np
from pydantic_core import from_json

from experiments.bundles.reading import Bundle
from experiments.bundles.records import BundledRun, RunRecord
from simulation.core.arrays import unpack
from simulation.core.version import ENGINE_VERSION
from simulation.evolution.driver import RunResult
from simulation.evolution.evaluation import Evaluator
from simulation.study import Progress, run_plans
from simulation.study.runs import StudyRun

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


def verify(
    bundle: Bundle,
    numbers: Iterable[int],
    threads: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> list[Finding]:
    """An unfinished run is evolved as far as it had come."""
    findings, plans = [], {}
    for number in numbers:
        record, plan = bundle.record(number), bundle.plans[number]
        if not record.generation:
            findings.append(Finding(number, Agreement.NOT_BEGUN))
        elif obstacle := _obstacle(record):
            findings.append(Finding(number, Agreement.UNCHECKED, obstacle))
        else:
            plans[number] = plan._replace(config=plan.config.changed({"generations": record.generation}))
    if plans:
        repeated = run_plans(plans.values(), threads=threads, on_progress=on_progress)
        findings += [_compared(n, bundle.run(n), again) for n, again in zip(plans, repeated, strict=True)]
    return sorted(findings)


def _obstacle(record: RunRecord) -> str:
    if record.engine_version != ENGINE_VERSION:
        return (
            f"it was evolved by engine version {record.engine_version}, and this is version {ENGINE_VERSION}, "
            "whose results differ. Verify it with the release of predprey that made it"
        )
    if not record.verifiable:
        return "it was begun on one engine version and continued on another, so no engine repeats it"
    return ""


def _compared(number: int, claimed: BundledRun, again: StudyRun) -> Finding:
    result, record = again.result, claimed.record
    assert result is not None and again.checkpoint and claimed.checkpoint and claimed.history is not None
    agreements = {
        "history": claimed.history.tobytes() == again.history.tobytes(),
        "checkpoint": _without_timing(claimed.checkpoint) == _without_timing(again.checkpoint),
    }
    if record.state == "finished":
        agreements |= _result_agreements(claimed, result, Evaluator(again.plan.config))
    if all(agreements.values()):
        if record.state != "finished":
            return Finding(
                number, Agreement.MATCHES, f"as far as generation {record.generation:,}, where it stopped"
            )
        return Finding(number, Agreement.MATCHES, f"score {result.score:.1f}, digest {result.digest}")
    detail = "in its " + ", ".join(name for name, agrees in agreements.items() if not agrees)
    if record.state == "finished":
        detail += f". It claims a score of {record.score:.1f}, and scored {result.score:.1f} here"
    method = again.plan.config.method
    if not method.portable and not agreements["history"]:
        cause = f". {method.kind} repeats exactly only on the kind of machine that evolved it"
        return Finding(number, Agreement.UNCHECKED, f"it differs {detail}{cause}")
    return Finding(number, Agreement.DIFFERS, detail)


def _result_agreements(claimed: BundledRun, result: RunResult, evaluator: Evaluator) -> dict[str, bool]:
    record = claimed.record
    return {
        "digest": record.digest == result.digest,
        "final team": np.array_equal(np.asarray(claimed.team), result.team),
        "score": (record.score, record.capture_rate) == (result.score, result.capture_rate),
        "measures": all(
            math.isclose(value, result.measures.get(name, math.nan), rel_tol=1e-6, abs_tol=MEASURE_TOLERANCE)
            for name, value in record.measures.items()
        ),
        "episodes": all(_episode_agreements(claimed.episodes, result, evaluator)),
    }


def _episode_agreements(
    episodes: dict[str, bytes], result: RunResult, evaluator: Evaluator
) -> Iterator[bool]:
    """The best episode must not pass for the typical one."""
    for label, text in episodes.items():
        claimed = from_json(text)
        yield claimed["number"] == result.notable.get(label)
        played = evaluator.record(result.team, claimed["number"]).to_json()
        yield all(claimed[name] == played[name] for name in ("frames", "score", "captured", "x", "y"))
        yield claimed["channels"]["caught"] == played["channels"]["caught"]


def _without_timing(checkpoint: bytes) -> dict[str, bytes]:
    return {name: array.tobytes() for name, array in unpack(checkpoint).items() if name != "seconds"}
