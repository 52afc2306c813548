"""The home, new and run pages, as a browser meets them."""

import statistics
import time
from collections.abc import Callable, Iterator
from functools import partial

from playwright.sync_api import Page

from benchmarks.app import scratch_installation, wait_until_idle
from benchmarks.figures import Figure, print_table
from simulation.config_files import load_config
from tests.support.chromium import chromium
from tests.support.lab import run_path
from tests.support.processes import Installation, Server, wait_until_finished

HEXAPOD = ["method.sample_size=2", "method.population=8"]
EIGHT_ROBOTS = ["world.predators=6", "world.prey=2", "generations=20"]

_COPY_LAST_EXPERIMENT = """
from experiments.models import Experiment, Run
original = Experiment.objects.first()
run = original.runs.values().get() | {{"id": None}}
copies = Experiment.objects.bulk_create(
    Experiment(owner=original.owner, name=f"Copy {{n}}", notes="Some notes. " * 20, config=original.config)
    for n in range({total} - Experiment.objects.count())
)
Run.objects.bulk_create(Run(**run | {{"experiment_id": copy.pk}}) for copy in copies)
"""
_FRAMES_PER_SECOND = """async () => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = await frame();
  let frames = 1;
  while ((await frame()) - start < 4000) frames++;
  return frames / 4;
}"""
_CHECK_THE_FORM = """async () => {
  const form = document.getElementById("experiment");
  await fetch(form.dataset.check, { method: "POST", body: new URLSearchParams(new FormData(form)) });
}"""


def figures() -> Iterator[Figure]:
    with scratch_installation() as installation, chromium() as browser:
        server = installation.serve()
        wait_until_idle(server)
        page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
        page.goto(server.sign_in_link)
        yield from _forms(page, server)
        yield from _runs(page, installation, server)
        page.close()
        for total in (100, 1_000, 10_000):
            installation.python(_COPY_LAST_EXPERIMENT.format(total=total))
            yield _timed(f"home page, {total:,} experiments", partial(server.get, "/"))
        search = "/?words=copy+99&state=finished&world=khepera"
        yield _timed("the same, searched and filtered", partial(server.get, search))


def _forms(page: Page, server: Server) -> Iterator[Figure]:
    for preset in ("quickstart", "nitschke-study"):
        yield _timed(f"the form for `{preset}`", partial(server.get, f"/new/?preset={preset}"))
        page.goto(f"/new/?preset={preset}")
        yield _timed("its check and estimate while typing", partial(page.evaluate, _CHECK_THE_FORM))


def _runs(page: Page, installation: Installation, server: Server) -> Iterator[Figure]:
    def finished(preset: str, *overrides: str) -> str:
        experiment = installation.submit(load_config(preset, overrides))
        wait_until_finished(server, experiment)
        return run_path(installation, experiment)

    for generations in (200, 20_480):
        path = finished("blumenthal-parker", *HEXAPOD, f"generations={generations}")
        yield _timed(f"a hexapod run's page, {generations:,} generations", partial(server.get, path))
    path = finished("quickstart", *EIGHT_ROBOTS)
    yield _timed("a Khepera run's page, 6 against 2", partial(server.get, path))
    page.goto(path, wait_until="networkidle")
    yield Figure(
        "its pursuit, with trails and no GPU", round(page.evaluate(_FRAMES_PER_SECOND)), "frames/s", 60
    )


def _timed(what: str, action: Callable[[], object]) -> Figure:
    seconds = []
    for _ in range(9):
        started = time.perf_counter()
        action()
        seconds.append(time.perf_counter() - started)
    return Figure(what, 1000 * statistics.median(seconds), "ms", 200, "lower")


if __name__ == "__main__":
    print_table(figures())
