import io

import pandas as pd
import pytest
from pptx import Presentation

import samescale as ss
from pages._ui.menu import PAGES
from tests.app.driver import App
from tests.support import houses, random_table


def test_the_four_main_pages_are_in_the_bar_itself():
    assert not any(PAGES[name].group for name in ("scalers", "leakage", "neighbours", "coefficients"))


def test_the_home_page_answers_and_its_three_files_agree():
    app = App().upload(random_table(0)).set("row_noun", "plot").open("answer")
    assert "plots" in app.headline("answer")
    scaled = app.downloaded_table("download-scaled")
    expected = ss.Recipe.load(app.download("download-recipe.json")).apply(random_table(0))
    pd.testing.assert_frame_equal(scaled, expected)
    slides = Presentation(io.BytesIO(app.download("download-briefing.pptx"))).slides
    assert app.headline("answer") == f"{slides[0].shapes.title.text}."
    assert "cards" in app.click("job-segments").sections
    assert app.open("briefing").value("job") == "segments"


@pytest.mark.parametrize("frame", [random_table(0), random_table(0).assign(wild=[1e200, *range(59)])])
def test_with_nothing_that_can_be_checked_the_home_page_gives_no_advice(frame):
    app = App().upload(frame)
    if "wild" not in frame:
        app.set("features", [])
    assert app.open("answer").headline("answer")
    assert not app.at.get_by_key("what-to-do").text


@pytest.mark.slow
def test_added_views_are_edited_reordered_and_removed():
    app = App().upload(houses()).open("scalers").set("scalers.column", "Area").click("add-column")
    assert app.at.button(key="add-column").disabled
    app.set("scalers.column", "Noise").click("add-column").click("add-all-columns").open("briefing")
    app.click("close-slide-2").click("arrow_upward-slide-1").set("slide.title:1", "Mine").set(
        "slide.remark:0", "Ask *me*"
    )
    slides = list(Presentation(io.BytesIO(app.download("download-briefing.pptx"))).slides)
    assert "Noise" in slides[1].shapes.title.text and slides[2].shapes.title.text == "Mine"
    assert "Ask *me*" in [
        line.text for shape in slides[1].shapes if shape.has_text_frame for line in shape.text_frame.paragraphs
    ]


def test_the_calculator_reports_only_what_it_was_given_and_compares_scores():
    app = App().open("calculator").set("calculator.Mean", 100).set("calculator.SD", 16)
    assert app.numbers("calculator") == [] and app.value("calculator.Median") == ""
    assert app.set("calculator.Value to scale", 36).numbers("calculator") == [36, -4]
    assert app.set("calculator.task", "scores").numbers("calculator") == [1.5, 1.4]
    assert "incomplete" in app.set("calculator.scores:0:value", 80).codes and not app.numbers("calculator")


def test_a_low_extreme_value_can_be_typed():
    frame = houses()
    app = App().upload(frame).open("scalers").set("scalers.column", "Area").set("whatif.shown", True)
    app.set("whatif.typed.Area", "-20,000")
    left = (frame["Area"].max() - frame["Area"].min()) / (frame["Area"].max() + 20_000)
    assert app.numbers("whatif") == pytest.approx([-20_000, 100 * left], abs=0.5)
