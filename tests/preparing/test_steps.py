"""Steps, against values worked out by hand."""

import datetime
from math import nan

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.preparing.steps.documents import step_document, step_from
from samescale.preparing.steps.offers import find_offers
from samescale.preparing.steps.shaped import shape
from tests.assertions import refusal, refused
from tests.support import sample

SALES = pd.DataFrame(
    {
        "who": ["b", "a", "b", None, "a", "c"],
        "day": pd.to_datetime(
            ["2025-03-01 23:30", "2025-01-31 08:00", "2025-02-02 12:00", "2025-02-10 00:00", None, "2024-12-29 05:00"]
        ),
        "paid": [10.0, 4.0, 30.0, 8.0, 6.0, nan],
        "items": [2, 0, 3, 4, 1, 5],
    }
)


@pytest.mark.parametrize(
    ("step", "rows"),
    [
        (ss.Keep("paid", ">=", 8), [0, 2, 3]),
        (ss.Keep("paid", "<", 8), [1, 4]),
        (ss.Keep("paid", "!=", 8), [0, 1, 2, 4]),
        (ss.Keep("paid", "!=", 8, keep_blank=True), [0, 1, 2, 4, 5]),
        (ss.Keep("paid", "between", (6, 10)), [0, 3, 4]),
        (ss.Keep("items", "in", {0, 5}), [1, 5]),
        (ss.Keep("who", "==", "a"), [1, 4]),
        (ss.Keep("who", "not in", ["a", "c"]), [0, 2]),
        (ss.Keep("who", "is blank"), [3]),
        (ss.Keep("day", "is not blank"), [0, 1, 2, 3, 5]),
        (ss.Keep("day", "<=", "2025-01-31"), [1, 5]),
        (ss.Keep("day", "==", datetime.date(2025, 3, 1)), [0]),
    ],
)
def test_keep(step, rows):
    assert list(ss.prepare(SALES, [step]).index) == rows
    assert step_from(step_document(step)) == step


@pytest.mark.parametrize(
    ("operation", "columns", "options", "expected"),
    [
        ("ratio", ["items", "paid"], {"factor": 1000}, [200, 0, 100, 500, 1000 / 6, nan]),
        ("sum", ["paid", "items", "items"], {}, [14, 4, 36, 16, 8, nan]),
        ("difference", ["paid", "items"], {}, [8, 4, 27, 4, 5, nan]),
        ("product", ["paid", "items"], {}, [20, 0, 90, 32, 6, nan]),
        ("unit", "paid", {"factor": 1.8, "offset": 32}, [50, 39.2, 86, 46.4, 42.8, nan]),
        ("days since", "day", {}, [0, 29, 27, 19, nan, 62]),
        ("days since", "day", {"day": "2025-02-01"}, [-28, 1, -1, -9, nan, 34]),
        ("year", "day", {}, [2025, 2025, 2025, 2025, nan, 2024]),
        ("month", "day", {}, [3, 1, 2, 2, nan, 12]),
        ("weekday", "day", {}, [6, 5, 7, 1, nan, 7]),
        ("hour", "day", {}, [23, 8, 12, 0, nan, 5]),
        ("flag", "paid", {"test": ">", "value": 7}, [1, 0, 1, 1, 0, nan]),
    ],
)
def test_calculate(operation, columns, options, expected):
    step = ss.Calculate("new", operation, columns, **options)
    np.testing.assert_allclose(ss.prepare(SALES, [step])["new"], expected)
    assert "new" not in SALES and step_from(step_document(step)) == step


def test_days_between_dates_that_are_still_text():
    frame = pd.DataFrame({"in": ["2024-02-28", "2025-01-01"], "out": ["01/03/2024", "31/01/2025"]})
    assert ss.prepare(frame, [ss.Calculate("n", "days between", ["in", "out"])])["n"].tolist() == [2, 30]
    assert refusal(ss.prepare, frame[:1], [ss.Calculate("n", "year", "out")]) == "ambiguous-date"


def test_a_divisor_of_zero_gives_a_blank_and_a_warning_that_names_the_step():
    with pytest.warns(UserWarning, match="Step 2.*“each”"):
        found = ss.prepare(SALES, [ss.Keep("items", "<", 3), ss.Calculate("each", "ratio", ["paid", "items"])])
    np.testing.assert_array_equal(found["each"], [5, nan, 6])


def test_roll_up():
    columns = {how: ("paid", how) for how in ("sum", "mean", "median", "min", "max", "count", "first", "last")}
    step = ss.RollUp("who", {**columns, "days": ("day", "distinct"), "latest": ("day", "max")})
    found = ss.prepare(SALES, [step]).set_index("who")
    np.testing.assert_array_equal(
        found.iloc[:, :9],
        [[10, 5, 5, 4, 6, 2, 4, 6, 1], [40, 20, 20, 10, 30, 2, 10, 30, 2], [*[nan] * 5, 0, nan, nan, 1]],
    )
    assert found["latest"]["b"] == SALES["day"][0] and step_from(step_document(step)) == step


def test_first_and_last_by_a_column_and_several_keys():
    step = ss.RollUp("who", {"first": ("paid", "first"), "last": ("paid", "last")}, order_by="day")
    assert ss.prepare(SALES, [step]).iloc[1].tolist() == ["b", 30, 10]
    assert len(ss.prepare(SALES, [ss.RollUp(["who", "items"], {"n": ("who", "count")})])) == 5


@pytest.mark.parametrize(
    ("step", "code", "name"),
    [
        (ss.Keep("gone", "is blank"), "unknown-column", "“gone”"),
        (ss.Keep("paid", ">", 99), "no-rows-kept", "“paid”"),
        (ss.Calculate("PAID", "unit", "items"), "name-taken", "“PAID”"),
        (ss.Calculate("x", "sum", ["who", "paid"]), "bad-value", "“who”"),
        (ss.Calculate("x", "year", "paid"), "bad-value", "“paid”"),
        (ss.RollUp("who", {"who": ("paid", "sum")}), "name-taken", "“who”"),
    ],
)
def test_a_step_that_cannot_be_taken_is_named(step, code, name):
    with refused(code, 2, name):
        ss.prepare(SALES, [ss.Keep("items", ">=", 0), step])


@pytest.mark.parametrize(
    "make",
    [
        lambda: ss.Keep("a", "~", 1),
        lambda: ss.Keep("a", ">", "tall"),
        lambda: ss.Keep("a", "==", nan),
        lambda: ss.Keep("a", "between", (2, 1)),
        lambda: ss.Keep("a", "in", []),
        lambda: ss.Calculate("x", "a / b", ["a", "b"]),
        lambda: ss.Calculate("x", "ratio", ["a"]),
        lambda: ss.Calculate("x", "sum", ["a", "b"], factor=2),
        lambda: ss.Calculate("x", "cycle", ["a"]),
        lambda: ss.Calculate(" ", "year", ["a"]),
        lambda: ss.RollUp("a", {"x": "sum"}),
        lambda: ss.prepare(SALES, ["paid > 3"]),
        lambda: step_from({"kind": "keep", "code": "1"}),
    ],
)
def test_a_step_checks_itself(make):
    assert refusal(make) in ("bad-step", "unknown-choice")


@pytest.mark.parametrize(
    ("step", "unit"),
    [
        (ss.Calculate("x", "ratio", ["GDP", "Population"]), "$ per person"),
        (ss.Calculate("x", "ratio", ["Births", "Population"], factor=1000), "per 1,000 people"),
        (ss.Calculate("x", "ratio", ["GDP", "Debt"], factor=100), "%"),
        (ss.Calculate("x", "difference", ["GDP", "Debt"]), "$"),
        (ss.RollUp("Births", {"x": ("GDP", "mean")}), "$"),
        (ss.RollUp("Births", {"x": ("GDP", "count")}), None),
    ],
)
def test_units_follow(step, unit):
    frame = pd.DataFrame({"GDP": [4, 9.0], "Debt": [1, 2], "Population": [2, 3], "Births": [5, 7]})
    assert shape(frame, dict.fromkeys(frame, "quantity"), {"GDP": "$", "Debt": "$"}, [step]).units.get("x") == unit


def offers_for(frame):
    table = ss.read_table(frame.to_csv(index=False).encode())
    return {offer.code: offer.steps for offer in find_offers(shape(table.frame, table.roles, table.units, []))}


def test_what_is_offered():
    draw = np.random.default_rng(0)
    people = draw.lognormal(14, 2, 96)
    totals = {name: people * draw.lognormal(0, 0.5, 96) for name in ("GDP", "Cars")}
    found = offers_for(
        pd.DataFrame({"Population": people, **totals, "Rain": draw.lognormal(3, 1, 96), "Hour": [*range(24)] * 4})
    )
    assert [step.columns for step in found["ratio"]] == [("GDP", "Population"), ("Cars", "Population")]
    assert found["cycle"][0].period == 24
    assert offers_for(sample("order_lines"))["roll-up"][0].columns["Frequency"] == ("Order", "distinct")
    assert not offers_for(sample("penguins")) and not offers_for(sample("shop"))
