import pytest

from tests.support import random_table, study


@pytest.mark.parametrize(
    ("typed", "many", "one"),
    [
        ("diagnoses", "diagnoses", "row"),
        ("diagnosis", "diagnosis", "row"),
        ("calories", "calories", "row"),
        ("potatoes", "potatoes", "row"),
        ("Kunden", "Kunden", "row"),
        ("country", "countries", "country"),
        ("bank branches", "bank branches", "bank branch"),
    ],
)
def test_only_a_word_that_we_know_is_inflected(typed, many, one):
    rows = study(random_table(0), row_noun=typed).dataset()
    assert (rows.noun, rows.one_noun) == (many, one)
