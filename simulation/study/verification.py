"""Evolves a stored experiment's runs again, to see whether they are what they claim."""

from collections.abc import Callable, Iterable

from simulation.storage.errors import StorageError
from simulation.storage.reading import StoredExperiment
from simulation.storage.verification import Finding, compared, unrepeatable
from simulation.study import Progress, run_plans


def verify(
    stored: StoredExperiment,
    numbers: Iterable[int],
    threads: int | None = None,
    on_progress: Callable[[Progress], None] | None = None,
) -> list[Finding]:
    """An unfinished run is evolved as far as it had come."""
    stored.files.check()
    findings, plans, claims = [], {}, {}
    for number in numbers:
        run = stored.checked_run(number)
        if finding := unrepeatable(number, run.record):
            findings.append(finding)
        else:
            config = run.config.model_copy(update={"generations": run.record.generation})
            plans[number], claims[number] = stored.plans[number]._replace(config=config), run.record
    repeated = run_plans(plans.values(), threads=threads, on_progress=on_progress) if plans else []
    for number, again in zip(plans, repeated, strict=True):
        claimed = stored.run(number)
        if claimed.record != claims[number]:
            raise StorageError(f"{stored.title} is still being evolved. Verify it once that has ended.")
        findings.append(compared(number, claimed, again.stored()))
    return sorted(findings)
