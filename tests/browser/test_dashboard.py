import io
import re

import pandas as pd
import pytest
from playwright.sync_api import expect

import samescale as ss
from pages._ui.menu import PAGES
from tests.browser.visitor import HAS_MARKS, wait_until
from tests.support import sample


def test_the_blank_chart_check_can_fail(on_penguins):
    visitor = on_penguins
    visitor.open(PAGES["data"])
    assert visitor.blank_charts() == []
    visitor.charts.first.evaluate("chart => chart.querySelectorAll('.role-mark > *').forEach(mark => mark.remove())")
    assert not visitor.charts.first.evaluate(HAS_MARKS)


def test_the_scaled_table_downloads(on_penguins):
    visitor = on_penguins
    visitor.open(PAGES["scalers"])
    expect(visitor.charts.first).to_be_visible()
    expect(visitor.page.get_by_test_id("stElementToolbar").filter(visible=True)).to_have_count(0)
    visitor.page.get_by_role("button", name="Download the scaled table").click()
    with visitor.page.expect_download() as download:
        visitor.page.get_by_test_id("stPopoverBody").get_by_role("button", name="Min-max").click()
    table = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    assert table["Body mass"].agg(["min", "max"]).tolist() == [0, 1]
    pd.testing.assert_frame_equal(table[["Species", "Sex", "Year"]], sample("penguins")[["Species", "Sex", "Year"]])


def test_the_recipe_downloads_and_applies(on_penguins):
    visitor = on_penguins
    visitor.open(PAGES["recipe"])
    with visitor.page.expect_download() as download:
        visitor.page.get_by_role("button", name="Download the recipe").click()
    recipe = ss.Recipe.load(download.value.path())
    assert recipe.apply(sample("penguins"))["Body mass"].agg(["mean", "std"]).round(9).tolist() == [0, 1]


def test_the_model_grid_fills_in(visitor):
    visitor.open(PAGES["data"])
    visitor.choose("Or try a sample", "Students (synthetic)")
    visitor.page.keyboard.press("Escape")  # it must not clear the choice
    visitor.settle()
    visitor.start_opening(PAGES["models"])
    expect(visitor.page.get_by_text("of 8 models scored")).to_be_visible()
    expect(visitor.headline).to_contain_text("gradient descent")
    expect(visitor.page.get_by_text("target: GPA")).to_be_visible()
    visitor.settle()
    assert visitor.blank_charts() == []


def test_dragging_the_extreme_value_and_switching_the_scaler_need_no_trip_to_the_server(on_penguins):
    visitor = on_penguins
    visitor.open(PAGES["scalers"])
    assert visitor.blank_charts() == []
    chart, received, seen = visitor.charts.first, visitor.received, set()
    for act in (lambda: None, chart.get_by_label("Min-max").click, lambda: chart.get_by_role("slider").press("End")):
        act()
        wait_until(lambda: chart.locator("svg.marks").inner_html() not in seen)
        seen.add(chart.locator("svg.marks").inner_html())
    assert visitor.received == received


def test_clicking_a_point_picks_its_row(visitor):
    visitor.open(PAGES["neighbours"])
    first_cell = visitor.page.locator(".grid td").first
    for point in (-1, 0):
        before = first_cell.inner_text()
        assert visitor.blank_charts() == []
        box = visitor.charts.first.locator(".mark-symbol.role-mark").first.locator("path").nth(point).bounding_box()
        visitor.page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect(first_cell).not_to_have_text(before)
        visitor.settle()
        expect(visitor.page.get_by_role("combobox", name="Row").first).to_have_value(first_cell.inner_text())


@pytest.mark.parametrize(("page", "panels"), [("scalers", 2), ("segments", 4)])
def test_on_a_phone_each_stacked_panel_names_its_rows(visit, server, page, panels):
    visitor = visit(f"{server}/{page}")
    name = visitor.charts.first.locator(".role-axis-label").get_by_text(re.compile("Floor area$")).first.text_content()
    expect(named := visitor.charts.first.get_by_text(name, exact=True)).to_have_count(1)
    visitor.page.set_viewport_size({"width": 390, "height": 768})
    visitor.reload()
    expect(named.nth(panels - 1)).to_be_visible()


@pytest.mark.parametrize(("page", "width"), [("segments", 1280), ("segments", 390), ("scalers", 390), ("leakage", 390)])
def test_no_word_of_a_chart_is_cut_off_at_its_side(visit, server, page, width):
    visitor = visit(f"{server}/{page}")
    visitor.page.set_viewport_size({"width": width, "height": 768})
    visitor.reload()
    assert not visitor.blank_charts()
    cut = """chart => {
        const frame = chart.parentElement.parentElement.getBoundingClientRect();
        const sticksOut = box => box.width && (box.left < frame.left || box.right > frame.right);
        const words = [...chart.querySelectorAll('text')];
        return words.filter(word => sticksOut(word.getBoundingClientRect())).map(word => word.textContent);
    }"""
    assert visitor.charts.first.evaluate(cut) == []


def test_on_a_phone_both_neighbour_plots_and_the_bar_fit_the_screen(visitor):
    visitor.open(PAGES["neighbours"])
    visitor.page.set_viewport_size({"width": 390, "height": 768})
    visitor.reload()
    expect(visitor.charts.first).to_contain_text("Scaled: standard")
    visitor.settle()
    assert visitor.blank_charts() == []
    raw, scaled = (visitor.charts.first.get_by_text(t, exact=True).bounding_box() for t in ("Raw", "Scaled: standard"))
    assert scaled["y"] > raw["y"] + 200 and visitor.charts.first.locator("svg.marks").bounding_box()["width"] < 390
    assert visitor.page.locator(".st-key-bar").bounding_box()["height"] < 90
    hidden_widths = visitor.page.locator(".grid").evaluate_all("all => all.map(t => t.scrollWidth - t.clientWidth)")
    assert set(hidden_widths) == {0}
