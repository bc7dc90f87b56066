"""Clicks at speed, with pauses and while the page is working lose nothing, and what is forgotten is gone."""

import http.client
import io
import sys
import zipfile

import pytest
from playwright.sync_api import expect

from pages._ui.menu import PAGES
from tests.browser.visitor import running_server, wait_until
from tests.support import houses, subscribers, visits


def button(visitor, name):
    return visitor.page.get_by_role("button", name=name).filter(visible=True).first


def twice(visitor, name, pause):
    """On one spot, whatever has come to be there."""
    button(visitor, name).scroll_into_view_if_needed()
    box = button(visitor, name).bounding_box()
    for _ in range(2):
        visitor.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        visitor.page.wait_for_timeout(pause)
    visitor.settle()


def steps(visitor):
    return visitor.page.locator("[class*=st-key-step-] [data-testid=stText]").all_inner_texts()


def test_clicks_while_the_cards_are_being_worked_out(visitor):
    visitor.open(PAGES["data"])
    visitor.upload(houses(20), "first.csv")
    visitor.start_opening(PAGES["answer"])
    expect(visitor.page.locator("h1")).to_contain_text("Samescale")
    visitor.send("upload", "churn.csv", subscribers(1_500).to_csv(index=False).encode())
    expect(visitor.page.get_by_text("In use: churn.csv")).to_be_visible()
    assert "table" in zipfile.ZipFile(io.BytesIO(visitor.download("Save project"))).namelist()
    visitor.page.get_by_text("Presenter view").click()
    expect(visitor.page.get_by_text("In use: churn.csv")).to_have_count(0)
    visitor.page.get_by_text("Presenter view").click()
    visitor.open(PAGES["data"])
    expect(visitor.page.get_by_text("Set aside: first.csv")).to_be_visible()


@pytest.mark.parametrize("pause", [0, 400])
def test_a_double_click_is_one_action_and_undo_outlasts_a_reload(visitor, pause):
    visitor.open(PAGES["data"])
    visitor.upload(houses(50 + pause).rename(columns={"Noise": f"Noise {pause}"}))
    visitor.open(PAGES["shape"])
    twice(visitor, "Add the step", pause)
    visitor.choose("Add a step", "Calculate")
    twice(visitor, "Add the step", pause)
    both = steps(visitor)
    twice(visitor, "Remove step 1", pause)
    assert len(both) == 2 and len(steps(visitor)) == 1
    if pause:
        visitor.reload()
        button(visitor, "Undo").click()
        expect(visitor.page.get_by_text(both[0])).to_be_visible()
        visitor.page.get_by_test_id("stDataFrame").hover()
        expect(visitor.page.get_by_role("button", name="Search")).to_be_visible()
        expect(visitor.page.get_by_role("button", name="Download as CSV")).to_be_hidden()


def test_a_double_click_leaves_out_one_columns_extremes_only(visitor):
    frame = visits(0, 60).assign(Spend=[9_000, 5_000, *range(58)], Age=[*range(59), 2_000])
    visitor.open(PAGES["data"])
    visitor.upload(frame, rows="rows")
    visitor.open(PAGES["scalers"])
    visitor.tab("Extremes")
    twice(visitor, "Leave their rows out", 0)
    visitor.open(PAGES["shape"])
    assert [line.partition(":")[0] for line in steps(visitor)] == [
        f"{number}. Leave out the row on line {number + 1} of the file" for number in (1, 2)
    ]


def test_the_button_under_a_full_box_of_summaries_stays_under_the_pointer(visitor):
    visitor.page.set_viewport_size({"width": 1280, "height": 720})
    visitor.open(PAGES["data"])
    visitor.upload(visits(1, 60), rows="rows")
    visitor.open(PAGES["shape"])
    visitor.choose("Add a step", "Roll up")
    visitor.page.get_by_role("combobox", name="With").click()
    add = visitor.page.locator("[class*=st-key-add-step] button")
    for summary in ("Highest Rating", "Highest Spend", "Highest Sales"):
        visitor.page.keyboard.type(summary)
        visitor.page.keyboard.press("Enter")
        visitor.settle()
    add.click(delay=200)
    expect(visitor.page.get_by_text("1. Roll up to one row for each")).to_be_visible()


def test_a_pause_in_the_calculator_joins_no_example_to_what_is_typed(visitor):
    visitor.open(PAGES["calculator"])
    visitor.type("Minimum", "40", "160", "100", "")
    visitor.settle()
    visitor.page.keyboard.type("15")
    visitor.type("Value to scale", "130", "")
    expect(visitor.headline).to_contain_text("130 is a z-score of 2 and 0.75 on the min-max scale.")


def test_forgetting_reaches_a_duplicated_tab_a_download_and_a_table_that_was_set_aside(visitor):
    visitor.open(PAGES["data"])
    visitor.upload(houses(33), "secret.csv")
    with visitor.page.context.expect_page() as opened:
        visitor.page.evaluate("window.open(location.href)")  # which copies the tab's storage, as Duplicate does
    expect((duplicate := opened.value).get_by_text("In use: secret.csv")).to_be_visible()
    with duplicate.expect_download() as download:
        duplicate.get_by_role("button", name="Save project").filter(visible=True).click()
    visitor.choose("Or try a sample", "Italian wines")
    visitor.reload()
    expect(visitor.page.get_by_text("Set aside: secret.csv")).to_be_visible()
    assert visitor.page.request.get(download.value.url).ok
    button(visitor, "Forget it").click()
    expect(duplicate.get_by_role("heading", name="Your table is forgotten")).to_be_visible()
    expect(visitor.page.get_by_text("secret.csv")).to_have_count(0)
    assert not visitor.page.request.get(download.value.url).ok
    duplicate.close()


WATCHED = """
import sys, threading, time, weakref
from samescale.study.source import Upload
from streamlit.web.cli import main
uploads, made = [], Upload.__init__
def remember(upload, *arguments, **keywords):
    made(upload, *arguments, **keywords)
    if upload.name == "secret.csv":
        uploads.append(weakref.ref(upload))
Upload.__init__ = remember
def watch():
    while True:
        time.sleep(0.1)
        print("held" if any(upload() for upload in uploads) else "gone", flush=True)
threading.Thread(target=watch, daemon=True).start()
main(["run", "dashboard.py", "--server.address", "127.0.0.1", "--server.port", sys.argv[-1]])
"""


def test_when_its_time_is_up_a_session_that_has_ended_lets_go_though_nobody_visits(visit, tmp_path):
    command = sys.executable, "-c", WATCHED
    with (
        (tmp_path / "log").open("w") as log,
        running_server(command=command, log=log, SAMESCALE_KEEP_MINUTES="0") as address,
    ):
        visitor = visit(f"{address}/data")
        visitor.upload(houses(), "secret.csv")
        visitor.open(PAGES["scalers"])
        assert (tmp_path / "log").read_text().split()[-1] == "held"
        visitor.page.context.close()
        wait_until(lambda: (tmp_path / "log").read_text().split()[-1] == "gone")


def test_the_command_answers_only_to_its_own_names(visitor, server):
    def status(host):
        connection = http.client.HTTPConnection(server.removeprefix("http://"))
        upgrade = {"Connection": "Upgrade", "Upgrade": "websocket", "Sec-WebSocket-Version": "13"}
        headers = {**upgrade, "Sec-WebSocket-Key": "AAAAAAAAAAAAAAAAAAAAAA==", "Host": host, "Origin": f"http://{host}"}
        connection.request("GET", "/_stcore/stream", headers=headers)
        return connection.getresponse().status

    assert [status(host) for host in ("localhost", "elsewhere.test")] == [101, 403]
