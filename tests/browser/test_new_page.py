import re

from playwright.sync_api import expect

from simulation.worlds.hexapod.settings import assumed_gaits
from tests.support.factories import tiny_config


def field(page, name):
    return page.get_by_role("textbox", name=name, exact=True)


def test_switching_kinds_follows_the_papers_defaults_and_loses_nothing(page):
    page.goto("/new/")
    field(page, "Prey").fill("2")
    page.get_by_role("radio", name="Hexapod").check()
    expect(field(page, "Population")).to_have_value("64")
    field(page, "Population").fill("100")
    page.get_by_role("radio", name="Team genome").check()
    expect(field(page, "Population")).to_have_value("100")

    page.get_by_role("link", name="Workers").click()
    page.go_back()
    expect(field(page, "Population")).to_have_value("100")
    expect(field(page, "Prey")).to_be_hidden()
    page.get_by_role("radio", name="CMA-ES").check()
    expect(page.locator("#problem")).to_contain_text("cma_es")
    page.get_by_role("radio", name="Khepera").check()
    expect(page.locator("#problem")).to_be_hidden()
    expect(field(page, "Prey")).to_have_value("2")


def test_a_study_with_a_pasted_gait_table_survives_an_error_and_starts(page, installation, console):
    gaits = [list(gait) for gait in assumed_gaits(sharpest_turn=12)]
    pasted = "\n".join(f"{turn}\t{stride}".replace(".", ",") for turn, stride in gaits)
    page.goto("/new/?preset=blumenthal-parker")
    expect(page.locator("#forecast-episodes")).to_have_text("47.1M")
    field(page, "Generations").fill("2")
    field(page, "Sample size").fill("2")
    page.get_by_role("button", name="Add an axis").click()
    page.get_by_role("combobox", name="Setting").select_option("world.starts")
    for name in ("four", "pair"):
        page.get_by_role("button", name="Add a condition").click()
        page.keyboard.type(name)
    page.get_by_role("button", name="Change a setting").last.click()
    page.get_by_role("combobox", name="Setting").last.select_option("world.predators")
    field(page, "Value or values").last.fill("2")
    expect(page.locator("#forecast-runs")).to_have_text("4")

    page.get_by_text("More world settings").filter(visible=True).click()
    field(page, "Gait table").fill(pasted + "\n1\tfar")
    with page.expect_navigation():
        page.get_by_role("button", name="Start").click()
    expect(field(page, "Gait table")).to_be_focused()
    expect(field(page, "Gait table")).to_have_accessible_description(re.compile("line 32, not 'far'"))
    assert "400" in console.pop()
    expect(page.locator("#preview")).to_be_hidden()

    field(page, "Gait table").fill(pasted)
    expect(page.locator("#preview")).to_be_visible()
    page.get_by_role("button", name="Start").click()
    page.wait_for_url(re.compile("/experiments/"))
    runs = installation.status(page.url.split("/")[-2])["runs"]
    worlds = [run["config"]["world"] for run in runs]
    assert [(world["predators"], world["starts"]) for world in worlds] == [
        (4, "kept"),
        (4, "fresh"),
        (2, "kept"),
        (2, "fresh"),
    ]
    assert worlds[0]["gaits"] == gaits


def test_rows_far_down_a_long_form_keep_their_setting_and_can_be_changed(page, installation):
    conditions = {f"seed {seed}": {"seed": seed} for seed in range(80)}
    experiment = installation.submit(tiny_config(conditions=conditions, generations=1))
    page.goto(f"/experiments/{experiment}/clone/")
    expect(page.locator("#forecast-runs")).to_have_text("80")
    first, last = page.locator(".change select").first, page.locator(".change select").last
    expect(last.locator("option")).to_have_count(1)
    last.focus()
    expect(last.locator("option")).to_have_count(first.locator("option").count())
    expect(last).to_have_value("seed")
    last.select_option("world.predators")
    expect(page.locator("#problem")).to_contain_text("world.predators")

    first.select_option("world.prey")
    page.get_by_role("link", name="Workers").click()
    page.go_back()
    expect(first).to_have_value("world.prey")


def test_a_menu_closes_when_the_keyboard_leaves_it(page):
    page.goto("/new/")
    page.get_by_text("Preset: quickstart").press("Enter")
    last = page.locator("main .menu a").last
    last.focus()
    expect(last).to_be_visible()
    page.keyboard.press("Tab")
    expect(last).to_be_hidden()
