"""A setting's declaration decides its value, what a link may hold, and what goes on to the next table."""

import pytest

from samescale.catalogue import SETTINGS
from samescale.keeping.carrying import carried_settings
from samescale.reading.typed import Limits
from samescale.study.choice import Choice, Choices
from samescale.study.setting import Number, Toggle, TypedText, Weights, WholeNumber
from samescale.study.validation import validate
from tests.support import houses, random_table, study


def test_no_two_settings_answer_to_one_name():
    assert [one.name for one in SETTINGS if sum(other.covers(one.name) for other in SETTINGS) > 1] == []


def test_a_default_follows_the_table_until_a_value_is_stored():
    first = Choice("first", lambda study: study.plan().features[0], lambda study: list(study.roles()))
    assert [study(table)[first] for table in (houses(), random_table(0))] == ["Area", "bell"]
    assert study(houses(), first="Noise")[first] == "Noise"


def test_a_stored_option_that_is_not_on_offer_gives_way_but_is_kept():
    size = Choice("size", "medium", ["small", "medium", "large"])
    chosen = study(houses(), size="large")
    offers = (["small", "medium"], ["small"], ["large"])
    assert [chosen[size.among(offered)] for offered in offers] == ["medium", "small", "large"]
    assert validate(chosen, chosen.settings, [size.among(["small"])]) == ({"size": "large"}, [])


def test_numbers_keep_to_their_limits():
    count = WholeNumber("count", 5, 1, 25, most_offered=lambda study: len(study.dataset()) - 1)
    assert [study(houses(rows), count=20)[count] for rows in (8, 200)] == [7, 20]
    share = Number("share", 0.5, Limits(0, 1))
    assert [study(houses(), share=stored)[share] for stored in (0.0, 1.5)] == [0, 0.5]


@pytest.mark.parametrize(
    ("setting", "stored", "taken"),
    [
        (Toggle("x"), 1, None),
        (Choice("x", 1, [0, 1]), True, None),
        (Choice("x", 1.0, [1.0, 100.0]), 100, 100.0),
        (WholeNumber("x", 2, 2, 8), 3.0, 3),
        (WholeNumber("x", 2, 2, 8), 2.5, None),
        (Number("x", 0.0), 3, 3.0),
        (TypedText("x", longest=3), "four", None),
        (Choices("x", [], ["a", "b", "c"], most=2), ["a", "b", "c"], None),
        (Weights("x"), {"Area": 2}, {"Area": 2.0}),
        (Weights("x"), {"Area": -2}, None),
    ],
)
def test_a_link_gives_a_value_of_the_settings_own_type_or_none(setting, stored, taken):
    kept, ignored = validate(study(houses()), {"x": stored}, [setting])
    assert (repr(kept.get("x")), ignored) == (repr(taken), ["x"] if taken is None else [])


def test_a_setting_is_judged_by_those_that_it_rests_on_whatever_their_order_in_the_file():
    stored = {"neighbours.units": "Price", "features": ["Price"], "target": "Area"}
    assert validate(study(houses()), stored, SETTINGS) == (stored, [])
    assert validate(study(houses()), {"neighbours.units": "Price"}, SETTINGS) == ({}, ["neighbours.units"])


def test_what_is_carried_to_another_table():
    everywhere = {"seed": 3, "calculator.Mean": 2.0}
    same_columns = {**everywhere, "segments.k": 4, "scaler": "per-column", "scalers.methods": ["robust", "per-column"]}
    settings = {**same_columns, "neighbours.row": 7}
    old, corrected, other = (study(table).source for table in (houses(), houses(90), random_table(0)))
    assert carried_settings(settings, old, corrected) == same_columns
    assert carried_settings(settings, old, other) == {**everywhere, "scalers.methods": ["robust"]}
