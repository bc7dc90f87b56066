import pytest

from samescale.display.display_names import likely_names, renamed
from samescale.preparing.guesses.row_noun import plural, singular
from samescale.questions.coefficients.view import CoefficientsView
from tests.support import AWKWARD_NAMES, houses, study


def test_guessed_names():
    names = ["Weekly_Sales", "MonthlyCharges", "Heat (°C)", "CPI", "pH", "a_b", "A b", "total_CO2", *AWKWARD_NAMES]
    assert likely_names(names, {"Heat (°C)": "°C"}) == {
        "Weekly_Sales": "Weekly sales",
        "MonthlyCharges": "Monthly charges",
        "Heat (°C)": "Heat",
        "total_CO2": "Total CO2",
    }


def test_only_whole_names_are_replaced_and_not_our_own_words():
    names = {"weight": "Mass", "Area": r"\1 size", "Area 2": "Yard"}
    assert (
        renamed("weight has 20% of the weight; Area, Area 2 and Areas", names)
        == r"Mass has 20% of the weight; \1 size, Yard and Areas"
    )


def test_a_section_is_drawn_with_the_new_name_and_downloaded_with_the_old():
    section = renamed(CoefficientsView(study(houses())).in_real_units(), {"Area": "Floor space", "value": "?"})
    chart = section["exhibit"]
    assert "Floor space" in section.headline and chart.table["name"][0].startswith("Floor space")
    assert '"?"' not in str(chart.spec).replace("'", '"') and section["coefficients"].data()["term"][0] == "Area"


@pytest.mark.parametrize(
    ("one", "many"),
    [
        ("customer", "customers"),
        ("city", "cities"),
        ("day", "days"),
        ("branch", "branches"),
        ("class", "classes"),
        ("house", "houses"),
        ("sales person", "sales people"),
        ("staff", "staff"),
        ("movie", "movies"),
        ("campus", "campuses"),
    ],
)
def test_a_row_noun_may_be_typed_either_way(one, many):
    assert (plural(one), plural(many), singular(many)) == (many, many, one)
