"""Correct a reading by pointing at the file's lines."""

import re

from playwright.sync_api import expect

from pages._ui.menu import PAGES

FILE = b"Staff\nname,height,mass\n<b>Ann</b>,1.5,60\nBo,1.75,82\nCy,1.6,71\nDi,1.9,95\nEd,1.8,64\nTotal,8.55,372\n"


def point(visitor, line, action):
    visitor.page.get_by_role("button", name=f"Line {line}", exact=True).first.click()
    visitor.page.get_by_role("button", name=action).click()


def expect_rows(visitor, count):
    expect(visitor.page.get_by_text(f"staff.csv: {count} rows,")).to_be_visible()
    visitor.settle()


def test_rows_are_dropped_put_back_and_kept_over_a_reload(visitor):
    visitor.open(PAGES["data"])
    visitor.send("upload", "staff.csv", FILE)
    expect_rows(visitor, 5)
    expect(visitor.page.locator('tr[data-line="3"]')).to_contain_text("<b>Ann</b>")
    visitor.page.get_by_label("Go to line").press_sequentially("3")
    for key in ("Enter", "ArrowDown", "Shift+Tab", "Tab"):
        visitor.page.keyboard.press(key)
    expect(visitor.page.get_by_role("button", name="Line 4", exact=True)).to_be_focused()
    point(visitor, 4, "Drop this row")
    expect_rows(visitor, 4)
    point(visitor, 8, "Keep this row")
    expect_rows(visitor, 5)
    visitor.page.get_by_role("button", name="Undo", exact=True).click()
    expect_rows(visitor, 4)
    visitor.reload()
    expect_rows(visitor, 4)
    expect(visitor.page.locator('tr[data-line="4"]')).to_have_class(re.compile("aside"))


def test_a_refused_file_is_opened_by_pointing_at_its_last_row(visitor):
    visitor.open(PAGES["data"])
    refused = FILE.replace(b"height", b"reach").replace(b"Total,8.55,372\n", b"x,1,2,3\n" * 4)
    visitor.send("upload", "staff.csv", refused)
    expect(visitor.page.get_by_text("That file could not be used")).to_be_visible()
    visitor.settle()
    point(visitor, 5, "This is the last row")
    expect_rows(visitor, 3)
