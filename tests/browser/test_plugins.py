"""A plug-in evolves from the form, and its runs outlast it."""

from playwright.sync_api import expect

from tests.support.plugins import install_example, on_path
from tests.support.processes import Installation


def signed_in(open_page, server):
    page = open_page(base_url=server.url)
    page.goto(server.sign_in_link)
    return page


def evolve_from_the_form(page, world):
    """Returns the path of the run's page."""
    page.goto("/new/")
    page.get_by_role("radio", name=world).check()
    page.get_by_role("radio", name="Hill climbing").check()
    for name, text in {"Generations": "2", "Population": "6"}.items():
        page.get_by_role("textbox", name=name).filter(visible=True).first.fill(text)
    expect(page.locator("#forecast-episodes")).to_have_text("120")
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#state")).to_have_text("finished")
    expect_a_replay(page)
    return page.evaluate("location.pathname")


def expect_a_replay(page):
    expect(page.get_by_label("Time in the episode")).not_to_have_value("0")


def test_a_plug_in_evolves_from_the_form_and_its_runs_open_without_it(open_page, tmp_path):
    with Installation(tmp_path, **on_path(install_example(tmp_path / "site"))) as equipped:
        page = signed_in(open_page, equipped.serve("--threads", 1))
        tag, khepera = evolve_from_the_form(page, "Tag"), evolve_from_the_form(page, "Khepera")
        page.goto(f"{tag}explore/")
        expect_a_replay(page)
        page.get_by_role("button", name="Predator 1").click()
        expect(page.locator("#inspector h2")).to_have_text("Predator 1")
        page.goto(f"{tag}play/")
        expect(page.get_by_text("cannot be steered")).to_be_visible()
        page.close()

    with Installation(tmp_path) as bare:
        page = signed_in(open_page, bare.serve("--threads", 1))
        page.goto(f"{khepera}explore/?generation=0")
        expect(page.get_by_text("Champion of generation 0").first).to_be_visible()
        page.goto(f"{khepera}play/")
        expect(page.locator(".announcement")).to_contain_text("Steer to start")

        page.goto(f"{tag}explore/")
        expect_a_replay(page)
        page.goto(tag)
        expect(page.get_by_text("the world tag (from the package predprey-tag)")).to_be_visible()
        page.get_by_role("button", name="Share").click()
        page.get_by_label("Who the link is for").fill("Reviewer")
        page.get_by_role("button", name="Make a link").click()
        link = page.get_by_label("Address of Reviewer").input_value()
        page.goto(link)
        expect_a_replay(page)
        page.close()

        bare.command("export", 1, tmp_path / "tag.html")
    offline = open_page()
    offline.goto((tmp_path / "tag.html").as_uri())
    expect_a_replay(offline)
