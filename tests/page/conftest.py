import shutil
import threading

import pytest
from playwright.sync_api import expect, sync_playwright

from ontotrans.page.options import Overrides
from ontotrans.page.review_session import ReviewSession
from ontotrans.page.server import PageServer
from ontotrans.page.workspace import Workspace

# Only a failing test waits this long; a busy machine needs more than the default.
PATIENCE_MS = 60_000


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "google-chrome"])), None)
    if path is None:
        pytest.skip("no chromium or google-chrome is installed")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens a tab. A script error, or a request to anywhere else, fails the test."""
    context = browser.new_context(viewport={"width": 1280, "height": 720})
    context.set_default_timeout(PATIENCE_MS)
    faults = []

    def visit(url):
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda sent: sent.url.startswith(url) or faults.append(sent.url))
        page.goto(url)
        page.wait_for_selector("#rows:focus, #rating button")
        return page

    yield visit
    context.close()
    assert faults == []


@pytest.fixture
def serve():
    servers = []

    def serve(calls):
        servers.append(server := PageServer(calls))
        threading.Thread(target=server.serve, daemon=True).start()
        return server

    yield serve
    for server in servers:
        server.stop()


@pytest.fixture
def serve_review(serve):
    return lambda path: serve(ReviewSession(Workspace(path, None, Overrides()), "tester").calls)
