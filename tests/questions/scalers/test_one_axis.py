"""Every column on one axis, the values that set a ruler, and whether the choice of scaler matters."""

import numpy as np
import pandas as pd
from pytest import approx
from sklearn.preprocessing import MinMaxScaler, RobustScaler

from samescale.briefing.scaler_choice import choice_of_scaler
from samescale.questions.scalers.one_axis import on_one_axis
from samescale.questions.scalers.ruler_setters import ruler_setters
from samescale.questions.scalers.view import ScalersView
from tests.support import dataset, study


def homes(rows=200):
    draw = np.random.default_rng(0)
    return pd.DataFrame({"area": draw.uniform(500, 3000, rows), "rooms": draw.uniform(1, 6, rows)})


def test_a_dragged_value_refits_each_scaler_as_scikit_learn_would():
    frame = homes()
    found = on_one_axis(dataset(frame), "area", ["minmax", "robust"])
    place = (frame["area"] - frame["area"].median()).abs().idxmax()
    assert found.stops[found.real] == frame["area"][place]
    moved = frame[["area"]].mask(frame[["area"]] == frame["area"][place], found.stops[-1])
    assert found.refitted["minmax"][-1].spread == approx(MinMaxScaler().fit(moved).data_range_[0])
    assert found.refitted["robust"][-1].spread == approx(RobustScaler().fit(moved).scale_[0])


def test_values_that_set_a_ruler_are_listed_with_the_room_that_they_leave():
    frame = homes()
    assert ruler_setters(dataset(frame)) == []
    frame.loc[7, "rooms"] = 33
    (setter,) = ruler_setters(dataset(frame))
    others = frame["rooms"].drop(7)
    assert (setter.column.name, list(setter.values), list(setter.rows)) == ("rooms", [33], [7])
    assert setter.room_under_minmax == approx(np.ptp(others) / np.ptp(frame["rooms"]))
    assert setter.room_under_standard == approx(others.std() / frame["rooms"].std())


def test_the_choice_of_scaler_matters_only_where_a_value_sets_a_ruler():
    frame = homes()
    assert choice_of_scaler(study(frame, target="")).headline.startswith("Not much")
    frame.loc[7, "rooms"] = 330
    assert choice_of_scaler(study(frame, target="")).headline.startswith("Yes: min-max scaling")


def test_a_column_that_is_mostly_zero_is_checked_too():
    frame = homes().assign(refund=[90_000, *range(5, 34), *[0] * 170])
    assert [list(setter.values) for setter in ruler_setters(dataset(frame))] == [[90_000]]
    assert "Min-max leaves most of refund squeezed" in ScalersView(study(frame, target="")).all_columns().headline
