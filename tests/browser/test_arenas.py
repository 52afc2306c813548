"""Arenas, signals and networks, as they are drawn."""

import pytest
from playwright.sync_api import expect

from simulation.teams.team import Team
from tests.support.configs import tiny_config, undisturbed
from tests.support.lab import run_path
from tests.support.processes import wait_until_finished
from tests.support.scripted import scripted
from tests.support.teams import RICH_TASK

RICH = tiny_config(RICH_TASK)
# Whether anything but the floor is drawn at each place of a scene.
INKED = """async ([episode, time, places]) => {
  const { Arena } = await import(new URL("arena.js", document.querySelector("script[src*='js/site']").src));
  const canvas = document.body.appendChild(document.createElement("canvas"));
  canvas.style = "width: 500px; height: 500px";
  canvas.getContext("2d", { willReadFrequently: true });
  let spots;
  new Arena(canvas).draw(episode, time, { overlay: (pen) => (spots = places.map(([x, y]) => pen.toScreen({ x, y }))) });
  const darkest = ({ left, top }) => Math.min(...canvas.getContext("2d").getImageData(left - 1, top - 1, 3, 3).data);
  return spots.map((spot) => darkest(spot) < 228);
}"""


@pytest.fixture(scope="module")
def rich(installation, server):
    experiment_id = installation.submit(RICH)
    wait_until_finished(server, experiment_id)
    return run_path(installation, experiment_id)


def test_a_robot_and_its_trail_wrap_round_an_edge_without_a_streak(page):
    path = [x + 250j for x in (900, 940, 980, 20, 60)]
    scene = {"shape": "wrapped", "walls": False, "discs": [[990, 750, 60]]}
    episode = scripted([path], frames=5, **scene).to_json()
    edges, middle, disc = [(985, 250), (15, 240)], [(350, 250), (520, 250)], [(25, 750)]
    assert page.evaluate(INKED, [episode, 2.5, edges + middle + disc]) == [True, True, False, False, True]
    assert page.evaluate(INKED, [episode, 4, [(990, 250), (10, 250), *middle]]) == [True, True, False, False]


def test_a_round_arena_has_its_wall_and_obstacles(page):
    scene = {"shape": "round", "discs": [[250, 450, 40]], "segments": [[650, 200, 650, 500]]}
    episode = scripted([500 + 800j], frames=1, **scene).to_json()
    inked, bare = [(146.4, 853.6), (250, 450), (650, 350)], [(0, 950), (650, 550)]
    assert page.evaluate(INKED, [episode, 0, inked + bare]) == [True] * 3 + [False] * 2


def test_the_network_runs_with_the_replay_and_a_lesion_is_watched_beside_it(page, rich):
    channels = Team(RICH, undisturbed(RICH)[1].team).record(4, detail=True).channels
    page.goto(f"{rich}explore/?episode=4&robot=2&time=30")
    network = page.get_by_role(
        "img", name="8 infrared, 8 light, 4 team-mates, 2 heard, 3 hidden, 2 wheels, 2 signals"
    )
    levels = (
        "all => all.map((one) => one.style.getPropertyValue('--level') * (one.matches('.negative') ? -1 : 1))"
    )
    for frame in (30, 31):
        expect(network).to_be_visible()
        expect(page.locator(".clock")).to_have_text(f"cycle {frame} / 60")
        for name in ("light", "mates", "heard", "hidden", "wheels", "signals"):
            shown = network.locator(f".{name} circle").evaluate_all(levels)
            assert shown == pytest.approx(channels[name][frame, 1].tolist(), abs=0.006)
        page.keyboard.press("ArrowRight")

    network.locator(".hidden circle").first.hover()
    # 22 senses and 3 remembered values in; 2 other hidden units, 2 wheels and 2 signals out.
    expect(network.locator("path[d^=M]")).to_have_count(31)
    expect(page.locator("[data-part=key]")).to_contain_text("Arcs round a predator are its signals")

    page.locator("#ablation").scroll_into_view_if_needed()
    page.get_by_role("row", name="Memory wiped").get_by_role("button").first.click()
    expect(page.locator("figcaption strong").last).to_have_text("Final team, memory wiped")
