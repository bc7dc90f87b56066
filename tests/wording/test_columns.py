import numpy as np
import pandas as pd

from samescale.questions.data import sections
from samescale.questions.scalers import analysis, extremes, extremes_section
from samescale.questions.scalers import sections as present_scalers
from tests.assertions import note
from tests.support import dataset

MAIN = ["minmax", "standard", "robust"]


def test_the_scalers_headline_and_formula():
    rows = dataset(pd.DataFrame({"x": [20, 22, 24, 25, 26, 28, 30, 225]}))
    section = present_scalers.one_column(rows, analysis.compare(rows, ["none", *MAIN]), "x")
    assert "225, becomes 1 under min-max, 2.47 under standard and 39.9 under robust" in section.headline
    assert [row[2] for row in section["scaled values"].rows] == [
        "x",
        "(x − 20) ÷ 205",
        "(x − 50) ÷ 70.78",
        "(x − 25.5) ÷ 5",
    ]


def test_a_hidden_outlier_is_pointed_out():
    rows = dataset(pd.DataFrame({"x": [20, 22, 24, 25, 26, 28, 30]}))
    section = extremes_section.what_if(rows, extremes.what_if(rows, "x", MAIN, "add", 225))
    assert section.headline == (
        "What if one more row had x of 225? That squeezes all the others into 5% of their room on the standard scale. "
        "Robust scaling moves them least."
    )
    assert "Among 8 values, no z-score can exceed 2.47." in str(note(section, "outlier-hides"))


def test_like_spreads_raise_no_alarm():
    section = sections.spreads(dataset(pd.DataFrame({"a": [2, 4, 6], "b": [2.4, 4.8, 7.2]})))
    assert section.headline == "The columns vary about equally. The widest spread is only 1.2 times the narrowest."


def test_the_what_if_speaks_of_the_logs_when_they_are_scaled():
    rows = dataset(pd.DataFrame({"x": np.exp([1, 2, 3])}))
    section = extremes_section.what_if(rows, extremes.what_if(rows, "x", ["log+standard"], "add", np.exp(10)))
    assert section["sd"].text.startswith("The SD of the logs goes from 1 to 4.08.")


def test_spreads_nearly_twice_apart_are_not_called_alike():
    headline = sections.spreads(dataset(pd.DataFrame({"a": [2, 4, 6], "b": [3.8, 7.6, 11.4]}))).headline
    assert headline == "b has 1.9 times the spread of a. Without scaling, b decides 78% of how alike two rows look."


def test_the_widest_spread_is_labelled_on_the_side_that_has_room():
    chart = sections.spreads(dataset(pd.DataFrame({"a": [2, 4, 6], "b": [900, 9_000, 18_000]})))["exhibit"]
    assert dict(chart.table[["name", "late"]].to_numpy()) == {"b": True, "a": False}
