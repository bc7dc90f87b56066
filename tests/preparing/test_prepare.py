import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.preparing import columns
from samescale.preparing.defaults import guess_target, make_plan
from samescale.reading.columns.numbers import numbers_in
from tests.assertions import assert_states, codes, note, numbers
from tests.support import dataset, random_table

GAPPY = pd.DataFrame({"a": [1, np.nan, 3, 4, 50, 6], "b": [2.0, 1, 7, 3, 9, 5], "y": [1, 2, 3, np.nan, 5, 9]})


def test_rows_without_the_target_are_left_out_and_never_filled():
    rows = dataset(GAPPY, target="y")
    assert rows.target.values.tolist() == [1, 2, 3, 5, 9]
    assert rows.filled.feature("a").values.tolist() == [1, 4.5, 3, 50, 6]


def test_dropping_counts_the_rows():
    rows = dataset(GAPPY, features=["a", "b"], missing="drop")
    assert rows.positions.tolist() == [0, 2, 3, 4, 5]
    assert numbers(note(rows, "rows-dropped").message) == [1, 6]


def test_infinities_are_missing_and_named():
    rows = dataset(GAPPY.assign(b=[1, np.inf, 3, -np.inf, 5, 6]), features=["b"])
    assert rows.feature("b").summary.missing == 2
    assert_states(note(rows, "infinite"), "“b”", 2)


def test_default_features_keep_a_total_and_leave_out_its_parts():
    parts = pd.DataFrame(np.random.default_rng(0).integers(0, 99, (40, 4)), columns=["up", "down", "loft", "age"])
    frame = parts.assign(total=parts["up"] + parts["down"] + parts["loft"])[["up", "total", "down", "loft", "age"]]
    plan = make_plan(frame, for_equation=True)
    assert plan.features == ("total", "age")
    assert_states(note(plan, "total-kept"), "“total”", "“up”", "“down”", "“loft”")


def test_constant_and_empty_columns_are_named():
    plan = make_plan(GAPPY.assign(fee=5, blank=np.nan))
    assert plan.features == ("a", "b", "y")
    assert {(note.code, note.column) for note in plan.notes} == {("constant-column", "fee"), ("empty-column", "blank")}


def test_a_mostly_missing_target_is_a_warning():
    frame = random_table(0).assign(y=[1.0, 2, 3, 4] + [np.nan] * 56)
    assert "target-mostly-missing" in codes(dataset(frame, target="y"))


@pytest.mark.parametrize(
    ("frame", "choices", "code"),
    [
        (GAPPY[:0], {}, "too-few-rows"),
        (GAPPY[:1], {}, "too-few-rows"),
        (pd.DataFrame({"town": list("abab")}), {}, "no-numbers"),
        (GAPPY, {"features": ["z"]}, "unknown-column"),
        (GAPPY.assign(id=range(6)), {"features": ["id"]}, "not-a-feature"),
        (GAPPY, {"features": ["y"], "target": "y"}, "target-as-feature"),
        (GAPPY.assign(y="yes"), {"target": "y"}, "one-class"),
        (GAPPY.assign(y=np.nan), {"target": "y"}, "target-missing"),
    ],
)
def test_bad_input_names_a_cause_and_a_remedy(frame, choices, code):
    with pytest.raises(ss.InputError) as refusal:
        dataset(frame, **choices)
    assert refusal.value.note.code == code
    assert refusal.value.note.remedy


@pytest.mark.parametrize(
    ("names", "target"),
    [(["Churn", "age"], "Churn"), (["area", "SalePrice"], "SalePrice"), (["Fuel price", "Longitude"], None)],
)
def test_the_target_is_guessed_only_from_a_telling_name(names, target):
    assert guess_target(dict.fromkeys(names, "quantity")) == target


def test_text_is_read_as_numbers_once_and_as_a_whole_column(monkeypatch):
    """The row that shows the decimal comma is dropped, and the others must not then be read another way."""
    frame = pd.DataFrame({"x": ["1,250", "2,500", "3,750", "4,125", "5,5"], "z": [1, 5, 2, 7, np.nan]})
    frame["y"] = [2.5, 5, 7.5, 8.25, 11]
    calls = []
    monkeypatch.setattr(columns, "numbers_in", lambda cells: calls.append(cells.name) or numbers_in(cells))
    found = ss.explain_coefficients(frame, "y", ["x", "z"], roles={"x": "quantity"})
    assert calls == ["x"] and found.table.loc["x", "per_unit"] == pytest.approx(2)
