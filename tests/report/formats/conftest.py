import os
import shutil

import pytest
from playwright.sync_api import sync_playwright


def chromium():
    program = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if program is None:
        assert not os.environ.get("TFMATRIX_TEST_REQUIRE_BROWSER"), "no Chromium on PATH"
        pytest.skip("no Chromium on PATH")
    return program


@pytest.fixture(scope="module")
def browser():
    program = chromium()
    with sync_playwright() as playwright:
        # The page needs no network, so the browser gets none.
        yield playwright.chromium.launch(
            executable_path=program, args=["--host-resolver-rules=MAP * ~NOTFOUND"]
        )


@pytest.fixture(scope="module")
def tab(browser):
    """Shared, since a new one costs more than most tests do."""
    return browser.new_page()


@pytest.fixture
def open_page(browser, tab, tmp_path):
    """Opens a page from a file. Any error, and any request from outside its folder, fails the test."""
    problems, pages = [], []
    listeners = dict.fromkeys(("pageerror", "console", "dialog"), lambda problem: problems.append(problem))
    listeners["request"] = lambda sent: sent.url.startswith(tmp_path.as_uri()) or problems.append(sent)

    def open_page(html, fragment="", **options):
        path = tmp_path / "index.html"
        path.write_text(html, encoding="utf-8")
        page = browser.new_page(**options) if options or pages else tab
        pages.append(page)
        for event, listener in listeners.items():
            page.on(event, listener)
        page.goto(path.as_uri() + fragment)
        return page

    yield open_page
    for page in pages:
        for event, listener in listeners.items():
            page.remove_listener(event, listener)
        if page is tab:
            page.goto("about:blank")
        else:
            page.close()
    assert problems == []
