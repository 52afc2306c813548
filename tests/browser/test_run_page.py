import re

import pytest
from playwright.sync_api import expect

from tests.support.factories import tiny_config
from tests.support.processes import Installation

# Slow enough to be still under way whatever a test does, with generations that come quickly.
ENDLESS = tiny_config(name="Endless", generations=200_000)
SHORTEN = """
from experiments.models import Run
run = Run.objects.get(experiment={experiment})
run.generations = run.config["generations"] = run.generation + 1000
run.save(update_fields=["generations", "config"])
"""


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def figure(page, name):
    return page.locator(f"[data-figure={name}]")


def picture(page):
    return page.locator("#player canvas").evaluate("canvas => canvas.toDataURL()")


def wait_for_more_generations(page):
    expect(figure(page, "generation")).not_to_have_text(figure(page, "generation").inner_text())


@pytest.fixture
def fresh(tmp_path):
    with Installation(tmp_path) as installation:
        yield installation


def test_a_newcomer_sees_a_moving_pursuit_after_one_click_and_it_outlives_the_server(
    fresh, open_page, console
):
    server = fresh.serve()
    page = open_page()
    page.goto(server.sign_in_link)
    page.get_by_role("button", name="Start Quickstart").click()
    clock = page.locator("[data-player=clock]")
    expect(clock).to_have_text(re.compile(r"cycle [1-9]"))
    before = picture(page)
    expect(clock).not_to_have_text(clock.inner_text())
    assert picture(page) != before

    signed_out = open_page(storage_state=page.context.storage_state(), reduced_motion="reduce")
    with signed_out.expect_websocket() as socket:
        signed_out.goto(page.url)
    socket.value.wait_for_event("framereceived")
    server.kill()
    signed_out.context.clear_cookies()
    expect(page.get_by_text("Reconnecting")).to_be_visible()
    button(page, "Pause").click()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    fresh.serve("--threads", 0, "--port", server.port)
    expect(page.get_by_text("Reconnecting")).to_be_hidden()
    expect(page.locator("#waiting")).to_contain_text("Waiting for a worker")
    expect(page.locator("#state")).to_have_text("queued")
    button(page, "Pause").click()
    expect(page.locator("#state")).to_have_text("paused")
    expect(page.get_by_text("The server cannot be reached")).to_be_hidden()
    expect(signed_out.get_by_text("no longer available")).to_be_visible()
    assert all(re.search("net::ERR_|WebSocket connection", complaint) for complaint in console), console
    console.clear()


def test_a_run_is_paused_resumed_cancelled_retried_and_deleted_by_keyboard(page, installation):
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"/experiments/{installation.submit(ENDLESS)}/")
    state = page.locator("#state")
    expect(state).to_have_text("running")
    button(page, "Pause").press("Enter")
    expect(state).to_have_text("paused")
    expect(button(page, "Resume")).to_be_focused()
    page.keyboard.press("Enter")
    expect(state).to_have_text("running")
    wait_for_more_generations(page)
    page.route("**/control/", lambda route: route.fetch(), times=1)  # Cancel is done, but its answer is late.
    button(page, "Cancel").press("Enter")
    expect(state).to_have_text("cancelled")
    button(page, "Retry").press("Enter")
    expect(state).to_have_text("running")

    onlooker = page.context.new_page()
    onlooker.goto(page.url)
    button(page, "Delete").press("Enter")
    button(page, "Delete for good").press("Enter")
    expect(page.get_by_text("Deleted “Endless”")).to_be_visible()
    expect(onlooker.get_by_text("no longer available")).to_be_visible()


def test_the_page_becomes_the_result_and_the_run_can_be_extended_noted_and_cloned(
    page, installation, console
):
    config = tiny_config(
        {"world.kind": "hexapod", "method.kind": "pal", "method.sample_size": 2, "method.period": 2}
    )
    experiment = installation.submit(config)
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"/experiments/{experiment}/")
    digest = page.locator("#result .mono")
    expect(digest).to_be_visible()
    first = digest.inner_text()

    button(page, "Extend").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Further generations").fill("9999999")
    button(dialog, "Extend").click()
    expect(dialog.get_by_role("alert")).to_contain_text("generations must be")
    assert "400" in console.pop()
    dialog.get_by_label("Further generations").fill("2")
    button(dialog, "Extend").click()
    expect(digest).not_to_have_text(first)
    (run,) = installation.status(experiment)["runs"]
    expect(digest).to_have_text(run["digest"])
    expect(figure(page, "generation")).to_have_text("5")
    assert float(figure(page, "score").inner_text()) == pytest.approx(run["score"], abs=0.051)

    page.get_by_role("textbox", name="Notes").fill("Worth a longer run")
    button(page, "Save notes").click()
    expect(page.get_by_text("Saved.")).to_be_visible()

    chart = page.locator(".chart")
    expect(page.locator(".legend")).to_contain_text("Punctuated generation")
    page.get_by_role("radio", name="Episodes").check()
    expect(chart).to_contain_text("Episodes spent")
    chart.press("End")
    expect(chart.locator(".tip")).to_contain_text("Generation 4, punctuated")
    chart.press("ArrowLeft")
    chart.press("Enter")
    expect(page).to_have_url(re.compile(r"explore/\?generation=3"))

    page.get_by_role("link", name="Overview").click()
    expect(page.get_by_role("textbox", name="Notes")).to_have_value("Worth a longer run")
    page.get_by_role("link", name="Clone").click()
    expect(page.locator("#generations")).to_have_value("5")


def test_the_final_team_takes_the_arena_as_soon_as_there_is_one(page, installation):
    experiment = installation.submit(ENDLESS)
    page.emulate_media(reduced_motion="reduce")  # so that no episode ends by itself
    page.goto(f"/experiments/{experiment}/")
    title = page.locator("#player-title")
    expect(title).to_have_text(re.compile("Champion after|Before evolution"))
    button(page, "Pause").click()
    expect(page.locator("#state")).to_have_text("paused")
    installation.python(SHORTEN.format(experiment=experiment))
    button(page, "Resume").click()
    expect(title).to_have_text("Final team, typical episode")


def test_a_run_that_fails_says_why_and_offers_a_retry(page, installation):
    experiment = installation.submit(tiny_config())
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"/experiments/{experiment}/")
    expect(page.locator("#state")).to_have_text("finished")
    installation.python(
        "from experiments.models import Checkpoint\n"
        f"Checkpoint.objects.filter(run__experiment={experiment}).update(data=b'damaged')"
    )
    button(page, "Extend").click()
    page.keyboard.press("Enter")
    expect(page.locator("#failure")).to_contain_text("CheckpointError")
    expect(button(page, "Retry")).to_be_visible()
    expect(page.get_by_role("heading", name="Result")).to_be_hidden()


def test_a_run_of_another_engine_continues_on_this_one_when_asked(page, installation):
    experiment = installation.submit(tiny_config())
    page.emulate_media(reduced_motion="reduce")
    page.goto(f"/experiments/{experiment}/")
    expect(page.locator("#state")).to_have_text("finished")
    installation.python(
        "from experiments.models import Run\n"
        f"Run.objects.filter(experiment={experiment}).update(engine_version=0)"
    )
    button(page, "Extend").click()
    page.keyboard.press("Enter")
    expect(page.locator("#waiting")).to_contain_text("engine version 0")
    button(page, "Continue on this engine").click()
    expect(page.locator("#state")).to_have_text("finished")
    expect(figure(page, "generation")).to_have_text("6")
    expect(button(page, "Continue on this engine")).to_be_hidden()
    expect(page.locator("#result")).to_contain_text("verif")


def test_a_long_hold_is_skipped_and_a_turn_takes_the_shorter_way(page):
    plan, heading = page.evaluate(
        """async () => {
            const beside = document.querySelector("script[src]").src;
            const { schedule } = await import(new URL("schedule.js", beside));
            const { poseAt } = await import(new URL("episode.js", beside));
            const free = Array(1001).fill(0);
            const held = free.map((_, frame) => (frame >= 100 && frame < 150) || frame >= 360);
            const episode = { kind: "khepera", predators: 1, frames: 1001, x: [free, free], y: [free, free] };
            return [
                schedule({ ...episode, channels: { caught: [free, held] } }),
                poseAt({ ...episode, scene: {}, heading: [[3, -3]] }, 0, 0.5).heading,
            ];
        }"""
    )
    assert plan == {"skips": [{"from": 400, "to": 1000}], "rate": 400 / 8}
    assert heading == pytest.approx(3.14159, abs=1e-5)
