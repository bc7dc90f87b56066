"""What the Neighbours page says and shows for a table and its settings."""

import pytest

from samescale.questions.neighbours.map_chart import KEPT
from samescale.questions.neighbours.view import NeighboursView
from tests.support import houses, study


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


def test_both_plots_show_the_same_rows_in_their_own_units_and_mark_what_scaling_replaces():
    view = NeighboursView(study(houses(), neighbours__axes=["Area", "Year built"]))
    chart, found = view.one_row()["exhibit"], view.found()
    assert (
        chart.table[["x", "y"]].to_numpy().tolist() == houses().loc[chart.table["row"], view.axes()].to_numpy().tolist()
    )
    for side, listing in (("raw", found.raw), ("scaled", found.scaled)):
        assert set(chart.frames[side]["row"]) == set(listing.index)
        assert (chart.frames[side]["kind"] != KEPT).sum() == found.replaced
