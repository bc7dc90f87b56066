from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.metrics.pairwise import nan_euclidean_distances
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

import samescale as ss
from samescale.briefing import answer
from samescale.numerics.distances import most_in_common, rank
from samescale.preparing.fits.advice import advised_choices
from samescale.preparing.models.neighbour_scores import score_neighbours
from samescale.preparing.models.space import space_under
from samescale.questions.neighbours.analysis import change_units, neighbours_of, survey_survival
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.treatment import RAW, Scaling, Treatment
from tests.assertions import numbers, refused
from tests.support import dataset, random_table, sample, study


def test_three_customers_with_stored_sds():
    rows = dataset(pd.DataFrame({"spend": [120, 126, 90], "orders": [2, 8, 3]}))
    stored = Ruler((ColumnRuler("spend", Treatment(), 0, 40), ColumnRuler("orders", Treatment(), 0, 2)))
    raw, scaled = (space_under(rows.features, ruler) for ruler in (rows.ruler(RAW), stored))
    first = np.array([120.0, 2.0])
    assert raw.distances(slice(1, 3), first) == approx([8.5, 30.0], abs=0.05)
    assert scaled.distances(slice(1, 3), first) == approx([3.00, 0.90], abs=0.005)
    assert [space.nearest(first, 1, 0).rows.tolist() for space in (raw, scaled)] == [[1], [2]]


def test_timestamps_keep_their_digits():
    frame = pd.DataFrame({"when": 1.7e9 + np.array([0, 10, 21, 33, 46, 60, 19])})
    assert ss.find_neighbours(frame, row=6).raw["distance"].tolist() == [2, 9, 14, 19, 27]


def test_matches_scikit_learn_by_label():
    wine = sample("wine").drop(columns="Cultivar").rename(index=lambda number: f"w{number}")
    found = ss.find_neighbours(wine, row="w70", k=7, ddof=0)
    for listing, matrix in ((found.raw, wine.to_numpy()), (found.scaled, StandardScaler().fit_transform(wine))):
        distances, rows = NearestNeighbors(n_neighbors=8, algorithm="kd_tree").fit(matrix).kneighbors(matrix[[70]])
        assert listing.index.tolist() == wine.index[rows[0, 1:]].tolist()
        assert_allclose(listing["distance"], distances[0, 1:])
    assert set(found.raw.index[found.raw["change"] == "left"]) == set(found.raw.index) - set(found.scaled.index)
    assert found.shares.loc["Proline"].tolist() == approx([0.998, 1 / 13], abs=0.0005)


def test_wine_needs_scaling():
    difference = score_neighbours(dataset(sample("wine"), target="Cultivar"), 5, Scaling()).difference
    assert [difference.first, difference.second] == approx([0.70, 0.96], abs=0.025)
    assert difference.verdict == "higher"


def test_a_duplicate_is_a_neighbour_but_the_row_is_not():
    found = ss.find_neighbours(pd.DataFrame({"x": [5, 9, 5, 20]}), row=2, k=2)
    assert found.raw["distance"].to_dict() == {0: 0, 1: 4}


def test_ties_keep_the_tables_order_despite_rounding():
    found = ss.find_neighbours(pd.DataFrame({"x": [0.4, 0.3, 0.2, 0.9]}), row=1, k=1)
    assert (found.raw.index.tolist(), found.raw["tied"].tolist(), found.replaced) == ([0], [True], 0)


def test_a_swapped_tie_is_not_an_effect_of_scaling():
    frame = pd.DataFrame({"a": [0, 2, 0, 9], "b": [0, 0, 2, 900]})
    found = ss.find_neighbours(frame, row=0, k=1)
    assert (found.raw.index.tolist(), found.scaled.index.tolist()) == ([1], [2])
    assert (found.replaced, found.raw["change"].tolist(), found.scaled["change"].tolist()) == (0, ["tie"], ["tie"])


def test_the_overlap_is_the_best_over_all_ways_to_break_ties():
    def lists(distances):
        return [set(c) for c in combinations(range(7), 3) if distances[list(c)].sum() == np.sort(distances)[:3].sum()]

    for first, second in np.random.default_rng(0).integers(1, 4, (150, 2, 7)).astype(float):
        best = max(len(a & b) for a in lists(first) for b in lists(second))
        assert most_in_common(rank(first, 3), rank(second, 3)) == best


def test_with_one_tied_feature_scaling_changes_nothing():
    draw = np.random.default_rng(0)
    rows = dataset(pd.DataFrame({"x": draw.integers(0, 30, 200) / 10, "y": draw.normal(size=200)}), target="y")
    assert survey_survival(rows, 5, Scaling()).rows == (0, 0, 0, 0, 0, 200)
    assert score_neighbours(rows, 5, Scaling()).difference.size == approx(0, abs=1e-12)


def test_other_units_move_only_the_raw_neighbours():
    rows = dataset(sample("shop"), features=["Spend", "Orders"])
    after, change = change_units(rows, 10, 5, Scaling(), "Orders", 1000)
    assert change.raw_replaced > 0
    assert change.scaled_replaced == 0
    pd.testing.assert_series_equal(after.scaled["distance"], neighbours_of(rows, 10, 5, Scaling()).scaled["distance"])


def test_a_new_row_weights_flags_and_categories():
    frame = pd.DataFrame({"spend": [0, 10, 20], "vip": [0, 0, 1], "town": ["Ely", "Rye", "Ely"]})
    new = {"spend": 30, "vip": 0, "town": "Ely"}
    found = ss.find_neighbours(frame, row=new, features=list(frame), k=3, weights={"spend": 2})
    assert found.scaled["distance"].to_dict() == approx({2: 5**0.5, 1: 17**0.5, 0: 6})


@pytest.mark.parametrize(
    ("options", "expected"),
    [
        ({"row": 99}, ("unknown-row", "“99”")),
        ({"row": 0, "k": 0}, ("bad-k", 0)),
        ({"row": {}}, ("bad-value", "“bell”")),
    ],
)
def test_a_bad_query_is_named(options, expected):
    with refused(*expected):
        ss.find_neighbours(random_table(0), **options)


def test_rows_are_matched_on_what_both_have_and_a_nearly_empty_one_is_no_match():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(60, 28))).add_prefix("c")
    frame.iloc[1, 3:], frame.iloc[1, :3], frame.iloc[2, :5] = np.nan, frame.iloc[0, :3], np.nan
    found = ss.find_neighbours(frame, row=0, k=59)
    expected = pd.Series(nan_euclidean_distances(frame[:1], frame)[0]).drop([0, 1]).sort_values()
    assert found.raw.index.tolist() == expected.index.tolist() and 1 not in found.scaled.index
    assert_allclose(found.raw["distance"], expected)


def test_what_is_not_typed_is_unknown_and_a_value_outside_the_table_is_named():
    frame = pd.DataFrame({"a": [1.0, 5, 9, 20], "b": [0.0, 900, 10, 20]})
    assert ss.find_neighbours(frame, row={"a": 5.1}, k=1).scaled.index.tolist() == [1]
    assert [own.column for own in ss.find_neighbours(frame, row={"a": -5, "b": 3}, k=1).notes] == ["a"]


def test_a_latitude_and_a_longitude_are_one_place():
    frame = pd.DataFrame({"lat": [60, 60, 60.12], "lon": [10, 10.18, 10]}, index=list("ABC"))
    assert ss.find_neighbours(frame, "A", k=2).scaled["distance"].to_dict() == approx({"B": 10.0, "C": 13.3}, abs=0.05)
    across = pd.DataFrame({"lat": [0, 0, 0, 9.0], "lon": [179.9, -179.9, 178, 0], "size": [1, 1, 1, 2.5]})
    found = ss.find_neighbours(across, 0, k=1, roles={"size": "quantity"})
    assert found.scaled.index.tolist() == [1] and found.shares["scaled"].tolist() == approx([0.25, 0.25, 0.5])


def test_under_the_advice_no_change_of_unit_moves_a_neighbour():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"spend": draw.lognormal(3, 1.3, 400) * (draw.random(400) > 0.1), "age": draw.normal(size=400)}
    )
    lists = []
    for own in (frame, frame.assign(spend=frame["spend"] / 1_000)):
        advice = advised_choices(dataset(own))
        assert not Treatment(advice["spend"]).linear
        lists.append([ss.find_neighbours(own, row, scaler=advice).scaled.index.tolist() for row in range(20)])
    assert lists[0] == lists[1]


@pytest.mark.parametrize("rows", [3, 6])
def test_a_few_rows_are_too_few_to_tell(rows):
    own = study(sample("houses")[:rows], target="", features=["Floor area", "Age"])
    card = answer.Checks(own)["neighbours"]
    assert card.change == "unclear" and numbers(card.sentence) == [rows]
    assert answer.Checks(own).answer().change != "no"


def test_one_wild_value_does_not_spoil_the_scores():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"a": draw.normal(50, 10, 400), "b": draw.normal(5, 1, 400)})
    frame["y"] = frame["a"] + 10 * frame["b"] > 100
    frame.loc[0, "a"] = 999_999_999
    difference = score_neighbours(dataset(frame, target="y"), 5, Scaling("robust")).difference
    assert min(difference.first, difference.second) > 0.9


def test_unit_length_neighbours_are_those_by_cosine():
    wine = sample("wine").drop(columns="Cultivar")
    rows = NearestNeighbors(n_neighbors=6, metric="cosine").fit(wine).kneighbors(wine[:1])[1]
    assert ss.find_neighbours(wine, row=0, scaler="unit-length").scaled.index.tolist() == rows[0, 1:].tolist()
