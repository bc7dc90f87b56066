import socket
import sys

import pandas as pd
import pytest
from playwright.sync_api import expect

from pages._ui.menu import PAGES
from tests.browser.visitor import running_server
from tests.support import AWKWARD_NAMES, awkward_table, random_table

# No file of the server's may pass 100 kB, so an upload that is written to disk fails.
SMALL_FILES = "import resource as r, samescale.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (100_000, 100_000)); c.main()"


def test_a_deep_link_restores_its_view_on_a_cold_server(server, visitor, visit):
    first = visitor
    first.choose("Or try a sample", "Online shop customers (synthetic)")
    first.open(PAGES["neighbours"])
    untouched = first.headline.inner_text()
    first.choose("Scaler", "Robust")
    first.choose("By", "× 1,000")
    first.page.get_by_text("Presenter view").click()
    first.settle()
    assert first.headline.inner_text() != untouched
    link, headline = first.page.url, first.headline.inner_text()
    first.page.get_by_text("Presenter view").click()
    first.choose("Scaler", "Standard")
    with running_server() as cold:
        second = visit(link.replace(server, cold))
        expect(second.headline).to_have_text(headline)
        assert second.blank_charts() == []
        expect(second.charts.first).to_contain_text("Scaled: robust")
        assert second.page.get_by_role("combobox").filter(visible=True).count() == 2
        expect(second.page.get_by_text("How this was computed")).to_have_count(0)
        second.open(PAGES["scalers"])
        second.page.goto(f"{cold}/data")
        expect(second.page.locator("h1")).to_have_text(PAGES["data"].question)
        expect(second.page.get_by_role("dialog")).to_have_count(0)


def test_two_visitors_never_see_each_others_data_and_none_of_it_is_written_down(visit, tmp_path):
    table = random_table(0).assign(padding="x" * 25_000)  # past the size at which a server would spool it
    command = (sys.executable, "-c", SMALL_FILES)
    with (
        (tmp_path / "log").open("w") as log,
        running_server(command=command, log=log, PYTHONDONTWRITEBYTECODE="1") as address,
    ):
        visitors = {name: visit(address) for name in ("Aardvark", "Bandicoot")}
        for name, visitor in visitors.items():
            visitor.upload(table.add_prefix(name), "same.csv")
        for page in ("scalers", "neighbours"):
            for name, visitor in visitors.items():
                visitor.open(PAGES[page])
                seen = visitor.page.content()
                assert [other for other in visitors if other in seen] == [name]
                assert "?" not in visitor.page.url
        assert "Aardvark" not in visit(address).page.content()
    written = (tmp_path / "log").read_text() + " ".join(url for v in visitors.values() for url in v.requests)
    assert not any(word in written for word in (*visitors, "same.csv"))


def test_awkward_names_are_drawn_on_every_page_and_in_the_briefing_with_no_outside_request(server, visit, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(0.5)
        trap = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png"
        names = [f"![x]({trap})", f"<img src='{trap}'>", "visits"]
        frame = pd.concat([random_table(0).set_axis(names, axis="columns"), awkward_table()], axis="columns")
        frame["label"] = frame["label"].replace("**up**", f"![y]({trap})")
        visitor = visit(server)
        visitor.upload(frame, "![z](a.png).csv")
        for page in sorted(PAGES, key=lambda page: page == "briefing"):
            visitor.open(PAGES[page])
            assert page in ("briefing", "calculator", "guide") or visitor.blank_charts() == [], page
            if page == "coefficients":
                text = visitor.page.get_by_test_id("stMain").inner_text()
                assert all(name in text for name in AWKWARD_NAMES)
            for name in AWKWARD_NAMES[2:4] if page == "scalers" else ():
                visitor.choose("Column", name)
                expect(visitor.charts.first).to_contain_text(name)
                assert visitor.blank_charts() == []
        visitor.page.get_by_role("textbox", name="Title").fill(names[1])
        visitor.page.get_by_role("button", name="Build the briefing").click()
        expect(visitor.page.frame_locator("iframe").locator("h1")).to_have_text(names[1])
        visitor.settle()
        with visitor.page.expect_download() as download:
            visitor.page.get_by_role("button", name="HTML").click()
        download.value.save_as(file := tmp_path / "briefing.html")
        assert [url for url in visitor.requests if not url.startswith((server, "data:", "blob:"))] == []
        visitor.requests.clear()
        visitor.page.goto(file.as_uri())
        expect(visitor.page.locator("body")).to_contain_text(names[0])
        assert visitor.page.evaluate("[...document.images].filter(image => image.naturalWidth).length") >= 6
        assert [url for url in visitor.requests if not url.startswith("data:")] == [file.as_uri()]
        with pytest.raises(TimeoutError):
            listener.accept()
        # The listener does hear a request that is really made.
        visitor.page.goto(f"{server}/_stcore/health")
        visitor.page.evaluate("address => { new Image().src = address; }", trap)
        listener.settimeout(10)
        listener.accept()[0].close()
