"""A tab comes back to its work, and nothing else does."""

from playwright.sync_api import expect

from pages._ui.menu import PAGES
from tests.browser.visitor import Visitor, running_server
from tests.support import houses

GONE = "Your table is no longer here"
KEY = "sessionStorage.getItem('samescale-key')"
NOTE_SOCKETS = """window.sockets = [];
window.WebSocket = class extends WebSocket { constructor(...given) { super(...given); sockets.push(this); } };"""


def test_a_reload_keeps_the_work_a_copied_address_does_not_and_a_project_outlives_forgetting(visitor):
    visitor.open(PAGES["data"])
    visitor.upload(houses(), "mine.csv")
    visitor.open(PAGES["scalers"])
    visitor.tab("One column")
    visitor.choose("Column", "Noise")
    said = visitor.headline.inner_text()
    visitor.reload()
    assert (visitor.headline.inner_text(), "?" in visitor.page.url) == (said, False)

    other_tab = visitor.page.context.new_page()
    other_tab.goto(visitor.page.url)
    expect(other_tab.get_by_text("House sales (synthetic) ·")).to_be_visible()
    other_tab.close()

    visitor.open(PAGES["data"])
    project = visitor.download("Save project")
    visitor.page.get_by_role("button", name="Forget this table").click()
    expect(visitor.page.get_by_role("heading", name="Your table is forgotten")).to_be_visible()
    visitor.reload()
    expect(visitor.page.locator("h1")).to_have_text(GONE)
    assert not visitor.charts.count()

    visitor.send("upload", "mine.samescale", project)
    expect(visitor.page.get_by_text("mine.csv: 200 rows")).to_be_visible()
    visitor.open(PAGES["scalers"])
    assert visitor.headline.inner_text() == said


def test_under_plain_streamlit_a_lost_session_comes_back_and_the_size_limit_is_ours(browser):
    settings = {"STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL": "0", "STREAMLIT_SERVER_MAX_UPLOAD_SIZE": "1"}
    with running_server(plain=True, SAMESCALE_MAX_MB="3", **settings) as address:
        visitor = Visitor(browser, f"{address}/data", NOTE_SOCKETS)
        visitor.upload(houses().assign(padding="x" * 10_000), "two megabytes.csv")
        visitor.choose("Target", "Area")
        key = visitor.page.evaluate(KEY)
        visitor.page.evaluate("sockets.at(-1).close()")
        visitor.page.wait_for_function(f"old => ({KEY}) !== old", arg=key)  # each session has its own
        visitor.open(PAGES["scalers"])
        expect(visitor.page.get_by_text("two megabytes.csv · 200 rows · 3 features · target: Area")).to_be_visible()
        visitor.page.context.close()
