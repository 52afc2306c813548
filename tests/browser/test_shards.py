"""From a job array to a reviewer's browser."""

import json
import shutil

from playwright.sync_api import expect

from simulation.config_files import to_toml
from simulation.study import run_study
from tests.support.configs import tiny_config


def test_three_shards_are_merged_imported_shared_and_verified(installation, page, open_page, tmp_path):
    config = tiny_config(
        {"world.cycles": 60}, name="Шарды", replications=2, sweep={"world.predators": [2, 3]}
    )
    digests = [run.result.digest for run in run_study(config, threads=1)]
    path, merged = tmp_path / "study.toml", tmp_path / "merged"
    path.write_text(to_toml(config), "utf-8")
    shards = [tmp_path / f"shard-{number}" for number in (1, 2, 3)]
    for number, shard in enumerate(shards, 1):
        installation.command(
            "evolve", path, f"--shard={number}/3", "--out", shard, "--threads=1", "--figures"
        )
    installation.command("merge", *shards, "--out", merged, "--figures")
    assert [run["digest"] for run in json.loads((merged / "results.json").read_text())["runs"]] == digests

    page.goto("/import/")
    page.locator("[type=file]").set_input_files(shutil.make_archive(merged, "zip", tmp_path, "merged"))
    page.get_by_role("button", name="Import").click()
    page.get_by_role("button", name="Share").click()
    page.get_by_label("Who the link is for").fill("Reviewer")
    page.get_by_role("button", name="Make a link").click()
    link = page.get_by_label("Address of Reviewer").input_value()

    visitor = open_page()
    visitor.goto(link)
    expect(visitor.get_by_role("heading", name="Шарды")).to_be_visible()
    visitor.locator('a[href*="/runs/"]').first.click()
    expect(visitor.get_by_label("Time in the episode")).not_to_have_value("0")
    (tmp_path / "shared.zip").write_bytes(visitor.request.get(f"{link}bundle.zip").body())
    verified = installation.command("verify", tmp_path / "shared.zip", "--threads=1").stdout
    assert all(digest in verified for digest in digests)
    assert verified.endswith("Verified: the results match in 4 of 4 runs.\n")
