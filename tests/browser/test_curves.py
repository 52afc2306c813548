"""A run's chart with an objective and a curriculum."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support.configs import CURRICULUM, SHORT, WEIGHED, tiny_config


def test_the_chart_opens_on_fitness_and_shows_stages_baselines_and_any_tally(page, installation):
    experiment = installation.submit(tiny_config(SHORT | WEIGHED | CURRICULUM))
    page.goto(f"/experiments/{experiment}/")
    expect(page.locator("#result")).to_contain_text("never trained on the full task")
    expect(page.locator("#stage")).to_contain_text("Stage 2 of 4: prey speed 0.8")
    [run] = installation.status(experiment)["runs"]
    assert run["measures"]["fitness"] < 0
    expect(page.locator("[data-figure=fitness]")).to_have_text(
        f"{run['measures']['fitness']:.1f}".removesuffix(".0")
    )

    chart = page.locator(".chart")
    expect(chart).to_contain_text("Fitness")
    expect(chart.locator(".line:is(.fresh, .best, .mean, .random, .scripted)")).to_have_count(5)
    plot, line = chart.locator(".easier").bounding_box(), chart.locator(".line.mean").bounding_box()
    assert plot["y"] < line["y"] < line["y"] + line["height"] <= plot["y"] + plot["height"] + 2

    page.get_by_label("Measure", exact=True).select_option("prey_travel")
    expect(chart).to_contain_text("Prey's travel (mm)")
    expect(chart.locator("circle.fresh")).to_have_count(3)
    chart.press("Home")
    expect(chart.locator(".tip")).to_contain_text("Stage 0 of 4: prey speed 0.4")
    page.get_by_text("Download", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Figure as SVG").click()
    assert "travel (mm)" in Path(download.value.path()).read_text(encoding="utf-8")
