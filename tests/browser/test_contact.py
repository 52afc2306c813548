"""Open pages through restarts, outages and the end of their access."""

import re

import pytest
from playwright.sync_api import expect

from tests.support.configs import tiny_config
from tests.support.processes import Installation, wait_until_finished
from tests.support.services import PostgreSQL, Redis, needs_services

ENDLESS = {"generations": 100_000, "name": "Endless"}
PASSWORD = "a long walk home"


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def tab(page, address):
    opened = page.context.new_page()
    opened.goto(address)
    return opened


def forgive_failed_requests(console):
    assert all(re.search("Failed to load resource|WebSocket connection", line) for line in console), console
    console.clear()


def signed_in(open_page, server):
    page = open_page(base_url=server.url, reduced_motion="reduce")
    page.goto(server.sign_in_link)
    return page


@pytest.fixture
def fresh(tmp_path):
    with Installation(tmp_path / "fresh") as own:
        yield own


class Watched:
    """The four pages that say what is evolving."""

    def __init__(self, page, installation):
        study = installation.submit(tiny_config(ENDLESS | {"replications": 2}))
        run = installation.submit(tiny_config(ENDLESS))
        self.home, self.workers = tab(page, "/"), tab(page, "/workers/")
        self.run, self.study = (tab(page, f"/experiments/{each}/") for each in (run, study))
        self.pages = [self.home, self.workers, self.run, self.study]

    def expect_the_truth(self):
        for page in self.pages:
            expect(page.locator("#connection-lost")).to_be_hidden()
        expect(self.workers.get_by_role("region", name="Table of workers")).to_be_visible()
        expect(self.home.locator(".listed .badge").first).to_have_text("running")
        for page in (self.run, self.study):
            expect(page.locator("#state")).to_have_text("running")

    def expect_no_claims(self, reason):
        for page in self.pages:
            expect(page.locator("#connection-lost")).to_contain_text(reason)
            expect(page.locator("#connection-lost")).to_be_visible()
        expect(self.workers.get_by_text("Runs evolving")).to_be_hidden()
        expect(self.home.locator(".listed .badge")).to_have_text(["Unknown"] * 2)
        expect(self.study.locator("#counts")).to_be_hidden()
        for page in (self.run, self.study):
            expect(page.locator("#state")).to_have_text("unknown")


def test_a_restart_is_noticed_and_costs_open_pages_nothing(fresh, open_page, console):
    server = fresh.serve("--threads", 1)
    page = signed_in(open_page, server)
    watched = Watched(page, fresh)
    watched.expect_the_truth()
    page.goto("/new/")
    watched.run.get_by_role("textbox", name="Notes").fill("Worth keeping")

    server.interrupt()
    watched.expect_no_claims("Reconnecting")
    page.get_by_label("Name", exact=True).fill("Typed during the restart")
    button(watched.run, "Save notes").click()
    button(watched.study, "Share").click()
    complaints = [
        each.get_by_text("The server cannot be reached") for each in (page, watched.run, watched.study)
    ]
    for complaint in complaints:
        expect(complaint).to_be_visible()

    tab(page, fresh.serve("--threads", 1, "--port", server.port).sign_in_link).close()
    watched.expect_the_truth()
    for complaint in complaints:
        expect(complaint).to_be_hidden()
    expect(button(watched.study, "Make a link")).to_be_visible()
    expect(watched.run.get_by_text("Not saved yet.")).to_be_visible()
    button(watched.run, "Save notes").click()
    expect(watched.run.get_by_text("Saved.", exact=True)).to_be_visible()
    button(page, "Start").click()
    expect(page.get_by_role("heading", name="Typed during the restart")).to_be_visible()
    forgive_failed_requests(console)


@needs_services
def test_pages_claim_nothing_while_the_database_is_down(tmp_path, open_page, console):
    with (
        Redis() as redis,
        PostgreSQL() as postgres,
        Installation(tmp_path, REDIS_URL=redis.url, DATABASE_URL=postgres.url) as lab,
    ):
        page = signed_in(open_page, lab.serve("--threads", 1))
        watched = Watched(page, lab)
        watched.expect_the_truth()
        postgres.kill()
        watched.expect_no_claims("cannot reach its database")
        assert page.reload().status == 503
        expect(page.get_by_role("heading", name="Not available just now")).to_be_visible()
        postgres.start()
        watched.expect_the_truth()
        page.context.close()
    forgive_failed_requests(console)


def test_two_installations_on_one_host_leave_each_other_signed_in(page, fresh):
    page.goto("/people/")
    other = fresh.serve("--threads", 0)
    there = tab(page, other.sign_in_link)
    button(page, "Make an invitation").click()
    button(page, "Withdraw").last.click()
    there.reload()
    expect(there.get_by_label("Account of owner")).to_be_visible()
    names = [cookie["name"] for cookie in page.context.cookies()]
    assert len(set(names)) == 4, names


def test_open_pages_work_on_after_signing_in_again_or_a_new_password(fresh, open_page):
    server = fresh.serve("--threads", 0)
    page = signed_in(open_page, server)
    form = tab(page, "/new/")
    form.get_by_label("Name", exact=True).fill("Typed before")
    page.get_by_label("Account of owner").click()
    button(page, "Sign out").click()
    expect(button(page, "Sign in")).to_be_visible()
    page.goto(server.sign_in_link)
    button(form, "Start").click()
    expect(form.get_by_role("heading", name="Typed before")).to_be_visible()

    page.goto("/account/")
    for label in ("New password", "New password again"):
        page.get_by_label(label, exact=True).fill(PASSWORD)
    with form.expect_websocket():  # its old one closes with the old session
        page.keyboard.press("Enter")
    button(form, "Pause").click()
    expect(form.locator("#state")).to_have_text("paused")


def test_back_shows_the_run_just_started_and_keeps_ticks_on_their_rows(page, installation):
    installation.submit(tiny_config(name="Ticked"))
    page.goto("/")
    page.get_by_role("checkbox", name="Compare Ticked").check()
    button(page, "Start Quickstart").click()
    button(page, "Cancel").click()
    started = re.search(r"/experiments/\d+/", page.url)[0]
    page.go_back()
    expect(page.locator(".listed a").first).to_have_attribute("href", started)
    expect(page.get_by_role("checkbox", checked=True)).to_have_accessible_name("Compare Ticked")


def test_every_page_of_a_revoked_link_ends(page, open_page, installation, server):
    study = installation.submit(tiny_config({"replications": 2}))
    run = wait_until_finished(server, study)["runs"][0]["id"]
    page.goto(f"/experiments/{study}/")
    button(page, "Share").click()
    button(page, "Make a link").click()
    link = page.get_by_label("Address of").input_value()
    visitor = open_page()
    tabs = [
        tab(visitor, link + path) for path in ("", *(f"runs/{run}/{it}" for it in ("", "play/", "explore/")))
    ]
    expect(tabs[-1].locator("[aria-busy=true]")).to_have_count(0)

    button(page, "Revoke").click()
    for each in tabs:
        expect(each.get_by_text("no longer available")).to_be_visible()
        expect(each.locator("canvas")).to_have_count(0)
        expect(each.locator("#connection-lost")).to_be_hidden()
        for key in ("ArrowRight", "Space"):
            each.keyboard.press(key)


def test_a_comparison_follows_its_runs_and_ends_when_one_is_deleted(page, installation, server):
    first, second = (installation.submit(tiny_config(seed=seed)) for seed in (1, 2))
    for experiment in (first, second):
        wait_until_finished(server, experiment)
    page.goto(f"/compare/?experiment={first}&experiment={second}")
    server.post(f"/experiments/{second}/control/", action="extend", more=2)
    expect(page.locator("#differences tr", has_text="Generations").locator("td")).to_have_text(["3", "5"])
    server.post(f"/experiments/{second}/delete/")
    expect(page.get_by_role("heading", name="This comparison is no longer available")).to_be_visible()
    expect(page.locator("#report")).to_have_count(0)


def test_unsaved_notes_and_a_chosen_measure_outlast_an_outage_and_a_reload(
    page, installation, server, console
):
    study = installation.submit(tiny_config(replications=2))
    wait_until_finished(server, study)
    page.goto(f"/experiments/{study}/")
    notes = page.get_by_role("textbox", name="Notes")
    notes.fill("Half a thought")
    page.context.set_offline(True)
    page.get_by_label("Measure", exact=True).select_option("capture_rate")
    expect(page.locator("#connection-lost")).to_be_visible()
    page.context.set_offline(False)
    expect(page.locator("#measure-help")).to_contain_text("The share of fresh episodes")

    page.reload()
    expect(notes).to_have_value("Half a thought")
    expect(page.get_by_text("Not saved yet.")).to_be_visible()
    button(page, "Save notes").click()
    expect(page.get_by_text("Saved.", exact=True)).to_be_visible()
    server.post(f"/experiments/{study}/notes/", notes="Finished elsewhere")
    page.reload()
    expect(notes).to_have_value("Finished elsewhere")
    forgive_failed_requests(console)
