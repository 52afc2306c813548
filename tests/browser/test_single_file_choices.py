"""A study's single file shows what was on the screen when it was saved."""

from playwright.sync_api import expect

from tests.support.configs import tiny_config
from tests.support.processes import wait_until_finished


def test_the_file_shows_the_chosen_measure(page, open_page, installation, server, tmp_path):
    study = installation.submit(tiny_config({"world.cycles": 60}, replications=2))
    wait_until_finished(server, study)
    page.goto(f"/experiments/{study}/")
    page.get_by_label("Measure", exact=True).select_option("stability_index")
    expect(page.locator("#report")).to_contain_text("final team's stability index")

    page.get_by_role("button", name="Share").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Single file").click()
    download.value.save_as(tmp_path / "study.html")
    reader = open_page(offline=True)
    reader.goto((tmp_path / "study.html").as_uri())
    assert "final team's stability index" in reader.locator("#report").inner_text()
