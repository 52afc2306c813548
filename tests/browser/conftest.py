"""Chromium against a real server. Every test also fails if a page logs an error or a warning."""

import os

import pytest
from playwright.sync_api import expect

from tests.support.chromium import PATH, chromium

# Generous, because a kernel may be compiling on a busy machine.
TIMEOUT_MS = 60_000

expect.set_options(timeout=TIMEOUT_MS)


@pytest.fixture
def browser():
    """One for each test: Playwright's event loop must not outlive it, or async tests break."""
    if PATH is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need Chromium on PATH.")
    with chromium() as launched:
        yield launched


@pytest.fixture
def console():
    """What the pages have complained of. A test that provokes a complaint checks it and clears this."""
    complaints = []
    yield complaints
    assert complaints == []


@pytest.fixture
def open_page(browser, console):
    """Makes a page in a fresh profile. Takes Playwright's context options, such as `color_scheme`."""

    def log(message):
        if message.type in ("error", "warning"):
            console.append(f"{message.text} ({message.location['url']})")

    def opened(**options):
        context = browser.new_context(**options)
        context.set_default_timeout(TIMEOUT_MS)
        context.on("console", log)
        context.on("weberror", lambda raised: console.append(str(raised.error)))
        return context.new_page()

    return opened


@pytest.fixture
def page(open_page, server):
    """Signed in as the owner, and on the home page. It takes paths, as in `page.goto("/new/")`."""
    signed_in = open_page(base_url=server.url)
    signed_in.goto(server.sign_in_link)
    return signed_in
