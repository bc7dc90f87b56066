"""Retake the README's picture: python -m docs.take_screenshots."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.visitor import Visitor, launch_chromium, running_server

if __name__ == "__main__":
    with sync_playwright() as playwright, running_server() as address:
        page = Visitor(launch_chromium(playwright), address).page
        page.set_viewport_size({"width": 1366, "height": 640})
        page.wait_for_timeout(2_000)
        page.screenshot(path=Path(__file__).parent / "images/answer.png")
