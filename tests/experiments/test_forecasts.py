from experiments.models import Worker
from experiments.models.clock import from_now
from experiments.selectors.forecasts import worker_threads
from simulation.core.version import ENGINE_VERSION


def test_a_forecast_counts_only_the_workers_that_could_take_the_runs(db):
    for name, engine, threads in [("old", -1, 64), ("small", 0, 2), ("large", 0, 8)]:
        Worker.objects.create(
            name=name, engine_version=ENGINE_VERSION + engine, threads=threads, present_until=from_now(600)
        )
    assert worker_threads() == [8, 2]


def test_without_workers_it_counts_the_cores_that_one_would_use_here(db, monkeypatch):
    monkeypatch.setenv("LOKY_MAX_CPU_COUNT", "1")  # as a container's limit does
    assert worker_threads() == [1]
