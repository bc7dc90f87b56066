import numpy as np
import pandas as pd
import pytest

from samescale.display.numbers import share_change
from samescale.questions.neighbours.view import NeighboursView
from samescale.questions.segments import sections
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import Scaling
from tests.support import houses, random_table, study


def test_look_alike_neighbours_are_zoomed_in_on_and_listed_with_what_parts_them():
    frame = pd.DataFrame(np.random.default_rng(0).normal(0, 100, (60, 8)).round()).add_prefix("c")
    frame.iloc[:6] = 0.0
    frame["floors"] = [1, 2, 2, 2, 3, 3] + [1, 6, 12] * 18
    section = NeighboursView(study(frame, neighbours__row=0, neighbours__axes=["c0", "c1"])).one_row()
    assert "lie under its mark" in section["legend"].text and "floors" in section["scaled"].header
    assert np.ptp(section["exhibit"].spec["hconcat"][0]["layer"][0]["encoding"]["x"]["scale"]["domain"]) < 50


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.3, 0.396, 0.404], "about equally well into 3 or 4 segments."),
        ([0.5, 0.3, 0.49], "about equally well into 2 or 4 segments, and less well into your 3."),
        ([0.3, 0.5, 0.4], "most cleanly into 3 segments."),
    ],
)
def test_a_near_tie_names_no_best_number_of_segments(scores, expected):
    section = sections.how_many(pd.Series(scores, [2, 3, 4]), 3, Scaling(), "shops")
    assert section.headline == f"The shops separate {expected}"
    assert section["exhibit"].table["text"].tolist() == [f"{score:.2f}" for score in scores]


def test_segments_have_early_and_late_years():
    names = SegmentsView(study(houses()[["Year built"]], segments__k=2)).names()
    assert sorted(names) == ["Early Year built", "Late Year built"]


def test_two_tiny_shares_are_told_apart():
    assert share_change(0.0002, 0.008) == ("0.02%", "0.8%")
    frame = random_table(0).assign(bell=np.arange(60.0) * 1e6, tail=np.arange(60.0) % 7)
    for factor in (0.001, 100.0):
        headline = NeighboursView(study(frame, neighbours__units="tail", neighbours__factor=factor)).one_row().headline
        assert "under 1% to under 1%" not in headline
