"""The tabs of Neighbours that compare rows with their peers."""

import io

import pandas as pd
import pytest

import samescale as ss
from tests.app.driver import App
from tests.support import AWKWARD_NAMES, awkward_table, sample

FEATURES = ["Floor area", "Lot size", "Bedrooms", "Condition", "Age", "Distance to station"]


@pytest.mark.parametrize("tab", ["peers", "all", "table"])
def test_each_tab_answers_on_awkward_names_with_valid_charts(tab):
    app = App().upload(awkward_table()).open("neighbours").set("neighbours.tab", tab)
    app.set("neighbours.measure", AWKWARD_NAMES[0])
    assert app.headline(tab) and app.valid_charts()


def test_the_downloads_hold_every_row_and_every_pair():
    app = App({"sample": "houses"}).open("neighbours").set("neighbours.tab", "all")
    houses = sample("houses").set_index("Address")
    own = ss.compare_with_peers(houses.reset_index(), "Price", FEATURES).table.set_axis(houses.index)
    rows, pairs = app.downloaded_table("download-gaps"), app.downloaded_table("download-peers")
    assert rows["Expected"].tolist() == pytest.approx(own["expected"][rows["Address"]].tolist())
    assert pairs.groupby("Row")["Adjusted"].mean()[rows["Address"]].tolist() == pytest.approx(rows["Expected"].tolist())
    book = pd.read_excel(io.BytesIO(app.download("download-peers.xlsx")), sheet_name=None, engine="calamine")
    pd.testing.assert_frame_equal(book["Every row"], rows, check_dtype=False)
    assert len(book["Peers"]) == len(pairs) == 4_800


def test_a_typed_row_gets_an_estimate_and_keeps_its_edits_in_a_link():
    app = App({"sample": "houses"}).open("neighbours").set("neighbours.tab", "peers").set("neighbours.typing", True)
    assert "nothing-typed" in app.codes
    app.set("neighbours.typed:Floor area", "2,200").set("neighbours.typed:Age", "-5").set(
        "neighbours.pinned.typed", [0]
    )
    expected, low, high = (app.numbers("peers")[place] for place in (0, -2, -1))
    assert low < expected < high and {"outside-seen", "peers-edited"} <= app.codes
    assert App(app.query, "neighbours").headline("peers") == app.headline("peers")
