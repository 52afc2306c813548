"""The form's controller, objective, curriculum and arena."""

import re

import pytest
from playwright.sync_api import expect

from simulation.worlds.hexapod.settings import assumed_gaits
from tests.browser.test_new_page import contents, field


def unfold(page, title):
    page.locator("summary", has_text=title).filter(visible=True).click()


def button(page, name):
    return page.get_by_role("button", name=name)


def test_a_task_is_folded_until_asked_for_reads_as_words_and_survives_a_reload(page):
    page.goto("/new/")
    expect(page.locator("summary", has_text="Controller")).to_contain_text("33 genes")
    expect(page.locator("form details[open]")).to_have_count(0)
    for title in ("Controller", "Objective", "Curriculum"):
        unfold(page, title)
    field(page, "Hidden units").fill("2")
    field(page, "Weight of closeness").fill("0,3")
    field(page, "Weight of energy").fill("-1")
    expect(page.locator(".formula")).to_have_text("fitness = score + 0.3 × closeness − energy")
    expect(page.locator("summary", has_text="Controller")).to_contain_text("71 genes")

    expect(field(page, "Stages")).to_be_hidden()
    button(page, "Add to the curriculum").click()
    page.keyboard.type("9")
    expect(page.locator("#problem")).to_contain_text("Prey speed at first must be a number from 0 to 5")
    field(page, "Prey speed at first").fill("0.6")
    field(page, "Stages").fill("2")
    page.get_by_role("combobox", name="Next stage").select_option("Earned")
    page.get_by_role("combobox", name="Earned by").select_option("Held in the open")
    story = page.locator("[data-says=curriculum]")
    expect(story).to_contain_text(
        re.compile("In 2 steps, it moves prey speed from 0.6 to 1.2 ×.*held in the open")
    )

    before = contents(page)
    page.reload()
    expect(field(page, "Prey speed at first")).to_be_visible()
    expect(field(page, "Hidden units")).to_be_visible()
    assert contents(page) == before

    button(page, "Remove from the curriculum").click()
    expect(story).to_be_hidden()
    expect(page.locator("#problem")).to_be_hidden()
    page.get_by_role("radio", name="Hexapod").check()
    expect(page.locator("summary", has_text="Controller")).to_be_hidden()
    expect(page.locator(".formula")).to_have_text("fitness = score")


def drag(page, grip, right_mm, up_mm):
    """The first disc, of radius 50, gives the scale."""
    pixels_per_mm = button(page, "Disc 1:").bounding_box()["width"] / 100
    grip.hover()
    box = grip.bounding_box()
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    page.mouse.down()
    page.mouse.move(x + right_mm * pixels_per_mm, y - up_mm * pixels_per_mm, steps=3)
    page.mouse.up()


def test_obstacles_are_dragged_nudged_and_typed_and_both_stay_in_step(page):
    page.goto("/new/")
    button(page, "Edit the arena").click()
    discs, walls = field(page, "Discs (mm)"), field(page, "Inner walls (mm)")
    discs.fill("radius;y;x\n50;400;300")
    drag(page, button(page, "Disc 1: x 300, y 400, radius 50"), 200, 100)
    expect(discs).to_have_value("x, y, radius\n500, 500, 50")

    walls.fill("100 100 100 300")
    button(page, "Wall 1:").click()
    drag(page, button(page, "Wall 1, second end"), -400, 100)
    expect(walls).to_have_value("x1, y1, x2, y2\n100, 100, 0, 400")

    button(page, "Add a disc").click()
    for key in ("ArrowUp", "Shift+ArrowLeft", "Tab", "ArrowRight"):
        page.keyboard.press(key)
    expect(discs).to_have_value("x, y, radius\n500, 500, 50\n250, 510, 60")
    button(page, "Disc 1:").press("Delete")
    expect(button(page, "Disc 1: x 250")).to_be_focused()
    page.reload()
    expect(button(page, "Disc 1: x 250, y 510, radius 60")).to_be_visible()

    discs.fill("250, 510, wide")
    expect(page.locator("#problem")).to_contain_text("Discs needs a number for radius in line 1")
    expect(button(page, "Add a disc")).to_be_disabled()
    discs.fill("1250, 510, 60")
    expect(page.locator("#problem")).to_contain_text("Row 1 of “Discs” must lie within 0 to 1000 mm")
    button(page, "Disc 1:").press("ArrowLeft")
    expect(discs).to_have_value("x, y, radius\n1000, 510, 60")
    button(page, "Remove the selected obstacle").click()
    expect(discs).to_have_value("")


def test_a_finger_drags_an_obstacle_and_not_the_page(open_page, server):
    page = open_page(base_url=server.url, has_touch=True, viewport={"width": 390, "height": 800})
    page.goto(server.sign_in_link)
    page.goto("/new/")
    unfold(page, "Arena and obstacles")
    button(page, "Add a disc").tap()
    disc = button(page, "Disc 1: x 300, y 500")
    disc.scroll_into_view_if_needed()
    box, scrolled = disc.bounding_box(), page.evaluate("scrollY")
    x, y = box["x"] + box["width"] / 2, box["y"] + box["height"] / 2
    touches = page.context.new_cdp_session(page)
    for kind, diameters in (("touchStart", 0), ("touchMove", 1), ("touchMove", 2), ("touchEnd", None)):
        points = [] if diameters is None else [{"x": x, "y": y - diameters * box["height"]}]
        touches.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    expect(field(page, "Discs (mm)")).to_have_value("x, y, radius\n300, 700, 50")
    assert page.evaluate("scrollY") == pytest.approx(scrolled)


def test_each_hexapod_gets_a_gait_table_to_edit_but_not_the_khepera_preys_speed(page, installation):
    page.goto("/new/")
    unfold(page, "More world settings")
    field(page, "Prey speed (×)").fill("2")
    field(page, "Predators").fill("2")
    page.get_by_role("radio", name="Hexapod").check()
    field(page, "Generations").fill("1")
    field(page, "Population").fill("8")
    unfold(page, "More world settings")
    button(page, "Give each predator a copy").click()
    expect(field(page, "Gait table of predator 3")).to_be_hidden()
    gaits = [list(gait) for gait in assumed_gaits(sharpest_turn=12)]
    field(page, "Gait table of predator 2").fill("1\tfar")
    expect(page.locator("#problem")).to_contain_text("Table 2 of “Unequal gait tables” needs a number")
    field(page, "Gait table of predator 2").fill("Stride\tAngle" + "".join(f"\n{s}\t{t}" for t, s in gaits))
    page.reload()
    unfold(page, "More world settings")
    expect(page.get_by_role("region", name="How it was read: Gait table of predator 2")).to_be_visible()
    button(page, "Start").last.click()
    page.wait_for_url(re.compile("/experiments/"))
    world = installation.status(re.search(r"experiments/([^/]+)", page.url)[1])["runs"][0]["config"]["world"]
    assert (world["predator_gaits"], world["prey_speed"]) == ([world["gaits"], gaits], 1)
