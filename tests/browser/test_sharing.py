import socket
import sys

import numpy as np
import pandas as pd
import pytest
from playwright.sync_api import expect

from pages._ui.shell import PAGES
from tests.browser.visitor import running_server
from tests.support import random_table

# No file of the server's may pass 100 kB, so an upload that is written to disk fails.
SMALL_FILES = "import resource as r, samescale.cli as c; r.setrlimit(r.RLIMIT_FSIZE, (100_000, 100_000)); c.main()"


def test_a_link_restores_its_view_on_a_cold_server(server, visit):
    first = visit(server)
    first.choose("Or try a sample", "Online shop customers (synthetic)")
    first.open(PAGES["neighbours"])
    untouched = first.headline.inner_text()
    first.choose("Scaler", "Robust")
    first.choose("By", "× 1,000")
    first.page.get_by_text("Presenter view").click()
    first.settle()
    assert first.headline.inner_text() != untouched
    with running_server() as cold:
        second = visit(first.page.url.replace(server, cold))
        expect(second.headline).to_have_text(first.headline.inner_text())
        expect(second.charts.first).to_contain_text("Scaled: robust")
        assert second.page.get_by_role("combobox").filter(visible=True).count() == 2
        expect(second.page.get_by_text("How this was computed")).to_have_count(0)


def test_two_visitors_never_see_each_others_data_and_none_of_it_is_written_down(visit, tmp_path):
    values = np.random.default_rng(0).lognormal(size=(25_000, 3)) * [1, 30, 900]
    command = (sys.executable, "-c", SMALL_FILES)
    with (
        (tmp_path / "log").open("w") as log,
        running_server(command=command, log=log, PYTHONDONTWRITEBYTECODE="1") as address,
    ):
        visitors = {name: visit(address) for name in ("Aardvark", "Bandicoot")}
        for name, visitor in visitors.items():
            visitor.upload(pd.DataFrame(values).add_prefix(name), "same.csv")
        for page in ("scalers", "neighbours", "segments"):
            for name, visitor in visitors.items():
                visitor.open(PAGES[page])
                seen = visitor.page.content()
                assert [other for other in visitors if other in seen] == [name]
                assert "?" not in visitor.page.url
        assert "Aardvark" not in visit(address).page.content()
    written = (tmp_path / "log").read_text() + " ".join(url for v in visitors.values() for url in v.requests)
    assert not any(word in written for word in (*visitors, "same.csv"))


def test_neither_the_app_nor_its_briefing_makes_an_outside_request(server, visit, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(0.5)
        trap = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png"
        names = [f"![x]({trap})", f"<img src='{trap}'>", "visits"]
        frame = random_table(0, 40).set_axis(names, axis="columns").assign(label=[f"![y]({trap})", "plain"] * 20)
        visitor = visit(server)
        visitor.upload(frame, "![z](a.png).csv")
        for name in [*(name for name in PAGES if name != "briefing"), "briefing"]:
            visitor.open(PAGES[name])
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
        visitor.page.goto(server)
        visitor.page.evaluate("address => { new Image().src = address; }", trap)
        listener.settimeout(10)
        listener.accept()[0].close()
