"""Every action happens once, however often the mouse clicks on one spot, and whenever the reply comes."""

import re
import time

import pytest
from playwright.sync_api import expect

from tests.support.configs import tiny_config
from tests.support.processes import Installation

PASSWORD = "a long walk home"
GAP_MS, LONG_AFTER_MS = 350, 600


@pytest.fixture(scope="module")
def installation(tmp_path_factory):
    with Installation(tmp_path_factory.mktemp("clicks")) as own:
        yield own


@pytest.fixture(scope="module")
def server(installation):
    """With no worker, so that runs stay as the clicks leave them."""
    return installation.serve("--threads", 0)


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def posts_of(page):
    sent = []
    page.on(
        "request",
        lambda request: (
            request.method == "POST" and "/check/" not in request.url and sent.append(request.url)
        ),
    )
    return sent


def centre_of(control):
    control.hover()
    box = control.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def with_a_quick_reply(control, outcome):
    """The page's clock stands still, so the reply is there before the second click on any machine."""
    page, spot = control.page, centre_of(control)
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 10)
    page.mouse.click(*spot)
    expect(outcome).to_be_visible()
    address = page.url
    page.clock.run_for(GAP_MS)
    page.mouse.click(*spot)
    page.clock.run_for(LONG_AFTER_MS)
    page.clock.resume()
    expect(outcome).to_be_visible()
    assert page.url == address


def with_a_slow_reply(control, outcome):
    """The server has acted, and its reply is kept back until after a second click and an impatient third."""
    page, spot, kept = control.page, centre_of(control), []

    def keep_back(route):
        if route.request.method != "POST" or "/check/" in route.request.url:
            return route.fallback()
        # Chromium shows no upload's bytes to a route, so an upload itself is kept back.
        is_upload = "/import/" in route.request.url
        return kept.append((route, None if is_upload else route.fetch(max_redirects=0)))

    page.route("**/*", keep_back)
    if control.get_attribute("data-action"):
        # The socket replaces this button before the reply comes, so a third click would be a deliberate one.
        with_a_quick_reply(control, outcome)
    else:
        for pause_ms in (GAP_MS, LONG_AFTER_MS - GAP_MS, 50):
            page.mouse.click(*spot)
            page.wait_for_timeout(pause_ms)
    while not kept:
        page.wait_for_timeout(50)
    for route, reply in kept:
        route.fulfill(response=reply) if reply else route.continue_()
    expect(outcome).to_be_visible()
    page.unroute("**/*")


@pytest.fixture(params=[with_a_quick_reply, with_a_slow_reply])
def click_twice(request):
    def clicked(control, outcome):
        sent = posts_of(control.page)
        request.param(control, outcome)
        assert len(sent) == 1, sent

    return clicked


@pytest.fixture
def page(open_page, server):
    signed_in = open_page(base_url=server.url, reduced_motion="reduce")
    signed_in.clock.install()
    signed_in.goto(server.sign_in_link)
    return signed_in


def test_starting_steering_cloning_importing_and_deleting(page, click_twice, tmp_path):
    click_twice(button(page, "Start Quickstart"), button(page, "Pause"))
    click_twice(button(page, "Pause"), button(page, "Resume"))
    click_twice(button(page, "Resume"), button(page, "Pause"))
    button(page, "Extend").click()
    click_twice(button(page.get_by_role("dialog"), "Extend"), page.get_by_text("of 600"))
    expect(page.locator("#settings")).to_contain_text("600")
    page.get_by_role("link", name="Clone").click()
    click_twice(button(page, "Start"), button(page, "Pause"))

    bundle = tmp_path / "bundle.zip"
    bundle.write_bytes(page.request.get(re.sub(r"runs/.*", "", page.url) + "bundle.zip").body())
    page.goto("/import/")
    page.locator("[type=file]").set_input_files(bundle)
    click_twice(button(page, "Import"), button(page, "Resume"))

    button(page, "Delete").click()
    click_twice(button(page, "Delete for good"), page.get_by_text("Deleted “"))


def test_growing_and_sharing_a_study(page, click_twice, installation):
    experiment = installation.submit(tiny_config({"replications": 2}))
    page.goto(f"/experiments/{experiment}/")
    button(page, "Add replications").click()
    click_twice(button(page, "Add"), page.get_by_text("7 replications"))

    button(page, "Share").click()
    page.get_by_label("Hide my name").check()
    click_twice(button(page, "Make a link"), page.get_by_text("Your name is hidden"))
    expect(page.get_by_label("Address of")).to_be_focused()

    for label in ("Second", "Third"):
        page.get_by_label("Who the link is for").fill(label)
        button(page, "Make a link").click()
        expect(page.get_by_label(f"Address of {label}")).to_be_visible()
    page.get_by_label("Hide my name").check()
    page.set_viewport_size({"width": 1280, "height": 600})  # the dialog keeps its place, and rows slide up
    without_the_first = page.locator("#share-panel").filter(has_not_text="Your name is hidden")
    click_twice(button(page, "Revoke").first, without_the_first)
    expect(button(page, "Revoke")).to_have_count(2)
    expect(page.get_by_label("Hide my name")).to_be_checked()


def test_inviting_joining_signing_out_and_in_and_suspending(page, open_page, server, click_twice):
    name = f"grace{time.monotonic_ns()}"
    page.goto("/people/")
    click_twice(button(page, "Make an invitation"), page.get_by_label("Address of"))

    grace = open_page()
    grace.clock.install()
    grace.goto(page.get_by_label("Address of").input_value())
    grace.get_by_label("Name").fill(name)
    for label in ("Password", "Password again"):
        grace.get_by_label(label, exact=True).fill(PASSWORD)
    account = grace.get_by_label(f"Account of {name}")
    click_twice(button(grace, "Join"), account)
    account.click()
    click_twice(button(grace, "Sign out"), button(grace, "Sign in"))
    grace.get_by_label("Name").fill(name)
    grace.get_by_label("Password").fill(PASSWORD)
    click_twice(button(grace, "Sign in"), account)

    page.reload()
    row = page.get_by_role("row", name=name)
    click_twice(button(row, "Suspend"), button(row, "Reinstate"))
    click_twice(button(row, "Reinstate"), button(row, "Suspend"))


def test_a_double_click_that_opens_a_dialog_presses_nothing_in_it(page):
    button(page, "Start Quickstart").click()
    opener, sent = button(page, "Delete"), posts_of(page)
    x, y = centre_of(opener)
    button_over_the_opener = f"position: fixed; left: {x - 20}px; top: {y - 15}px"
    page.locator("#delete-dialog .primary").evaluate(
        "(it, css) => it.style.cssText = css", button_over_the_opener
    )
    with_a_quick_reply(opener, button(page, "Delete for good"))
    assert sent == []


def test_a_form_can_be_sent_again_after_a_failure_a_stop_or_going_back(page, console):
    unanswered, browser = [], page.context.new_cdp_session(page)
    page.route("**/start/", lambda route: unanswered.append(route), times=1)
    page.mouse.click(*centre_of(button(page, "Start Quickstart")))
    while not unanswered:
        page.wait_for_timeout(50)
    browser.send("Page.stopLoading")
    button(page, "Start Quickstart").click()
    first = page.locator("#run").get_attribute("data-socket")

    page.go_back()
    button(page, "Start Quickstart").click()
    assert page.locator("#run").get_attribute("data-socket") != first

    page.wait_for_load_state()
    page.route("**/control/", lambda route: route.abort(), times=1)
    button(page, "Pause").click()
    expect(page.get_by_text("The server cannot be reached")).to_be_visible()
    button(page, "Pause").click()
    expect(button(page, "Resume")).to_be_visible()
    assert all("ERR_FAILED" in complaint for complaint in console)
    console.clear()


def test_a_click_before_the_scripts_have_come_acts_once_they_have(page, installation):
    experiment, kept = installation.submit(tiny_config()), []
    page.route("**/js/requests.js", lambda route: kept.append(route))
    sent = posts_of(page)
    page.goto(f"/experiments/{experiment}/", wait_until="commit")
    button(page, "Pause").click()
    while not kept:
        page.wait_for_timeout(50)
    assert not sent
    kept[0].continue_()
    expect(button(page, "Resume")).to_be_visible()
    assert len(sent) == 1
