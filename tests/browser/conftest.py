import os
import shutil

import pytest
from playwright.sync_api import sync_playwright

from pages._ui.menu import PAGES
from tests.browser.visitor import Visitor, running_server
from tests.support import random_table


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    for item in items:
        if "browser" in getattr(item, "fixturenames", ()):
            item.add_marker(pytest.mark.xdist_group("browser"))


@pytest.fixture(scope="session")
def browser():
    path = shutil.which("chromium") or shutil.which("chromium-browser")
    if path is None:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("Browser tests need chromium on PATH.")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=["--disable-background-networking"])


@pytest.fixture(scope="session")
def server(browser):
    with running_server() as address:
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
def regular(browser, server):
    """Loading the app costs a browser more than most tests do, so those that can share one visitor."""
    return Visitor(browser, server)


@pytest.fixture
def visitor(regular):
    """The shared visitor on the Data page, with the sample as it first opens."""
    regular.page.keyboard.press("Escape")
    regular.page.set_viewport_size({"width": 1366, "height": 768})
    regular.open(PAGES["data"])
    if not regular.page.url.endswith("?sample=penguins"):
        regular.upload(random_table(0, 5))
        regular.choose("Or try a sample", "Palmer penguins")
    return regular
