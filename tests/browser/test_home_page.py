import re

from playwright.sync_api import expect


def test_a_pilot_opens_in_a_new_tab_and_the_list_follows_it_live(page):
    page.emulate_media(reduced_motion="reduce")
    page.goto("/new/")
    page.get_by_role("textbox", name="Name").fill("Sought")
    page.get_by_role("textbox", name="Generations", exact=True).fill("100,000")
    page.get_by_role("textbox", name="Episodes (per team)").fill("100")
    with page.expect_popup() as popup:
        page.get_by_role("button", name="Run a small pilot").click()
    run = popup.value
    run.get_by_role("button", name="Pause").wait_for()
    expect(page.get_by_role("textbox", name="Name")).to_have_value("Sought")

    page.goto("/")
    page.get_by_role("searchbox").fill("sought pilot")
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile("words="))
    page.get_by_role("checkbox", name="Compare Sought (pilot)").check()
    run.get_by_role("button", name="Cancel").click()
    expect(page.locator(".listed .badge")).to_have_text("cancelled")
    expect(page.get_by_role("checkbox")).to_be_checked()
