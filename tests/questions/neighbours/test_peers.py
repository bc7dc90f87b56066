"""Rows against their peers."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx
from sklearn.metrics.pairwise import nan_euclidean_distances
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from sklearn.neighbors import KNeighborsRegressor

import samescale as ss
from samescale.briefing import answer
from samescale.questions.neighbours.peers.view import PeersView
from tests.assertions import assert_states, codes, numbers, refused
from tests.support import sample, stores, study

FEATURES = ["Floor area", "Lot size", "Bedrooms", "Condition", "Age", "Distance to station"]


def table(seed, rows=300, columns=3):
    draw = np.random.default_rng(seed)
    values = draw.normal(size=(rows, columns))
    frame = pd.DataFrame(values * 10.0 ** (np.arange(columns) % 4)).add_prefix("c")
    return frame.assign(y=50 + 5 * values[:, 0] + 2 * values[:, 1] + draw.normal(size=rows))


def view(**settings):
    return PeersView(study(sample("houses"), target="Price", features=FEATURES, **settings))


def test_four_rows_by_hand():
    frame = pd.DataFrame({"x": [1, 2, 4, 8], "m": [10, 20, 40, 80]}, index=list("abcd"))
    found = ss.compare_with_peers(frame, "m", ["x"], k=2, method="scaled")
    assert found.table[["expected", "gap"]].T.to_numpy().tolist() == [[30, 25, 15, 30], [-20, -5, 25, 50]]
    assert found.peers.query("row == 'c'")["peer"].tolist() == ["b", "a"]
    assert found.table["low"].isna().all() and "too-few-rows" in codes(found)


def test_the_errors_are_scikit_learns_with_each_row_left_out():
    frame = table(0, 80)
    x, y = frame.drop(columns="y"), frame["y"]
    errors = ss.compare_with_peers(frame, "y").errors
    for name, matrix in {"raw": x, "scaled": (x - x.mean()) / x.std()}.items():
        predicted = cross_val_predict(KNeighborsRegressor(10), matrix, y, cv=LeaveOneOut())
        assert errors[name] == approx((y - predicted).abs().mean())
    assert errors["guess"] == approx((y - (y.sum() - y) / 79).abs().mean())


@pytest.mark.parametrize(("rows", "columns", "gaps"), [(1_200, 3, 0), (700, 12, 0), (700, 6, 0.12), (4_500, 9, 0.03)])
@pytest.mark.parametrize("within", [None, "few", "many"])
def test_the_peers_are_the_nearest_by_what_both_rows_have(rows, columns, gaps, within):
    draw = np.random.default_rng(1)
    frame = table(1, rows, columns)
    names = list(frame)[:-1]
    frame[names] = frame[names].mask(draw.random((rows, columns)) < gaps)
    frame = frame.assign(few=draw.choice([*"aaab"], rows), many=draw.integers(0, rows // 30, rows))
    scaled = (frame[names] - frame[names].mean()) / frame[names].std()
    asked, known = np.arange(0, rows, 17), scaled.notna().to_numpy(dtype=float)
    distances = nan_euclidean_distances(scaled.iloc[asked], scaled)
    enough = 3 * known.sum(axis=1) >= 2 * columns
    distances[(3 * known[asked] @ known.T < 2 * known[asked].sum(axis=1)[:, None]) | ~enough] = np.inf
    distances[np.arange(len(asked)), asked] = np.inf
    if within:
        distances[frame[within].to_numpy()[asked, None] != frame[within].to_numpy()] = np.inf
    peers = ss.compare_with_peers(frame, "y", names, k=4, within=within, method="scaled").peers.groupby("row")
    for row, own in zip(asked[enough[asked]], distances[enough[asked]], strict=True):
        assert_allclose(peers.get_group(row)["distance"], np.sort(own)[:4], atol=1e-6)
    assert set(peers.groups) == set(np.flatnonzero(enough))


@pytest.mark.parametrize("seed", range(3))
def test_the_range_holds_nine_new_rows_in_ten_in_each_third(seed):
    draw = np.random.default_rng(seed)
    size = draw.lognormal(7, 0.6, 6_000)
    frame = pd.DataFrame({"size": size, "age": draw.uniform(0, 80, 6_000)})
    frame["price"] = (100 * size + 20_000) * np.exp(-frame["age"] / 300 + draw.normal(0, 0.15, 6_000))
    seen = frame.assign(price=frame["price"].where(frame.index < 3_000))
    new = ss.compare_with_peers(seen, "price", ["size", "age"]).table[3_000:]
    held = frame["price"][3_000:].between(new["low"], new["high"]).groupby(pd.qcut(new["expected"], 3)).mean()
    assert held.tolist() == approx([0.9] * 3, abs=0.035)


def test_the_best_ruler_is_the_simplest_that_is_good_enough():
    noisy = ss.compare_with_peers(table(2, 400, 15), "y")
    assert noisy.method == "adjusted" and noisy.errors["adjusted"] == approx(0.8, abs=0.1)  # of the noise alone
    assert noisy.errors["weighted"] < 0.7 * noisy.errors["scaled"]
    assert (
        ss.compare_with_peers(table(2, 600, 2).assign(y=lambda own: np.hypot(own["c0"], own["c1"] / 10)), "y").method
        == "scaled"
    )


def test_a_rows_own_measure_plays_no_part_in_what_is_expected_of_it():
    frame = table(3, 60, 8).rename_axis("id").reset_index().sort_values("c0")
    frame = frame[["c0", *frame.columns.drop(["c0", "id"])]]
    before, after = (
        ss.compare_with_peers(own, "y", method="adjusted").table["expected"]
        for own in (frame, frame.assign(y=frame["y"].mask(frame.index == 7, 500)))
    )
    assert after[7] == approx(before[7]) and not np.allclose(after, before)


def test_no_ruler_but_raw_depends_on_the_units():
    frame = table(4)
    first, second = (ss.compare_with_peers(own, "y").errors for own in (frame, frame.assign(c0=frame["c0"] * 1e6 + 5)))
    assert_allclose(first.drop("raw"), second.drop("raw"))
    assert first["raw"] != approx(second["raw"])


@pytest.mark.parametrize("method", ["scaled", "weighted", "adjusted"])
def test_the_users_weights_decide_the_peers_under_every_method(method):
    frame = table(5)
    found = ss.compare_with_peers(frame, "y", weights={"c0": 0, "c1": 0}, method=method)
    nearest = (frame["c2"] - frame["c2"][0]).abs().drop(0).nsmallest(10).index
    assert found.peers.query("row == 0")["peer"].tolist() == nearest.tolist()
    assert "no-better-than-mean" in codes(found)


def test_a_stores_other_weeks_and_a_rows_repeats_are_not_its_peers():
    frame = stores(0)
    measure, key = frame.select_dtypes("float").columns[-1], frame.columns[0]
    pairs = ss.compare_with_peers(frame, measure, roles={key: "category"}).peers
    assert not (frame[key][pairs["row"]].to_numpy() == frame[key][pairs["peer"]].to_numpy()).any()
    twice = pd.concat([table(6, 50)] * 2, ignore_index=True)
    assert ss.compare_with_peers(twice, "y").peers["distance"].min() > 0


def test_ties_do_not_follow_a_file_that_is_sorted_by_the_measure():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"x": draw.integers(0, 5, 3_000), "y": draw.normal(size=3_000)}).sort_values("y")
    assert abs(ss.compare_with_peers(frame, "y", ["x"]).table["expected"].mean()) < 0.5


def test_a_yes_or_no_gets_a_rate_and_no_range():
    frame = table(7).assign(y=lambda own: np.where(own["y"] > 50, "Yes", "No"))
    found = ss.compare_with_peers(frame, "y")
    rate = (frame["y"][found.peers.query("row == 0")["peer"]] == "Yes").mean()
    assert found.table["expected"][0] == approx(rate) and found.table[["low", "high"]].isna().all().all()
    with refused("bad-method", "“y”"):
        ss.compare_with_peers(frame, "y", method="adjusted")


def test_the_page_gives_the_librarys_numbers():
    page = view(neighbours__row=5)
    own = ss.compare_with_peers(sample("houses"), "Price", FEATURES)
    row = own.table.loc[5]
    assert page.one.expected[0] == approx(row["expected"]) and page.all_rows.expected == approx(own.table["expected"])
    assert_states(
        page.one_row().headline,
        row["actual"],
        round(row["expected"], -3),
        round(100 * abs(row["gap"] / row["expected"])),
    )
    assert numbers(page.worth().headline) == [round(own.errors[way], -2) for way in ("raw", "scaled")]
    assert answer.Checks(page.study)["neighbours"].sentence == page.worth().headline


def test_a_peer_is_struck_out_and_another_pinned_in():
    peers = view(neighbours__row=5, neighbours__ruler="scaled").one.matches.peers[0].tolist()
    edits = {"neighbours.struck.5": [peers[0]], "neighbours.pinned.5": [137]}
    edited = view(neighbours__row=5, neighbours__ruler="scaled", **edits).one
    assert edited.matches.peers[0].tolist() == [137, *peers[1:]]
    assert edited.expected[0] == approx(sample("houses")["Price"][[137, *peers[1:]]].mean())
    assert 137 not in view(neighbours__row=6, **edits).one.matches.peers[0]


def test_a_typed_row_is_matched_on_what_was_typed_within_its_group():
    typed = {"neighbours__typing": True, "neighbours__typed": {"Floor area": 2_200.0}}
    page = view(neighbours__group="District", neighbours__typed_group="Parkside", **typed)
    houses = sample("houses")
    for rows in (page.one.matches.peers[0], page.neighbours.found().scaled.index):
        assert set(houses["District"][rows]) == {"Parkside"} and houses["Floor area"][rows].between(1_950, 2_450).all()
    whole = view().trial.ranges("adjusted").around(page.one.expected)
    assert (page.one.high - page.one.low)[0] > (whole[1] - whole[0])[0] * 0.9


def test_where_peers_do_no_better_than_the_mean_no_row_is_unusual():
    frame = table(8).assign(y=np.random.default_rng(99).normal(size=300))
    page = PeersView(study(frame, target="y"))
    assert not page.all_rows.unusual.any() and "Unusual" not in page.table()
    assert "no-better-than-mean" in codes(page.one_row()) and not page.worth().verdict.counts


def test_what_is_made_from_the_measure_is_not_matched_on():
    frame = table(9).assign(tax=lambda own: own["c0"] * 0.2, y=lambda own: own["y"])
    page = PeersView(study(frame, target="y", features=["c0", "c1", "c2", "tax"], neighbours__measure="c0"))
    assert [column.name for column in page.trial.pool.dataset.features] == ["c1", "c2"]
