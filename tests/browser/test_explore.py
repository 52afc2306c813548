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
    expect(page.locator("#probes").get_by_role("alert")).to_contain_text("from 0.176 to 3.31")
    assert "400" in console.pop()
    page.get_by_label("To these values").fill("0.5")
    page.get_by_role("button", name="Test").click()
    page.get_by_role("button", name="Watch Prey speed: 0.5").click()
    expect(page.locator("#starts")).to_have_text("Both play from the same start.")

    page.reload()
    expect(page.locator("figcaption strong").last).to_contain_text("generation 1, prey speed: 0.5")
    still = Image.open(downloaded(page, page.get_by_role("button", name="Still").click))
    assert len(still.getcolors(2**24)) > 100
    side = still.width // 2
    left, right = (still.crop((x, 0, x + side, still.height - side)) for x in (0, side))
    assert left.tobytes() != right.tobytes() and len(left.getcolors(2**24)) > 10  # each has its caption

    page.keyboard.press("Home")
    page.get_by_label("Speed", exact=True).select_option("16")
    clip = downloaded(page, page.get_by_role("button", name="Clip").click).read_bytes()
    assert len(clip) > 5000 and (clip[4:8] == b"ftyp" or clip[:4] == b"\x1a\x45\xdf\xa3")


def test_the_address_reopens_the_moment_the_robot_the_trails_and_the_probe(page, khepera):
    open_replay(page, f"{khepera}explore/?beside=generation%3D0")
    for key in ("Home", "Shift+ArrowRight", "Shift+ArrowRight", "t"):
        page.keyboard.press(key)
    page.get_by_role("button", name="Predator 2").click()
    seen = picture(page)
    page.get_by_label("Change", exact=True).select_option("noise_mm")
    page.get_by_label("To these values").fill("3, 7")
    page.get_by_role("button", name="Test").click()
    expect(page).to_have_url(re.compile("time=20&robot=2&trails=whole&setting=noise_mm"))

    address = page.url
    open_replay(page, address)
    expect(page.locator(".clock")).to_have_text("cycle 20 / 150")
    expect(page.locator("#inspector h2")).to_have_text("Predator 2")
    expect(page.get_by_role("button", name="Trails")).to_have_attribute("aria-pressed", "true")
    assert picture(page) == seen
    expect(page.get_by_label("To these values")).to_have_value("3, 7")
    page.locator("#probes").scroll_into_view_if_needed()
    expect(page.get_by_role("button", name="Watch Sensor noise: 7 mm")).to_be_visible()
    assert page.url == address

    open_replay(page, f"{khepera}explore/?beside=generation%3D0&robot=4&side=right&time=9999")
    expect(page.locator("#inspector h2")).to_have_text("Prey, on the right")
    expect(page).to_have_url(re.compile("time=150&robot=4&side=right$"))
    open_replay(page, f"{khepera}explore/?robot=1.5&time=soon")
    expect(page).to_have_url(re.compile(r"\?episode=typical(&time=150)?$"))


def test_side_by_side_ends_when_its_number_is_cleared_or_nothing_is_chosen(page, khepera):
    open_replay(page, f"{khepera}explore/")
    beside, other = page.get_by_label("Side by side with"), page.get_by_label("The other generation")
    second = page.locator(".stages figure").last
    beside.select_option("generation")
    expect(second).to_contain_text("Champion of generation 0")
    other.fill("")
    other.press("Enter")
    expect(second).to_be_hidden()
    expect(beside).to_have_value("")

    beside.select_option("generation")
    expect(second).to_be_visible()
    other.fill("-1")
    beside.select_option("")
    expect(second).to_be_hidden()


@pytest.mark.parametrize("dropped", ["", ", on average over 2 prey"], ids=["as recorded", "stored without"])
def test_an_episode_of_two_prey_says_once_that_its_figures_are_means(page, khepera, dropped):
    page.route("**/replay/*", lambda route: route.fulfill(body=route.fetch().text().replace(dropped, "")))
    held = final_team(KHEPERA).under(prey=2).episode_number("best")
    open_replay(page, f"{khepera}explore/?episode={held}&beside=setting%3Dprey%26value%3D2")
    one, two = page.locator("figcaption small").all_inner_texts()
    assert "average" not in one
    assert "of 150 cycles, on average over 2 prey · score" in two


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


def test_arrows_steer_from_the_generations_field_and_each_game_names_its_opponent(page, khepera):
    page.goto(f"{khepera}play/")
    generation, announcement = page.get_by_role("spinbutton"), page.locator(".announcement")
    page.get_by_text("6×").click()
    for typed, games in [("1", 1), ("", 2)]:
        page.keyboard.press("r")
        expect(announcement).to_contain_text("Steer to start")
        generation.fill(typed)
        page.keyboard.down("ArrowUp")
        expect(page.get_by_role("rowheader")).to_have_count(games)
        page.keyboard.up("ArrowUp")
        expect(generation).to_have_value(typed)
    expect(page.get_by_role("rowheader")).to_have_text(
        [re.compile(f"{team}.*Start 0, at 6×") for team in ("Final team", "Champion of generation 1")]
    )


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
