import csv
from xml.etree import ElementTree

import pytest
from playwright.sync_api import expect

from tests.support.factories import tiny_config


def downloaded(page, what, label):
    with page.expect_download() as download:
        page.get_by_role("group", name=f"Download {what}").get_by_role("link", name=label).click()
    return download.value


def test_a_study_goes_from_the_form_to_a_downloaded_figure(page):
    page.goto("/new/")
    for name, value in {"name": "50% & up_", "generations": 3, "episodes": 1, "replications": 3}.items():
        page.locator(f'[name="{name}"]').fill(str(value))
    page.get_by_role("button", name="Add an axis").click()
    page.locator('[name="axis.key"]').last.select_option("world.predators")
    page.locator('[name="axis.text"]').last.fill("2, 3")
    page.get_by_role("button", name="Start", exact=True).click()

    # All of this arrives without a reload.
    expect(page.get_by_role("heading", level=1)).to_have_text("50% & up_")
    expect(page.locator('#run-grid a[data-state="finished"]')).to_have_count(6)
    expect(page.locator("#sentences")).to_contain_text("3 paired replications")

    page.get_by_label("Measure", exact=True).select_option("stability_index")
    expect(page.locator("#sentences")).to_contain_text("Stability index")
    figure = downloaded(page, "the final results", "SVG")
    assert figure.suggested_filename.endswith("-final-stability_index.svg")
    assert {"Stability index", "Predators"} <= set(ElementTree.parse(figure.path()).getroot().itertext())

    page.locator("#final-numbers summary").click()
    expect(page.locator("#final-table tbody tr")).to_have_count(6)
    shown = page.locator("#final-table tbody td:nth-child(3)").all_inner_texts()
    rows = csv.DictReader(downloaded(page, "the final results", "CSV").path().read_text().splitlines())
    exact = [float(row["stability_index"]) for row in rows]
    assert [float(text) for text in shown] == pytest.approx(exact, abs=0.0005)


def test_a_name_in_another_script_stays_on_its_downloads_and_compare_lists_what_differs(page, installation):
    def submitted(name, changes):
        return installation.submit(
            tiny_config({"world.kind": "hexapod", **changes}, name=name, replications=2)
        )

    first = submitted("Охота", {"method.kind": "pal"})
    second = submitted("捕食者", {"method.kind": "team_genome"})
    page.goto(f"/experiments/{second}/")
    expect(page.locator('#run-grid a[data-state="finished"]')).to_have_count(2)
    with page.expect_download(timeout=90_000) as download:
        page.get_by_role("link", name="All figures and tables").click()
    assert download.value.suggested_filename == "捕食者-report.zip"

    page.goto(f"/compare/?experiment={first}&experiment={second}")
    differences = page.get_by_role("region", name="The settings of each experiment")
    expect(differences.get_by_role("row", name="Method")).to_contain_text("Team genome")
    expect(differences.get_by_role("row", name="Sample size").get_by_role("cell").last).to_have_text("–")


def test_replications_are_added_and_one_is_run_again_alone(page, installation):
    study = installation.submit(tiny_config({"world.kind": "hexapod"}, replications=2))
    page.goto(f"/experiments/{study}/")
    page.get_by_role("button", name="Add replications").click()
    page.get_by_label("Further replications").fill("1")
    page.get_by_role("button", name="Add", exact=True).click()
    cells = page.locator('#run-grid a[data-state="finished"]')
    expect(cells).to_have_count(3)

    cells.first.focus()
    for key in ("ArrowRight", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".page-header")).to_contain_text("replication 3")
    page.get_by_role("link", name="Rerun alone").click()
    page.get_by_role("button", name="Start", exact=True).click()
    expect(page.locator("#state")).to_have_text("finished")
    alone = int(page.url.split("/")[4])
    assert installation.status(alone)["runs"][0]["digest"] == installation.status(study)["runs"][2]["digest"]
