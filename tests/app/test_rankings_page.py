import pytest

from tests.app.driver import App
from tests.support import sample


def test_a_ranking_is_set_up_and_downloaded():
    app = App().upload(sample("suppliers")[["Supplier", "On time", "Lead time"]]).set("target", "").open("rankings")
    app.set("rankings.directions:Lead time", "down").click("higher-is-better").set("rankings.weights:On time", 3)
    app.set("rankings.low:On time", 100)
    assert "one-goalpost" in app.codes
    assert "bad-goalposts" in app.set("rankings.high:On time", 50).codes
    table = app.set("rankings.low:On time", 0).set("rankings.high:On time", 100).downloaded_table("download-ranking")
    lead = table["Lead time"]
    expected = 0.75 * table["On time"] / 100 + 0.25 * (lead.max() - lead) / (lead.max() - lead.min())
    assert (
        table["Score"].to_numpy() == pytest.approx(expected.to_numpy())
        and app.download("download-ranking.xlsx")[:2] == b"PK"
    )


def test_a_link_to_the_former_index_lands_here():
    app = App({"sample": "shop", "segments.index.way": '{"Spend":"down"}'}, "")
    assert (app.value("rankings.directions:Spend"), app.value("rankings.scaler")) == ("down", "standard")
