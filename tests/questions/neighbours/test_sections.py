"""What the Neighbours page says and shows for a table and its settings."""

import pytest

from samescale.questions.neighbours.view import NeighboursView
from tests.assertions import assert_states, numbers
from tests.support import houses, sample, study

RAW = 1  # the scaled plot comes first


def test_neighbours_are_listed_with_their_target_starting_from_an_ordinary_row():
    frame = houses()
    frame.loc[0, "Area"] = 30_000
    view = NeighboursView(study(frame))
    table = view.one_row()["scaled"]
    assert view.row != 0 and table.header[2:4] == ("Distance", "Price")
    assert [row[3] for row in table.rows[1:]] == [
        f"{price:,.0f}" for price in frame["Price"][view.found().scaled.index]
    ]


@pytest.mark.parametrize(("suffix", "per_row"), [("", 2), ("_measured_at_the_equator_in_km", 1)])
def test_neighbour_tables_too_wide_to_share_a_row_are_stacked(suffix, per_row):
    assert NeighboursView(study(houses().add_suffix(suffix))).one_row()["tables"].per_row == per_row


def test_the_neighbour_plot_shuns_a_striped_column_and_draws_the_neighbours_last():
    view = NeighboursView(study(houses().assign(Baths=[0, 0, 1, 1] * 50), target="Price"))
    assert view.axes()[0] == "Area" and "Baths" not in view.axes()
    only_stripes_tell = houses()[["Area"]].assign(Twin=lambda frame: frame["Area"] * 0.9, Baths=[0, 1, 2, 3] * 50)
    assert NeighboursView(study(only_stripes_tell)).axes() == ["Area", "Baths"]
    assert [side["layer"][-1]["data"]["name"] for side in view.one_row()["exhibit"].spec["hconcat"]] == [
        "scaled_marked",
        "raw_marked",
    ]


@pytest.mark.parametrize("zoom", [True, False])
def test_the_neighbour_plots_label_no_year_beyond_the_tables(zoom):
    frame = houses().assign(Area=lambda frame: frame["Area"] * 10)
    view = NeighboursView(study(frame, neighbours__axes=["Area", "Year built"], neighbours__zoom=zoom))
    up = view.one_row()["exhibit"].spec["hconcat"][RAW]["layer"][0]["encoding"]["y"]
    assert up["scale"]["domain"][1] > 2100
    assert 1900 <= min(up["axis"]["values"]) <= max(up["axis"]["values"]) <= 2010


def test_a_column_that_the_raw_plot_flattens_is_given_its_range():
    penguins = sample("penguins")
    legends = [
        NeighboursView(study(penguins, neighbours__axes=axes)).one_row()["legend"].text
        for axes in (["Body mass", "Bill depth"], ["Bill length", "Bill depth"])
    ]
    ends = {penguins["Bill depth"].min(), penguins["Bill depth"].max()}
    assert [ends <= set(numbers(legend)) for legend in legends] == [True, False]


def test_a_typed_row_does_not_widen_a_flattened_columns_range():
    typed = {"neighbours__typing": True, "neighbours__typed": {"Bill depth": 25.0}, "neighbours__zoom": False}
    view = NeighboursView(study(sample("penguins"), neighbours__axes=["Body mass", "Bill depth"], **typed))
    assert_states(view.one_row()["legend"].text, sample("penguins")["Bill depth"].max())
