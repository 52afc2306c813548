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
    expect(page.locator("#problem")).to_contain_text("cannot be CMA-ES")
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
    expect(page.locator("#problem")).to_contain_text("Predators must be")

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


def fill_in_a_study(page):
    field(page, "Name").fill("Mine")
    field(page, "Notes (optional)").fill("one\ntwo")
    page.get_by_role("checkbox", name="Lifetime learning").check()
    page.get_by_role("radio", name="Team genome").check()
    page.get_by_role("button", name="Add an axis").click()
    page.get_by_role("combobox", name="Setting").select_option("world.prey")
    field(page, "Value or values").fill("1, 2")
    for name in ("gone", "pair"):
        page.get_by_role("button", name="Add a condition").click()
        page.keyboard.type(name)
    page.get_by_role("button", name="Change a setting").last.click()
    page.get_by_role("combobox", name="Setting").last.select_option("world.predators")
    field(page, "Value or values").last.fill("2")
    page.get_by_role("button", name="Remove this condition").first.click()


def contents(page):
    entries = page.evaluate("[...new URLSearchParams(new FormData(document.getElementById('experiment')))]")
    return [(re.sub(r"condition-\d+", "condition", name + "=" + value)) for name, value in entries[1:]]


def test_going_back_and_reloading_keep_every_field_and_row(page):
    page.goto("/new/")
    fill_in_a_study(page)
    before = contents(page)
    page.get_by_role("link", name="Workers").click()
    page.wait_for_url("**/workers/")
    for come_back in (page.go_back, page.reload):
        come_back()
        assert contents(page) == before
        expect(page.locator("#forecast-runs")).to_have_text("2")

    expect(page.get_by_text("varied in the study").filter(visible=True)).to_have_count(1)
    page.get_by_role("button", name="Add a condition").click()
    page.keyboard.type("trio")
    expect(page.locator("#forecast-runs")).to_have_text("4")
    page.goto("/new/?preset=nitschke")
    expect(field(page, "Name")).to_have_value("Nitschke: three against one")


def test_a_file_with_mistakes_lists_them_and_leaves_the_form_as_it_was(page):
    def open_file(text):
        page.get_by_role("button", name="Open a file").press("Enter")
        page.locator("[type=file]").set_input_files(
            {"name": "a.toml", "mimeType": "text/plain", "buffer": text}
        )
        with page.expect_navigation():
            page.get_by_role("button", name="Open", exact=True).press("Enter")

    page.goto("/new/")
    fill_in_a_study(page)
    before = contents(page)
    open_file(b"generatoins = 3\n[world]\nprey = 9")
    expect(page.locator("#file-mistakes li")).to_have_count(2)
    for words in ("Did you mean generations?", "Prey (world.prey) must be"):
        expect(page.locator("#file-mistakes")).to_contain_text(words)
    assert contents(page) == before

    open_file(b"name = 'From a file'")
    page.reload()
    expect(field(page, "Name")).to_have_value("From a file")
    expect(field(page, "Notes (optional)")).to_have_value("one\ntwo")
    page.go_back()
    assert contents(page) == before


def test_choosing_a_world_or_method_overwrites_nothing_that_was_typed(page):
    page.goto("/new/")
    field(page, "Population").fill("100")
    field(page, "Predators").fill("5")
    page.reload()
    page.get_by_role("radio", name="Hexapod").check()
    expect(field(page, "Population")).to_have_value("100")
    expect(field(page, "Predators")).to_have_value("5")

    page.get_by_role("radio", name="Punctuated anytime learning").check()
    field(page, "Period (generations)").fill("10")
    for method in ("Single pool", "Islands", "Punctuated anytime learning"):
        page.get_by_role("radio", name=method).check()
    expect(field(page, "Period (generations)")).to_have_value("10")


def test_the_form_shows_a_table_as_read_and_every_mistake_and_what_has_no_effect(page):
    page.goto("/new/?preset=blumenthal-parker")
    page.get_by_text("More method settings").filter(visible=True).click()
    expect(field(page, "Tournament size")).to_have_accessible_description(re.compile("no effect unless “Sel"))
    page.get_by_text("More world settings").filter(visible=True).click()
    rows = "".join(f"\n{stride}\t{turn}" for turn, stride in assumed_gaits(sharpest_turn=12))
    field(page, "Gait table").fill("Stride length (cm)\tTurning angle (deg)" + rows)
    field(page, "Generations").fill("0")
    field(page, "Sight (units)").fill("far")
    reading = page.get_by_role("region", name="How it was read: Gait table")
    expect(reading.get_by_role("columnheader")).to_have_text(["row", "turn", "stride"])
    expect(reading.get_by_role("row").nth(1).get_by_role("cell")).to_have_text(["1", "-12", "5.7"])
    expect(page.locator("#problem li")).to_have_count(2)
    page.locator("#problem").get_by_text("Generations must be").click()
    expect(field(page, "Generations")).to_be_focused()
