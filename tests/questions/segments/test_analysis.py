import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy.stats import gmean
from sklearn.metrics import adjusted_rand_score

import samescale as ss
from samescale.numerics.clustering import Centres, matched
from samescale.preparing.fits.segments import segment
from samescale.questions.segments import membership
from samescale.questions.segments.segment_count import silhouettes_by_k
from samescale.scaling.ruler import ColumnRuler, Ruler
from samescale.scaling.treatment import RAW, Scaling, Treatment
from tests.assertions import codes, refused
from tests.support import dataset, sample

WINE = sample("wine")


@pytest.mark.parametrize(("scaler", "agreement"), [("standard", 0.90), ("none", 0.37)])
def test_wine_segments_against_the_cultivars(scaler, agreement):
    assert adjusted_rand_score(WINE["Cultivar"], ss.find_segments(WINE, scaler=scaler).labels) == approx(
        agreement, abs=0.02
    )


def test_a_new_customer_against_stored_centres():
    ruler = Ruler((ColumnRuler("spend", Treatment(), 100, 40), ColumnRuler("orders", Treatment(), 4, 2)))
    centres, customer = Centres(ruler, np.array([[-0.6, -0.7], [1.2, -0.2], [0.5, 1.5]])), np.array([[150.0, 7]])
    assert ruler.invert(centres.scaled) == approx(np.array([[76, 2.6], [148, 3.6], [120, 7]]))
    assert centres.distances(customer)[0] == approx([2.87, 1.70, 0.75], abs=0.005)
    assert centres.assign(customer.T).tolist() == [2]


def test_centres_are_the_members_means_whatever_the_weights():
    found = ss.find_segments(WINE.set_axis(WINE.index + 500), weights={"Proline": 0, "Hue": 2})
    expected = WINE.drop(columns="Cultivar").groupby(found.labels.to_numpy()).mean()
    assert found.centres.to_numpy() == approx(expected.to_numpy())
    assert found.labels.index[0] == 500
    assert found.labels.tolist() == ss.find_segments(WINE.drop(columns="Proline"), weights={"Hue": 2}).labels.tolist()


def test_a_centre_through_a_log_is_a_geometric_mean():
    rows, scaling = dataset(sample("shop"), features=["Spend", "Orders"]), Scaling("log+standard")
    found = segment(rows, 3, scaling)
    spend = sample("shop")["Spend"].groupby(found.labels)
    assert found.centres["Spend"].tolist() == approx(spend.agg(gmean).tolist())


def blobs():
    draw = np.random.default_rng(0)
    return pd.DataFrame(
        {"orders": np.repeat([1, 5, 9], [50, 30, 20]) + draw.normal(0, 0.1, 100), "spend": draw.normal(500, 100, 100)}
    )


@pytest.mark.parametrize("seed", range(4))
def test_numbering_is_by_size_whatever_the_seed_and_row_order(seed):
    labels = ss.find_segments(blobs().sample(frac=1, random_state=seed), ["orders"], seed=seed).labels
    assert labels.sort_index().tolist() == [0] * 50 + [1] * 30 + [2] * 20


def test_labels_are_matched_before_moves_are_counted():
    assert matched(np.array([0, 0, 1, 1, 2, 2]), np.array([2, 2, 0, 1, 1, 1])).tolist() == [0, 0, 1, 2, 2, 2]
    rows = dataset(blobs())
    scaled = segment(rows, 3, Scaling(weights={"orders": 9}))
    movement = membership.compare_segments(scaled, segment(rows, 3, RAW))
    assert movement.separating_shares.idxmax().to_dict() == {"other": "spend", "own": "orders"}
    assert len(movement.moved) == 100 - np.trace(movement.crossing) > 40
    assert membership.stability(scaled, 0) == [1] * 5
    assert silhouettes_by_k(scaled.sample, 0).idxmax() == 3


def test_the_download_has_the_rows_in_use_and_replaces_no_column():
    frame = blobs().assign(Segment="old")
    frame.loc[0, "spend"] = np.nan
    rows = dataset(frame, missing="drop")
    table = membership.segment_columns(rows, segment(rows, 2, Scaling()), ["a", "b"])
    assert list(table) == ["New segment"]
    assert table["New segment"].dropna().index.tolist() == table.index.tolist() == list(range(1, 100))


def test_too_many_segments_are_refused_and_categories_left_out():
    with refused("too-few-rows", 2, 3):
        ss.find_segments(pd.DataFrame({"x": [3, 3, 7, 7]}), k=3)
    assert "categories-left-out" in codes(ss.find_segments(WINE, ["Hue", "Cultivar"]))
