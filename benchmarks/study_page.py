"""The page of a large study: how soon it answers, how soon it is drawn, and what its exports cost.

Only the stored size matters here, so the 400 runs repeat the rows of a few that are really evolved.
"""

import statistics
import time
from collections.abc import Callable, Iterator

from benchmarks.app import scratch_installation, wait_until_idle
from benchmarks.figures import Figure, print_table
from simulation.config_files import load_config
from tests.support.chromium import chromium
from tests.support.processes import Server

STUDY = load_config("nitschke-study")
# A prime, so that no two conditions get the same runs in the same order.
SAMPLES = load_config(
    "quickstart", ["generations=500", "episodes=1", "method.population=10", "replications=13"]
)
_PICTURES_LOADED = (
    "() => [...document.querySelectorAll('#report img:not([loading])')].every(i => i.naturalWidth)"
)


def figures() -> Iterator[Figure]:
    with scratch_installation() as installation:
        server = installation.serve("--threads", 0)
        stored = installation.python("from benchmarks.study_page import store; print(store())")
        page = f"/experiments/{stored}/"
        wait_until_idle(server)
        server.get("/")
        yield from _in_a_browser(server, page)
        for along in ("method.kind", "world.predators"):
            seconds = statistics.median(_seconds(server.get, f"{page}?along={along}") for _ in range(9))
            yield Figure(f"the same page answers, comparing {along}", 1000 * seconds, "ms", 300, "lower")
        yield Figure("a figure of that study as SVG", _seconds(server.get, f"{page}report/curves.svg"), "s")


def store() -> int:
    """Run inside `predprey shell`. Returns the study's id."""
    from experiments.models import Run
    from experiments.services.accounts import ensure_owner
    from experiments.services.experiments import create_experiment
    from tests.support.factories import evolve_everything

    samples = create_experiment(ensure_owner(), SAMPLES)
    evolve_everything()
    fields = ("state", "generation", "episodes", "curve", "thumbnail", "score", "capture_rate", "measures")
    rows = list(samples.runs.values(*fields))
    study = create_experiment(ensure_owner(), STUDY)
    for index, pk in enumerate(study.runs.values_list("pk", flat=True)):
        Run.objects.filter(pk=pk).update(**rows[index % len(rows)])
    return study.pk


def _in_a_browser(server: Server, path: str) -> Iterator[Figure]:
    with chromium() as browser:
        page = browser.new_page(base_url=server.url)
        page.goto(server.sign_in_link)

        def draw(path: str) -> None:
            page.goto(path)
            page.wait_for_function(_PICTURES_LOADED)
            assert page.locator("#run-grid a").count() == 400

        what = "the page of 400 runs × 500 generations, drawn with all its figures"
        yield Figure(f"{what}, the first time", _seconds(draw, path), "s", 2, "lower")
        yield Figure("the same, later", _seconds(draw, path), "s", 2, "lower")


def _seconds(request: Callable[[str], object], path: str) -> float:
    started = time.perf_counter()
    request(path)
    return time.perf_counter() - started


if __name__ == "__main__":
    print_table(figures())
