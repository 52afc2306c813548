import pytest
from playwright.sync_api import expect

from tests.support.configs import tiny_config
from tests.support.processes import wait_until_finished
from tests.support.sharing import MARKUP

PASSWORD = "a long walk home"


def finished(installation, server, config):
    experiment = installation.submit(config)
    wait_until_finished(server, experiment)
    server.get("/account/")  # for the cookie that forms need
    server.post(f"/experiments/{experiment}/notes/", notes=f"Notes {MARKUP}")
    return f"/experiments/{experiment}/"


@pytest.fixture(scope="module")
def run(installation, server):
    return finished(installation, server, tiny_config(name=f"Run {MARKUP}"))


@pytest.fixture(scope="module")
def study(installation, server):
    conditions = {MARKUP: {}, "longer": {"world.cycles": 80}}
    settings = {"world.cycles": 60, "replications": 2, "conditions": conditions}
    return finished(installation, server, tiny_config(settings, name=f"Study {MARKUP}"))


def expect_motion(page):
    canvas = page.locator("#player canvas")
    expect(page.get_by_label("Time in the episode")).not_to_have_value("0")
    before = canvas.evaluate("canvas => canvas.toDataURL()")
    assert any(canvas.evaluate("canvas => canvas.toDataURL()") != before for _ in range(500))


def expect_markup_as_text(page, *texts):
    for text in texts:
        expect(page.get_by_text(f"{text} {MARKUP}").first).to_be_visible()
    expect(page.locator('img[src="x"]')).to_have_count(0)


def saved(page, label, folder):
    with page.expect_download() as download:
        page.get_by_role("link", name=label).click()
    path = folder / download.value.suggested_filename
    download.value.save_as(path)
    return path


def opened_offline(open_page, path):
    """The file in a fresh profile with no network, and a list of whatever else it asks for."""
    reader, requests = open_page(offline=True), []
    reader.on("request", lambda request: request.url.startswith("data:") or requests.append(request.url))
    reader.goto(path.as_uri())
    return reader, requests


def test_a_link_opens_in_a_fresh_profile_until_it_is_revoked(page, open_page, run):
    page.goto(run)
    page.get_by_role("button", name="Share").click()
    expect(page.get_by_text("Only this machine can reach this server")).to_be_visible()
    page.get_by_label("Who the link is for").fill(f"Reviewer {MARKUP}")
    page.get_by_label("Hide my name").check()
    page.get_by_role("button", name="Make a link").click()
    expect_markup_as_text(page, "Reviewer")
    address = page.get_by_label("Address of Reviewer")
    expect(address).to_be_focused()

    visitor = open_page()
    visitor.goto(address.input_value())
    expect_motion(visitor)
    expect_markup_as_text(visitor, "Run", "Notes")
    expect(visitor.get_by_role("banner")).to_have_text("predprey Read-only")
    expect(visitor.get_by_role("button", name="Extend")).to_have_count(0)

    page.get_by_role("button", name="Revoke").click()
    expect(visitor.get_by_text("no longer available")).to_be_visible()


def test_a_run_plays_from_its_single_file_offline(page, open_page, run, tmp_path):
    page.goto(run)
    score = page.locator('[data-figure="score"]').inner_text()
    page.get_by_role("button", name="Share").click()
    path = saved(page, "Single file", tmp_path)

    reader, requests = opened_offline(open_page, path)
    expect_motion(reader)
    expect(reader.locator('[data-figure="score"]')).to_have_text(score)
    expect(reader.locator("#chart .line.fresh")).to_have_count(1)
    expect_markup_as_text(reader, "Run", "Notes")
    assert requests == [path.as_uri()]


def test_a_study_shows_its_figures_and_replays_from_its_single_file_offline(page, open_page, study, tmp_path):
    page.goto(study)
    expect_markup_as_text(page, "Study", "Notes")
    page.get_by_role("button", name="Share").click()
    path = saved(page, "Single file", tmp_path)

    reader, requests = opened_offline(open_page, path)
    for figure in ("the learning curves", "the final results", "the differences"):
        assert reader.get_by_alt_text(f"A figure of {figure}").evaluate("image => image.naturalWidth") > 100
    expect_markup_as_text(reader, "Study", "Notes")
    expect_motion(reader)
    expect(reader.get_by_label("Time in the episode")).to_have_attribute("max", "60")
    reader.get_by_label("Replay", exact=True).select_option("longer")
    expect(reader.get_by_label("Time in the episode")).to_have_attribute("max", "80")
    expect_motion(reader)
    assert requests == [path.as_uri()]


def test_an_invited_colleague_clones_what_is_shared_and_imports_its_bundle(page, open_page, run, tmp_path):
    page.goto("/people/")
    page.get_by_label("Who is it for?").fill("Grace")
    page.get_by_role("button", name="Make an invitation").click()
    grace = open_page()
    grace.goto(page.get_by_label("Address of Grace").input_value())
    grace.get_by_label("Name").fill("grace")
    for label in ("Password", "Password again"):
        grace.get_by_label(label, exact=True).fill(PASSWORD)
    grace.get_by_role("button", name="Join").click()

    page.goto(run)
    page.get_by_role("button", name="Share").click()
    page.get_by_role("combobox", name="Colleague").select_option("grace")
    page.get_by_role("button", name="Let them see it").click()
    expect(page.get_by_role("button", name="Remove grace")).to_be_visible()

    grace.reload()
    grace.get_by_role("link", name=f"Run {MARKUP}").click()
    grace.get_by_role("button", name="Save a copy").click()
    bundle = saved(grace, "Bundle", tmp_path)
    grace.keyboard.press("Escape")
    grace.get_by_role("link", name="Clone").click()
    expect(grace.get_by_label("Name", exact=True)).to_have_value(f"Run {MARKUP}")

    grace.get_by_role("link", name="Experiments").click()
    grace.get_by_role("link", name="Import").click()
    grace.get_by_label("Bundle").set_input_files(bundle)
    grace.get_by_role("button", name="Import").click()
    expect(grace.get_by_role("button", name="Extend")).to_be_visible()
    expect_motion(grace)
