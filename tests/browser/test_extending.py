from playwright.sync_api import expect

from tests.support.configs import tiny_config, undisturbed


def extend(page, more):
    page.get_by_role("button", name="Extend").first.click()
    page.get_by_label("Further generations").fill(str(more))
    page.get_by_label("Further generations").press("Enter")


def length_in_settings(page):
    return page.locator("#settings dt:text-is('Generations') + dd")


def test_cancel_brings_back_the_result_and_the_settings_follow_the_length(page, installation):
    page.goto(f"/experiments/{installation.submit(tiny_config())}/")
    page.get_by_role("button", name="Freeze the episode").click()
    result = page.locator("#result")
    expect(result).to_contain_text(first := undisturbed(tiny_config())[1].digest)

    extend(page, 2)
    expect(result).to_contain_text(longer := undisturbed(tiny_config(generations=5))[1].digest)
    expect(result).not_to_contain_text(first)
    expect(length_in_settings(page)).to_have_text("5")

    extend(page, 100_000)
    expect(length_in_settings(page)).to_have_text("100005")
    expect(page.locator("[data-figure=generation]")).not_to_have_text("5")
    expect(page.locator("[data-player=title]")).to_contain_text("Champion after")
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("An extension is unfinished")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#state")).to_have_text("finished")
    expect(result).to_contain_text(longer)
    expect(page.locator("[data-figure=generation]")).to_have_text("5")
    expect(length_in_settings(page)).to_have_text("5")


def test_the_settings_of_a_study_follow_its_length(page, installation):
    page.goto(f"/experiments/{installation.submit(tiny_config(replications=2))}/")
    expect(page.locator("#state")).to_have_text("finished")
    extend(page, 100_000)
    expect(length_in_settings(page)).to_have_text("100003")
    page.get_by_role("button", name="Cancel").click()
    expect(page.locator("#state")).to_have_text("finished")
    expect(length_in_settings(page)).to_have_text("3")
