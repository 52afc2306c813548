"""Every page, in light at a desk and in dark on a phone: axe finds nothing, and nothing scrolls sideways.

Pages are found by following links, so a new one is covered without a change here.
"""

from urllib.parse import urlsplit

from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve

from tests.support.factories import tiny_config
from tests.support.processes import wait_until_finished

AXE = Axe()
DESK = {"width": 1280, "height": 4000}  # tall, so that parts which load when scrolled to are checked too
PHONE = {"width": 340, "height": 740}
# The only rules whose verdict depends on the colours or the width.
LOOKS = {"runOnly": ["color-contrast", "scrollable-region-focusable", "link-in-text-block", "link-name"]}
FILE_ENDINGS = (".zip", ".html", ".csv", ".svg", ".png", ".pdf", ".tex")

MAKE_LINKS = """
from experiments.models import Experiment
from experiments.services.accounts import invite
from experiments.services.sharing import create_link
print(create_link(Experiment.objects.get(pk={experiment})).token, invite("A colleague").token)
"""


def violations(page, **options):
    found = AXE.run(page, options={"resultTypes": ["violations"], **options}).response["violations"]
    return [f"{rule['id']} at {[node['target'] for node in rule['nodes']][:3]}" for rule in found]


def faults(page, address):
    page.set_viewport_size(DESK)
    page.emulate_media(color_scheme="light", reduced_motion="reduce")
    page.goto(address, wait_until="networkidle")
    page.evaluate("document.querySelectorAll('details:not(.menu)').forEach((fold) => (fold.open = true))")
    found = violations(page)
    page.set_viewport_size(PHONE)
    page.emulate_media(color_scheme="dark")
    found += violations(page, **LOOKS)
    if (width := page.evaluate("document.documentElement.scrollWidth")) > PHONE["width"]:
        found.append(f"{width} px wide")
    return [f"{address}: {fault}" for fault in found]


def linked_pages(page):
    """One path for each route that this page links to."""
    links = page.locator("a[href^='/']:not([download])").evaluate_all("links => links.map((a) => a.href)")
    paths = [urlsplit(link).path for link in links]
    return {resolve(path).url_name: path for path in paths if not path.endswith(FILE_ENDINGS)}


def test_every_page_is_accessible_and_keeps_the_console_clean(
    page, open_page, installation, server, console, tmp_path
):
    study = installation.submit(tiny_config(replications=2, sweep={"world.predators": [2, 3]}))
    other = installation.submit(tiny_config(name="An_unbroken_name_" * 8))
    for experiment in (study, other):
        wait_until_finished(server, experiment)
    link, invitation = installation.python(MAKE_LINKS.format(experiment=other)).split()

    found, visited = [], set()
    waiting = {
        "experiment": f"/experiments/{study}/",
        "compare": f"/compare/?experiment={study}&experiment={other}",
    }
    while waiting:
        name, address = waiting.popitem()
        visited.add(name)
        found += faults(page, address)
        waiting = {name: path for name, path in linked_pages(page).items() if name not in visited} | waiting
    assert {"home", "new", "run", "explore", "play", "workers", "account", "people", "import"} <= visited

    page.goto(f"/experiments/{other}/")
    for opener in page.locator("[data-opens]").all():
        opener.click()
        page.get_by_role("dialog").get_by_text("Loading").wait_for(state="detached")
        found += [f"dialog {opener.inner_text()}: {fault}" for fault in violations(page)]
        page.keyboard.press("Escape")

    stranger = open_page(base_url=server.url)
    for experiment in (study, other):
        file = tmp_path / f"{experiment}.html"
        installation.command("export", experiment, file)
        found += faults(stranger, file.as_uri())
    for address in ("/sign-in/", f"/join/{invitation}/", f"/shared/{link}/", "/shared/revoked/"):
        found += faults(stranger, address)
    assert "404" in console.pop()
    assert not found, "\n".join(found)
