"""Retake the images in the docs: python -m docs.take_screenshots."""

from pathlib import Path

from playwright.sync_api import sync_playwright

from tests.browser.visitor import Visitor, launch_chromium, running_server

# Each page's query.
VIEWS = {
    "answer": "",
    "coefficients": "sample=hotel&coefficients.focus=Lead+time&coefficients.step.Lead+time=30",
    "recipe": "sample=hotel",
}


def main() -> None:
    with sync_playwright() as playwright, running_server() as address:
        browser = launch_chromium(playwright)
        for name, query in VIEWS.items():
            visitor = Visitor(browser, f"{address}/{name}?{query}")
            visitor.page.wait_for_timeout(2_000)
            if name != "answer" and visitor.blank_charts():
                raise SystemExit(f"A chart on the {name} page is blank.")
            visitor.page.screenshot(path=Path(__file__).parent / "images" / f"{name}.png")


if __name__ == "__main__":
    main()
