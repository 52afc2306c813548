"""The explore page: how soon a replay opens, how smoothly it plays, and what an analysis costs other pages."""

import statistics
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import Page

import simulation
from benchmarks.app import scratch_installation, wait_until_idle
from benchmarks.figures import Figure, print_table
from tests.support.chromium import chromium
from tests.support.lab import run_path
from tests.support.processes import Installation, Server, wait_until_finished

REPEATS = 9
PLAY_SECONDS = 5
PARTS = {
    "measures/": "roles and strategies",
    "heat-maps.svg": "heat maps",
    "ablation/": "ablation",
    "probes/": "probes",
}

# Runs before the page's own scripts. `opened` is the time of the first frame after a replay has arrived.
_WATCH_OPENING = """
window.opened = null;
new MutationObserver((changes) => {
  if (changes.some(({ target }) => target.id === "replay" && target.ariaBusy === "false")) {
    requestAnimationFrame(() => (window.opened = performance.now()));
  }
}).observe(document, { subtree: true, attributeFilter: ["aria-busy"] });
"""
_CHOOSE_GENERATION = """(generation) => {
  const field = document.getElementById("generation");
  [window.opened, field.value] = [null, generation];
  const started = performance.now();
  field.dispatchEvent(new Event("change", { bubbles: true }));
  return started;
}"""
_COUNT_FRAMES = """async (seconds) => {
  const frame = () => new Promise(requestAnimationFrame);
  const start = await frame();
  let [frames, now] = [0, start];
  for (; now - start < 1000 * seconds; frames++) now = await frame();
  return (1000 * frames) / (now - start);
}"""


def figures() -> Iterator[Figure]:
    with scratch_installation() as installation:
        server = installation.serve()
        small, eight, largest = (_evolved(installation, server, *team) for team in [(3, 1), (6, 2), (12, 4)])
        wait_until_idle(server)
        with chromium() as browser:
            page = browser.new_page(base_url=server.url, viewport={"width": 1440, "height": 900})
            page.add_init_script(_WATCH_OPENING)
            page.goto(server.sign_in_link)
            yield from _replay_figures(page, eight)
        for part, title in PARTS.items():
            seconds = _seconds_to_answer(server, f"{small}explore/{part}")
            yield Figure(f"Explore, 3 against 1: {title}, not cached", 1000 * seconds, "ms")
        yield from _bystander_figures(server, small, largest)


def _evolved(installation: Installation, server: Server, predators: int, prey: int) -> str:
    world = {"predators": predators, "prey": prey}
    config = simulation.configure("quickstart", generations=REPEATS, episodes=2, world=world)
    experiment_id = installation.submit(config)
    wait_until_finished(server, experiment_id)
    return str(run_path(installation, experiment_id))


def _replay_figures(page: Page, path: str) -> Iterator[Figure]:
    def opened() -> float:
        return float(page.wait_for_function("() => window.opened", polling=100).json_value())

    visits, changes = [], []
    for _ in range(REPEATS):
        page.goto(path)
        page.get_by_role("link", name="Explore", exact=True).click()
        page.wait_for_url("**/explore/")
        visits.append(opened())
    for generation in range(REPEATS):
        page.wait_for_load_state("networkidle")
        page.wait_for_timeout(1500)  # the last team's measures
        started = page.evaluate(_CHOOSE_GENERATION, generation)
        changes.append(opened() - started)
    what = "Replay, 6 against 2"
    yield Figure(
        f"{what}: from the click on Explore to its first frame", statistics.median(visits), "ms", 200, "lower"
    )
    yield Figure(f"{what}: another generation, not cached", statistics.median(changes), "ms", 200, "lower")

    page.get_by_role("button", name="Predator 1").click()
    page.get_by_role("button", name="Trails").click()
    page.get_by_label("Time in the episode").fill("700")
    page.wait_for_timeout(1500)
    page.get_by_role("button", name="Play the replay").click()
    rate = page.evaluate(_COUNT_FRAMES, PLAY_SECONDS)
    yield Figure(f"{what}: with whole trails and a robot's inside, no GPU", round(rate), "frames/s", 60)


def _bystander_figures(server: Server, bystander: str, analysed: str) -> Iterator[Figure]:
    seconds = []
    with ThreadPoolExecutor(len(PARTS)) as pool:
        analyses = [pool.submit(_seconds_to_answer, server, f"{analysed}explore/{part}") for part in PARTS]
        while not all(analysis.done() for analysis in analyses):
            seconds.append(_seconds_to_answer(server, bystander))
            time.sleep(0.05)
    what = "Explore, 12 against 4"
    yield Figure(f"{what}: every analysis at once", max(analysis.result() for analysis in analyses), "s")
    yield Figure(
        f"{what}: the slowest answer of another run's page meanwhile", 1000 * max(seconds), "ms", 200, "lower"
    )


def _seconds_to_answer(server: Server, path: str) -> float:
    started = time.perf_counter()
    while server.get(path).startswith("This is still being worked out"):
        pass
    return time.perf_counter() - started


if __name__ == "__main__":
    print_table(figures())
