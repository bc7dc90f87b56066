import socket
from urllib.parse import parse_qs, urlsplit

import pandas as pd
import pytest
from playwright.sync_api import expect

from pages._ui.menu import PAGES
from tests.support import AWKWARD_NAMES, awkward_table, random_table


def test_a_deep_link_restores_its_view_on_a_cold_server(arrival, visitor):
    visitor.open(PAGES["data"])
    visitor.choose("Or try a sample", "Italian wines")  # which forgets the link's settings
    visitor.choose("Or try a sample", "Online shop customers (synthetic)")
    visitor.open(PAGES["neighbours"])
    assert visitor.headline.inner_text() != arrival.headline
    visitor.choose("Scaler", "Robust")
    visitor.choose("By", "× 1,000")
    visitor.page.get_by_text("Presenter view").click()
    visitor.settle()
    made, followed = (urlsplit(address) for address in (visitor.page.url, arrival.address))
    assert (made.path, parse_qs(made.query)) == (followed.path, parse_qs(followed.query))
    assert (visitor.headline.inner_text(), arrival.blank_charts, arrival.controls) == (arrival.headline, [], 2)
    assert "Scaled: robust" in arrival.text and "How this was computed" not in arrival.text
    visitor.page.get_by_text("Presenter view").click()
    visitor.choose("Scaler", "Standard")


def test_two_visitors_never_see_each_others_data_and_none_of_it_is_written_down(server, server_log, visitor, visit):
    table = random_table(0).assign(padding="x" * 25_000)  # past the size at which a server would spool it
    visitor.open(PAGES["data"])
    visitor.upload(table.add_prefix("Aardvark"), "same.csv")
    second = visit(f"{server}/data")  # which is not the page's own address
    expect(second.page.locator("h1")).to_have_text(PAGES["data"].question)
    assert "Aardvark" not in second.page.content() and not second.page.get_by_role("dialog").count()
    second.upload(table.add_prefix("Bandicoot"), "same.csv")
    visitors = {"Aardvark": visitor, "Bandicoot": second}
    for page in ("scalers", "neighbours"):
        for name, own in visitors.items():
            own.open(PAGES[page])
            seen = own.page.content()
            assert [other for other in visitors if other in seen] == [name]
            assert "?" not in own.page.url
    written = server_log.read_text() + " ".join(url for own in visitors.values() for url in own.requests)
    assert server in server_log.read_text() and not any(word in written for word in (*visitors, "same.csv"))


def test_awkward_names_are_drawn_on_every_page_and_in_the_briefing_with_no_outside_request(server, visitor, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(0.5)
        trap = f"http://127.0.0.1:{listener.getsockname()[1]}/a.png"
        names = [f"![x]({trap})", f"<img src='{trap}'>", "visits"]
        frame = pd.concat([random_table(0).set_axis(names, axis="columns"), awkward_table()], axis="columns")
        frame["label"] = frame["label"].replace("**up**", f"![y]({trap})")
        visitor.open(PAGES["data"])
        visitor.upload(frame, "![z](a.png).csv")
        for page in sorted(PAGES, key=lambda page: page == "briefing"):
            visitor.open(PAGES[page])
            assert (
                page in ("answer", "shape", "coefficients", "recipe", "briefing", "calculator", "guide")
                or visitor.blank_charts() == []
            ), page
            if page == "coefficients":
                text = visitor.page.get_by_test_id("stMain").inner_text()
                assert all(name in text for name in AWKWARD_NAMES)
            if page in ("data", "scalers", "neighbours", "coefficients"):
                visitor.page.get_by_role("button", name="Add to briefing").first.click()
                expect(visitor.page.get_by_role("button", name="In the briefing")).to_be_visible()
                visitor.settle()
            for name in AWKWARD_NAMES[2:4] if page == "scalers" else ():
                visitor.choose("Drag the extreme value of", name)
                expect(visitor.charts.first).to_contain_text(name)
                assert visitor.blank_charts() == []
        visitor.page.get_by_role("textbox", name="1. The question").fill(names[1])
        visitor.page.keyboard.press("Enter")
        expect(visitor.page.frame_locator("iframe").locator("h1")).to_have_text(names[1])
        visitor.settle()
        with visitor.page.expect_download() as download:
            visitor.page.get_by_role("button", name="HTML").click()
        download.value.save_as(file := tmp_path / "briefing.html")
        assert [url for url in visitor.requests if not url.startswith((server, "data:", "blob:"))] == []
        reader, requests = visitor.page.context.new_page(), []
        reader.on("request", lambda request: requests.append(request.url))
        reader.goto(file.as_uri())
        expect(reader.locator("body")).to_contain_text(names[0])
        assert reader.evaluate("[...document.images].filter(image => image.naturalWidth).length") >= 2
        assert [url for url in requests if not url.startswith("data:")] == [file.as_uri()]
        with pytest.raises(TimeoutError):
            listener.accept()

        # The listener does hear a request that is really made.
        reader.goto(f"{server}/_stcore/health")
        reader.evaluate("address => { new Image().src = address; }", trap)
        listener.settimeout(10)
        listener.accept()[0].close()
        reader.close()
