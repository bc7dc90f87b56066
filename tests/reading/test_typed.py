import numpy as np
import pytest

import samescale as ss
from samescale.reading.typed import Limits, as_typed, pasted_numbers, typed_number
from tests.assertions import codes, refusal


@pytest.mark.parametrize(
    ("text", "mark", "value"),
    [
        ("12,000", ".", 12_000),
        ("12.000", ",", 12_000),
        ("12,000", ",", 12),
        ("0,5", ".", 0.5),
        ("72,5", ".", 72.5),
        ("1.234,5", ".", 1234.5),
        (" $52,000 ", ".", 52_000),
        ("90k", ".", 90_000),
        ("−3", ".", -3),
        ("1 200", ".", 1200),
        ("2e-3", ".", 0.002),
    ],
)
def test_a_typed_number_is_read_as_a_cell_would_be(text, mark, value):
    assert typed_number(text, mark, "", Limits()) == value


@pytest.mark.parametrize(
    ("text", "unit", "limits", "code"),
    [
        *[(text, "", Limits(), "not-a-number") for text in ("abc", "12abc", "1,2,3", "NA", "-", "inf", "1..2")],
        ("4 kg", "g", Limits(), "other-unit"),
        ("-2", "", Limits(0, 100), "out-of-limits"),
        ("150", "", Limits(0, 100), "out-of-limits"),
        ("0", "", Limits(0, above=True), "out-of-limits"),
        ("1.5", "", Limits(0, 9, whole=True), "out-of-limits"),
        ("1e200", "", Limits(), "out-of-limits"),
    ],
)
def test_what_cannot_be_taken_is_refused(text, unit, limits, code):
    assert refusal(typed_number, text, ".", unit, limits) == code


@pytest.mark.parametrize("mark", ".,")
def test_a_value_shown_in_a_box_reads_back(mark):
    draw = np.random.default_rng(0)
    for value in [1.125, 12_000, *(draw.normal(size=30).round(3) * 10.0 ** draw.integers(-9, 12, 30))]:
        assert typed_number(as_typed(value, mark), mark, "", Limits()) == pytest.approx(value, rel=1e-11)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1, 2, 3.5", [1, 2, 3.5]),
        ("1,2,3", [1, 2, 3]),
        ("120,135,150", [120, 135, 150]),
        ("120,135,150\n", [120, 135, 150]),
        ("1,2,3\n4,5,6", [1, 2, 3, 4, 5, 6]),
        ("1 2\n3", [1, 2, 3]),
        ("120 135 150", [120, 135, 150]),
        ("1,5\n2,25\n", [1.5, 2.25]),
        ("1,5; 2,25", [1.5, 2.25]),
        ("1 200\n1 350", [1200, 1350]),
        ("$1,200.50\n$30", [1200.5, 30]),
        ("1,000, 2,000, 500", [1000, 2000, 500]),
    ],
)
def test_a_plain_list_is_read_without_a_word(text, values):
    found = pasted_numbers(text)
    assert (found.values.tolist(), found.notes) == (values, ())


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1,200, 3,400", [1200, 3400]),
        ("1,200,1,350", [1, 200, 1, 350]),
        ("120,135,150\n160,170,180", [120135150, 160170180]),
        ("120,135 150,160", [120135, 150160]),
    ],
)
def test_a_list_that_reads_two_ways_is_questioned(text, values):
    found = pasted_numbers(text)
    assert (found.values.tolist(), codes(found)) == (values, {"ambiguous-list"})


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("70, 80,90, 60", "ambiguous-list"),
        ("70 80,90 60", "ambiguous-list"),
        ("100, 120,135, 150", "ambiguous-list"),
        ("120,135,150\n160", "ambiguous-list"),
        ("1,000,2,000", "ambiguous-list"),
        ("1, 2, x, 4", "not-a-number"),
        ("", "too-few-rows"),
    ],
)
def test_a_list_that_cannot_be_settled_is_refused(text, code):
    assert refusal(pasted_numbers, text) == code


def test_an_encoding_is_named_as_people_know_it():
    with pytest.raises(ss.InputError, match="“UTF-8”"):
        ss.read_table("café,b\n1,2\n".encode("cp1252"), encoding="utf_8")


@pytest.mark.parametrize(("text", "questioned"), [("120 135 150\n160 170 180", True), ("12 000\n13 050", False)])
def test_spaces_that_could_separate_numbers_are_questioned(text, questioned):
    assert bool(pasted_numbers(text).notes) == questioned
