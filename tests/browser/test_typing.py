"""Type as fast as keys can be sent, and click straight afterwards."""

import io

import pandas as pd
import pytest
from playwright.sync_api import expect
from pptx import Presentation

from pages._ui.menu import PAGES
from tests.support import houses


@pytest.fixture
def on_houses(visitor):
    visitor.open(PAGES["data"])
    visitor.choose("Or try a sample", "Italian wines")  # so that no setting of an earlier test is carried over
    visitor.upload(houses(), "houses.csv", "houses")
    return visitor


def test_a_download_has_the_text_typed_just_before_the_click(on_houses):
    visitor = on_houses
    visitor.open(PAGES["segments"])
    visitor.page.get_by_text("Rename them").click()
    visitor.type("Segment 1", "Old", "Large", "Small")
    table = pd.read_csv(io.BytesIO(visitor.download("Table with segments")))
    assert {"Old", "Large", "Small"} <= set(table["Segment"])

    visitor.open(PAGES["recipe"])
    visitor.page.get_by_role("radio", name="SQL").click()
    visitor.type("Table", "sales.houses")
    query = visitor.download("Download scale.sql").decode()
    assert 'FROM "sales"."houses"' in query and "'Small'" in query

    visitor.open(PAGES["briefing"])
    remove = visitor.page.get_by_role("button", name="Remove slide")
    for left in range(remove.count() - 1, 0, -1):  # all but one finding
        remove.last.click()
        expect(remove).to_have_count(left)
        visitor.settle()
    expect(visitor.page.get_by_role("button", name="HTML")).to_be_visible()
    visitor.type("1. The question", "House prices")
    assert b">House prices</h1>" in visitor.download("HTML")
    visitor.type("Your remark", "For Tuesday")
    summary = Presentation(io.BytesIO(visitor.download("PowerPoint"))).slides[0]
    assert "For Tuesday" in summary.notes_slide.notes_text_frame.text
    visitor.type("Title of slide 2", "Size is all")
    assert Presentation(io.BytesIO(visitor.download("PowerPoint"))).slides[1].shapes.title.text == "Size is all"


def test_quick_entries_are_all_taken_or_refused_beside_their_box(on_houses):
    visitor = on_houses
    visitor.open(PAGES["segments"])
    visitor.tab("A new row")
    visitor.type("Area", "1,200", "1987", "0,5")
    visitor.page.keyboard.press("Enter")
    values = visitor.page.get_by_role("table", name="Scaled as the table's own rows were").locator("td:nth-child(3)")
    expect(values).to_have_text(["1,200", "1987", "0.5"])
    visitor.settle()
    expect(visitor.box("Noise")).to_be_focused()
    expect(visitor.box("Noise")).to_be_in_viewport()

    visitor.tab("Who is in each")
    visitor.page.get_by_text("More settings").click()
    visitor.type("Weight of Area", "-2", "150", "3")
    visitor.page.keyboard.press("Enter")
    for box, refused in {"Weight of Area": "“-2” is not", "Weight of Year built": "“150” is not"}.items():
        expect(remark := visitor.page.get_by_text(refused)).to_be_visible()
        visitor.settle()
        assert 0 < remark.bounding_box()["y"] - visitor.box(box).bounding_box()["y"] < 60
    visitor.open(PAGES["data"])
    visitor.page.get_by_role("button", name="Save or share").click()
    assert b'"segments.weights": {\n      "Noise": 3.0\n    }' in visitor.download("Download the settings")


def test_roles_and_units_keep_up_and_stay_where_they_are(on_houses):
    visitor = on_houses
    visitor.box("Unit of Area").click()
    place = visitor.box("Unit of Area").bounding_box()["y"]
    visitor.page.keyboard.type("sq ft")
    visitor.choose("Role of Noise", "identifier")
    expect(visitor.page.get_by_text("600 sq ft to").or_(visitor.page.get_by_text("sq ft · SD"))).to_be_visible()
    expect(visitor.headline).to_contain_text("the spread of Year built")
    assert abs(visitor.box("Unit of Area").bounding_box()["y"] - place) < 150
    visitor.choose("Role of Area", "0/1 flag")
    expect(visitor.page.get_by_text("“Area” cannot be a 0/1 flag")).to_be_in_viewport()
    expect(visitor.page.get_by_role("combobox", name="Role of Area")).to_have_value("quantity")


def test_a_choice_under_change_follows_a_change_made_elsewhere(on_houses):
    visitor = on_houses
    visitor.open(PAGES["scalers"])
    visitor.page.get_by_role("button", name="Change").click()
    visitor.choose("Target", "Area")
    visitor.page.keyboard.press("Escape")
    visitor.open(PAGES["data"])
    visitor.choose("Target", "Noise")
    visitor.open(PAGES["scalers"])
    visitor.choose("Drag the extreme value of", "Area")
    expect(visitor.page.get_by_text("target: Noise")).to_be_visible()


def test_the_uploader_shows_no_file_that_is_not_in_use(on_houses):
    visitor = on_houses
    visitor.send("upload", "empty.csv", b"a,b\n")
    expect(visitor.page.get_by_text("could not be used")).to_be_in_viewport()
    visitor.settle()
    expect(visitor.page.locator(".st-key-upload")).not_to_contain_text(".csv")
    expect(visitor.page.get_by_text("In use: houses.csv")).to_be_visible()
    visitor.page.get_by_role("button", name="Dismiss").click()


def test_a_remark_under_one_box_does_not_swallow_the_next_entry(on_houses):
    visitor = on_houses
    visitor.open(PAGES["segments"])
    visitor.tab("A new row")
    visitor.type("Area", "9000000")
    visitor.page.keyboard.press("Enter")
    expect(visitor.page.get_by_text("That is outside anything in the table.")).to_be_visible()
    visitor.settle()
    visitor.type("Area", "8000000", "1987")
    expect(visitor.box("Year built")).to_have_value("1987")


def test_an_entry_survives_a_click_straight_to_another_page(on_houses):
    visitor = on_houses
    visitor.type("Unit of Area", "acres")
    visitor.open(PAGES["scalers"])  # one click away: opening a menu first would give the entry time to arrive
    visitor.open(PAGES["data"])
    expect(visitor.box("Unit of Area")).to_have_value("acres")


def test_of_two_quick_clicks_on_pages_after_typing_the_last_one_counts(on_houses):
    visitor = on_houses
    visitor.page.evaluate("""() => {
        const wait = window.setTimeout;  // a busy browser runs its timers late
        window.setTimeout = (run, ms, ...rest) => wait(run, ms > 100 && ms <= 300 ? 2000 : ms, ...rest);
    }""")
    visitor.type("Unit of Area", "acres")
    visitor.start_opening(PAGES["scalers"])
    visitor.page.wait_for_timeout(350)
    visitor.open(PAGES["coefficients"])
    visitor.page.wait_for_timeout(2_000)
    address = visitor.page.url
    visitor.reload()  # the next test gets the browser's own timers
    assert "/coefficients" in address


def test_a_step_has_the_value_typed_just_before_the_click(on_houses):
    visitor = on_houses
    visitor.open(PAGES["shape"])
    visitor.box("Value").fill("2,500")
    visitor.page.get_by_role("button", name="Add the step").click()
    expect(visitor.page.get_by_text("1. Keep rows where")).to_be_visible()
    visitor.reload()
    assert len(pd.read_csv(io.BytesIO(visitor.download("Download this table")))) == (houses()["Area"] >= 2_500).sum()
