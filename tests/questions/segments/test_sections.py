"""What the Segments page says and shows for a table and its settings."""

import numpy as np
import pandas as pd
import pytest

from samescale.briefing.all_findings import all_findings
from samescale.questions.segments.segment_count import default_k
from samescale.questions.segments.view import SegmentsView
from tests.support import houses, named, study


def test_the_segments_chart_owns_up_to_hidden_columns_and_writes_years_plainly():
    section = SegmentsView(study(houses(), segments__axes=["Year built", "Area"])).comparison()
    assert "Noise" in section["legend"].text
    assert "Noise" not in " ".join(all_findings()["segments"].work_out(study(houses())).support)
    across, up = (section["other"].spec["encoding"][side]["axis"] for side in "xy")
    assert across["title"] == "Year built" and "," not in across["labelExpr"].split("'")[1]
    assert "',.11~r'" in up["labelExpr"]


def customers():
    """20 who spend ten times what the other 80 do, and who alone come from the north."""
    draw, big = np.random.default_rng(0), np.arange(100) < 20
    spend, recency = np.where(big, 1000, 100), np.where(big, 10, 200)
    frame = pd.DataFrame({"Spend": spend + draw.integers(0, 9, 100), "Recency": recency + draw.integers(0, 9, 100)})
    return frame.assign(Profit=np.where(big, 90, 10) + draw.integers(0, 3, 100), Region=np.where(big, "North", "South"))


@pytest.mark.parametrize("log", ["", "log"])
def test_a_segment_has_a_plain_name_its_worth_and_one_typical_value(log):
    frame = customers()
    view = SegmentsView(study(frame, target="", features=["Spend", "Recency"], segments__k=2, segments__log=log))
    assert view.names()[1] == "Recent, big spenders" and view.names()[0].startswith("Lapsed")
    spend, profit = (f"{frame[name][:20].sum() / frame[name].sum():.0%}" for name in ("Spend", "Profit"))
    section = view.cards()
    assert section.headline.startswith(
        f"Recent, big spenders: 20% of the rows, {spend} of Spend and {profit} of Profit."
    )
    card = {name: values for name, *values in section["cards"].blocks[1].rows}
    assert card["Region: North"] == ["100%", "20%"]
    assert float(card["Recency"][0]) == frame["Recency"][:20].median()


@pytest.mark.parametrize(
    ("column", "step", "names"),
    [("Rooms", 1, ["Fewer", "More"]), ("Sales", 900, ["Low", "High"]), ("Stress", 1, ["Low", "High"])],
)
def test_a_segment_has_more_or_fewer_of_what_is_counted(column, step, names):
    counts = np.tile([1, 2, 3, 1, 2, 3, 11, 12, 13, 14], 10)
    frame = pd.DataFrame({column: step * counts, "Age": 20 + 3 * counts + np.arange(100) % 7})
    view = SegmentsView(study(frame, target="", features=[column, "Age"], segments__k=2))
    assert view.names() == [
        f"{age}, {word.lower()} {column}" for age, word in zip(["Younger", "Older"], names, strict=True)
    ]


def test_segments_open_on_as_many_as_the_table_plainly_has_under_any_scaler():
    corners = np.repeat([[0, 0], [0, 10], [10, 0], [10, 10], [5, 5]], 30, axis=0)
    frame = pd.DataFrame((corners + np.random.default_rng(0).normal(0, 0.5, (150, 2))) * [1, 1000], columns=["a", "b"])
    assert [SegmentsView(study(frame, scaler=name)).k for name in ("standard", "quantile-uniform")] == [5, 5]
    assert SegmentsView(study(frame, segments__k=2)).k == 2


@pytest.mark.parametrize(
    ("scores", "k"), [([0.9, 0.3, 0.41, 0.42], 4), ([0.1, 0.1, 0.15, 0.24], 3), ([0.6], 3), ([], 3)]
)
def test_segments_open_on_the_fewest_that_tie_and_on_three_without_structure(scores, k):
    assert default_k(pd.Series(scores, range(2, 2 + len(scores)), dtype=float)) == k


def test_names_go_only_on_the_segments_that_were_named_and_movers_show_the_hidden_column():
    plain = study(houses(), segments__axes=["Year built", "Area"])
    section = SegmentsView(named(plain, Big=1)).comparison()
    assert ["Big" in set(section[side].table["segment"]) for side in ("own", "other")] == [True, False]
    movers = section["movers"]
    assert movers.header[-1] == "Noise" and "Big" not in set(movers.data()["From"])


def test_a_briefings_chart_of_segments_has_the_columns_that_its_headline_names():
    draw, group = np.random.default_rng(0), np.repeat([0, 1, 2], [70, 65, 65])
    frame = pd.DataFrame({f"side {n}": np.array([0, -9, 9])[group] + draw.normal(size=200) for n in range(4)})
    frame["warmth"] = np.array([1.5, 0, 0])[group] + draw.normal(size=200)
    cards = all_findings()["cards"].work_out(study(frame))
    assert "warmth" in cards.headline and any(
        "warmth" in tip for own in cards.exhibits[0].frames.values() for tip in own["tip"]
    )


@pytest.mark.parametrize(("spread", "singled_out"), [(98, False), (50, True)])
def test_a_briefing_singles_out_a_column_only_if_it_is_well_ahead(spread, singled_out):
    values = np.random.default_rng(0).normal(size=(200, 3))
    frame = pd.DataFrame(values / values.std(axis=0) * [100, spread, 1], columns=["income", "spend", "age"])
    finding = all_findings()["neighbours"].work_out(study(frame))
    assert ("income" in finding.title) == singled_out
