"""Replaying, measuring and playing, as a user does them."""

import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from simulation.teams.team import Team
from tests.support.configs import tiny_config, undisturbed
from tests.support.lab import run_path
from tests.support.processes import wait_until_finished

KHEPERA = tiny_config({"world.arena_mm": 350, "world.cycles": 150, "world.learning": True})
HEXAPOD = tiny_config({"world.kind": "hexapod"})


def finished(installation, server, config):
    experiment_id = installation.submit(config)
    wait_until_finished(server, experiment_id)
    return run_path(installation, experiment_id)


@pytest.fixture(scope="module")
def khepera(installation, server):
    return finished(installation, server, KHEPERA)


@pytest.fixture(scope="module")
def hexapod(installation, server):
    return finished(installation, server, HEXAPOD)


def final_team(config):
    return Team(config, undisturbed(config)[1].team)


def open_replay(page, address):
    page.goto(address)
    expect(page.locator("#replay")).to_have_attribute("aria-busy", "false")


def picture(page):
    return page.locator("canvas").first.evaluate("canvas => canvas.toDataURL()")


def downloaded(page, action):
    with page.expect_download() as download:
        action()
    return download.value.path()


def test_a_replay_is_scrubbed_stepped_and_inspected(page, khepera):
    episode = final_team(KHEPERA).record("best", detail=True)
    open_replay(page, f"{khepera}explore/?episode=best")
    clock, scrubber = page.locator(".clock"), page.get_by_label("Time in the episode")
    page.keyboard.press("Home")
    at_the_start = picture(page)

    box = scrubber.bounding_box()
    page.mouse.move(box["x"] + 5, box["y"] + 5)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] / 2, box["y"] + 5)
    page.mouse.up()
    expect(clock).to_have_text("cycle 75 / 150")
    assert picture(page) != at_the_start
    for key, cycle in [("ArrowRight", 76), ("Shift+ArrowLeft", 66), ("End", 150), ("Home", 0)]:
        page.keyboard.press(key)
        expect(clock).to_have_text(f"cycle {cycle} / 150")
    assert picture(page) == at_the_start

    held = episode.channels["caught"][:, -1].argmax()
    page.keyboard.press("]")
    expect(clock).to_have_text(f"cycle {held} / 150")
    expect(page.locator(".stages .badge").first).to_contain_text("held: ")

    canvas = page.locator("canvas").first
    side = canvas.bounding_box()["width"]
    x, y = episode.poses[held, 1, :2] / 350
    canvas.click(position={"x": float(x * side), "y": float((1 - y) * side)})
    expect(page.locator("#inspector h2")).to_have_text("Predator 2")
    readings = [f"{reading:.2f}" for reading in episode.channels["infrared"][held, 1]]
    expect(page.locator("#inspector td.infrared")).to_have_text(readings)

    page.keyboard.press("f")
    page.keyboard.press("Shift+ArrowLeft")
    page.keyboard.press("f")
    page.get_by_role("button", name="Predator 2").click()
    expect(page.locator("#inspector h2")).to_have_text("Inside a robot")
    canvas.click()  # the camera was left on the robot that it followed
    expect(page.locator("#inspector h2")).to_have_text("Predator 2")

    page.keyboard.press(">")
    expect(page.get_by_label("Speed", exact=True)).to_have_value("8")
    page.keyboard.press("Space")
    expect(clock).to_have_text("cycle 150 / 150")


def test_a_probe_is_watched_beside_the_team_and_saved(page, khepera, console):
    open_replay(page, f"{khepera}explore/?generation=2")
    page.get_by_label("Generation, from the first").press("ArrowLeft")
    expect(page.locator("figcaption strong").first).to_have_text("Champion of generation 1")

    page.locator("#measures").scroll_into_view_if_needed()
    page.wait_for_function("() => document.querySelector('.heat-maps')?.naturalWidth > 0")
    page.get_by_label("Change", exact=True).select_option("prey_speed")
    page.get_by_label("To these values").fill("9")
    page.get_by_role("button", name="Test").click()
    expect(page.locator("#probes").get_by_role("alert")).to_contain_text("from 0 to 5")
    assert "400" in console.pop()
    page.get_by_label("To these values").fill("0.5")
    page.get_by_role("button", name="Test").click()
    page.get_by_role("button", name="Watch Prey speed: 0.5").click()
    expect(page.locator("#starts")).to_have_text("Both play from the same start.")

    page.reload()
    expect(page.locator("figcaption strong").last).to_contain_text("generation 1, prey speed: 0.5")
    still = Image.open(downloaded(page, page.get_by_role("button", name="Still").click))
    assert still.width == 2 * still.height and len(still.getcolors(2**24)) > 100

    page.keyboard.press("Home")
    page.get_by_label("Speed", exact=True).select_option("16")
    clip = downloaded(page, page.get_by_role("button", name="Clip").click).read_bytes()
    assert len(clip) > 5000 and (clip[4:8] == b"ftyp" or clip[:4] == b"\x1a\x45\xdf\xa3")


def test_a_hexapod_shows_its_place_in_its_cycles(page, hexapod):
    team = final_team(HEXAPOD)
    gait, repeats = divmod(int(team.genomes[0, team.record().channels["gene"][11, 0]]), 32)
    open_replay(page, f"{hexapod}explore/")
    page.keyboard.press("Home")
    page.keyboard.press("Shift+ArrowRight")
    page.get_by_role("button", name="Predator 1").click()
    expect(page.locator("#inspector [aria-current]")).to_have_text([str(gait), str(repeats)])
    expect(page.locator("#inspector dd").last).to_contain_text(f"{gait}: ")


def test_the_prey_is_steered_by_keys_until_it_is_held(page, khepera):
    page.goto(f"{khepera}play/")
    announcement = page.locator(".announcement")
    expect(announcement).to_contain_text("Steer to start")
    page.keyboard.down("ArrowUp")
    expect(announcement).to_contain_text(re.compile(r"Held after \d+ cycles"))
    steps = page.locator(".free strong").inner_text()
    expect(page.get_by_role("cell").first).to_have_text(f"Held after {steps} cycles")

    page.keyboard.up("ArrowUp")
    page.keyboard.press("n")
    expect(announcement).to_contain_text("Steer to start")
    expect(page.locator(".free strong")).to_have_text("0")


def test_the_prey_follows_a_finger(open_page, server, hexapod):
    page = open_page(base_url=server.url, has_touch=True, viewport={"width": 390, "height": 800})
    frames = []
    page.on("websocket", lambda socket: socket.on("framereceived", frames.append))
    page.goto(server.sign_in_link)
    page.goto(f"{hexapod}play/")
    page.get_by_label("6×").check()
    expect(page.locator(".announcement")).to_contain_text("Steer to start")

    box = page.locator("canvas").bounding_box()
    finger = {"x": box["x"] + 2, "y": box["y"] + box["height"] / 2}
    screen = page.context.new_cdp_session(page)
    screen.send("Input.dispatchTouchEvent", {"type": "touchStart", "touchPoints": [finger]})
    expect(page.locator(".announcement")).to_contain_text("Escaped after")
    last = json.loads(frames[-2])["data"]
    assert last["x"][-1][0] < 0 and 200 < last["y"][-1][0] < 300
