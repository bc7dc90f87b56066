import os
import sys
from types import SimpleNamespace

import pytest
from playwright.sync_api import sync_playwright

from pages._ui.menu import PAGES
from tests.browser.visitor import FLAGS, Visitor, launch_chromium, running_server
from tests.support import random_table

FLAGS += ["--js-flags=--single-threaded --no-opt"]
# No file of the server's may pass 100 kB, so an upload that is written to disk fails.
SMALL_FILES = "import resource as r, samescale.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (100_000, 100_000)); c.main()"
DEEP_LINK = "neighbours?sample=shop&scaler=robust&neighbours.factor=1000.0&presenter=true&format=3"


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("browser"))
            item.add_marker(pytest.mark.slow)


@pytest.fixture(scope="session")
def browser():
    with sync_playwright() as playwright:
        if not (chromium := launch_chromium(playwright)):
            (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need chromium on PATH.")
        yield chromium


@pytest.fixture(scope="session")
def server_log(tmp_path_factory):
    return tmp_path_factory.mktemp("server") / "log"


@pytest.fixture(scope="session")
def server(browser, server_log):
    # A full garbage collection after every run would only slow the tests.
    environment = {"PYTHONDONTWRITEBYTECODE": "1", "STREAMLIT_RUNNER_POST_SCRIPT_GC": "false"}
    command = sys.executable, "-c", SMALL_FILES
    with server_log.open("w") as log, running_server(command=command, log=log, **environment) as address:
        yield address


@pytest.fixture
def visit(browser):
    visitors = []

    def open_address(address):
        visitors.append(Visitor(browser, address))
        return visitors[-1]

    yield open_address
    for visitor in visitors:
        visitor.page.context.close()


@pytest.fixture(scope="session")
def arrival(browser, server):
    """Starting a server and loading the app cost more than most tests do, so the tests share one visitor.

    It is the server's first and comes by a deep link. This notes what it saw, before any test moves it on.
    """
    visitor = Visitor(browser, f"{server}/{DEEP_LINK}")
    seen = SimpleNamespace(
        visitor=visitor,
        address=f"{server}/{DEEP_LINK}",
        blank_charts=visitor.blank_charts(),
        headline=visitor.headline.inner_text(),
        text=visitor.page.get_by_test_id("stMain").inner_text(),
        controls=visitor.page.get_by_role("combobox").filter(visible=True).count(),
    )
    visitor.page.get_by_text("Presenter view").click()
    visitor.choose("Scaler", "Standard")
    return seen


@pytest.fixture
def visitor(arrival):
    """The shared visitor, wherever the last test left it."""
    arrival.visitor.page.keyboard.press("Escape")
    arrival.visitor.page.set_viewport_size({"width": 1366, "height": 768})
    if arrival.visitor.page.get_by_role("switch", name="Presenter view", checked=True).count():
        arrival.visitor.page.get_by_text("Presenter view").click()
        arrival.visitor.settle()
    return arrival.visitor


@pytest.fixture
def on_penguins(visitor):
    """The shared visitor, with the sample as it first opens."""
    if not visitor.page.url.endswith("?sample=penguins"):
        visitor.open(PAGES["data"])
        if "sample=penguins" in visitor.page.url:  # opening another table forgets its settings
            visitor.upload(random_table(0, 5))
        visitor.choose("Or try a sample", "Palmer penguins")
    return visitor
