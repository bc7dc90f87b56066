"""A filled gap is not a fact."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from pytest import approx

import samescale as ss
from samescale.briefing.contents import compose
from samescale.display.wording import FILLED_MARK
from samescale.preparing.fits.segments import segment
from samescale.preparing.models.design import build_design
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.values import leak_values
from samescale.questions.neighbours.analysis import neighbours_of
from samescale.questions.scalers.view import ScalersView
from samescale.questions.segments.view import SegmentsView
from samescale.scaling.treatment import Scaling
from tests.support import dataset, houses, slides, study

GAPPY = houses().assign(Area=lambda frame: frame["Area"].mask(frame.index % 3 == 0))
AREA = GAPPY["Area"]
SPREADS = {"standard": AREA.std(), "robust": AREA.quantile(0.75) - AREA.quantile(0.25)}


@pytest.mark.parametrize(("method", "spread"), SPREADS.items())
def test_every_fit_is_to_the_values_that_are_there(method, spread):
    coefficients = ss.explain_coefficients(GAPPY, "Price", scaler=method).table.loc["Area"]
    page = ScalersView(study(GAPPY, scalers__column="Area")).one_column()["scaled values"].data.set_index("method")
    found = {
        "page": page["spread"][method],
        "library": ss.compare_scalers(GAPPY, ["Area"], methods=method, missing="fill").table["spread"].item(),
        "recipe": ss.Recipe.fit(GAPPY, scaler=method).parameters["spread"]["Area"],
        "neighbours": neighbours_of(dataset(GAPPY), 1, 5, Scaling(method)).space.ruler.columns[0].spread,
        "segments": segment(dataset(GAPPY).filled, 3, Scaling(method)).scaled_centres.ruler.columns[0].spread,
        "coefficients": coefficients["scaled"] / coefficients["per_unit"],
    }
    assert found == approx(dict.fromkeys(found, spread))


def test_a_split_is_scaled_by_its_training_rows_own_values():
    rows, train, test = dataset(GAPPY, features=["Area"]), np.arange(150), np.arange(150, 200)
    seen = AREA[train]
    testing = build_design(rows, Scaling(), "distance").prepared(train, test)[1]
    assert_allclose(testing[:, 0], (AREA[test].fillna(seen.median()) - seen.mean()) / seen.std())
    shown = leak_values(rows, "Area", FittedOn(scaler="all"), Scaling())
    assert (shown.honest.ruler.spread, shown.leaky.ruler.spread) == approx((AREA[shown.train].std(), AREA.std()))


def test_a_briefing_has_one_sd_for_a_column():
    briefing = compose(study(GAPPY, briefing__slides=slides("spreads")))
    drawn = briefing.findings[0].brief.exhibits[0].table.set_index("name")["value"]["Area"]
    assert drawn == approx(AREA.std()) and any(note.endswith(f"÷ {drawn:.4g}") for note in briefing.notes)


def assert_marks_follow_gaps(grid):
    column = list(grid.header).index("Area")
    rows = [int(row[0].removeprefix("Row ")) - 1 for row in grid.rows]
    assert [row[column].endswith(FILLED_MARK) for row in grid.rows] == AREA[rows].isna().tolist()
    return int(AREA[rows].isna().sum())


def test_a_filled_value_is_marked_in_a_table_of_rows():
    faint = {"Area": 0.001}  # so that rows without it reach the top of the index
    segments = SegmentsView(study(GAPPY, segments__axes=["Area", "Noise"], segments__index__size=faint))
    assert assert_marks_follow_gaps(segments.comparison()["movers"])


def test_segments_are_drawn_and_described_without_filled_values():
    view = SegmentsView(study(GAPPY, segments__axes=["Area", "Noise"]))
    assert sorted(view.comparison()["other"].table["x"]) == sorted(AREA.dropna())
    by_segment = AREA.groupby(view.segmentation().labels)
    assert_allclose(next(own for own in view.portrait().traits if own.name == "Area").typical, by_segment.median())


def test_two_columns_that_are_never_filled_together_leave_nothing_to_draw():
    frame = pd.DataFrame({"a": [1, 2, 9, 8, None, None, None], "b": [None] * 4 + [1, 5, 9]})
    assert not SegmentsView(study(frame, features=["a", "b"])).comparison()["exhibit"].blocks
