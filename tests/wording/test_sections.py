import numpy as np
import pandas as pd
import pytest

from samescale.questions.coefficients import sections as coefficients
from samescale.questions.coefficients.analysis import Model, explain
from samescale.questions.coefficients.effects import Focus
from samescale.questions.coefficients.held_out import held_out_or_reason
from samescale.questions.data import sections
from samescale.questions.leakage import values_section
from samescale.questions.leakage.examples import study_hours
from samescale.questions.leakage.pipeline import FittedOn
from samescale.questions.leakage.values import leak_values
from samescale.questions.models import mechanism_sections, mechanisms
from samescale.questions.scalers import analysis, extremes, extremes_section
from samescale.questions.scalers import sections as present_scalers
from samescale.scaling.treatment import Scaling
from tests.support import dataset, note, sample

MAIN = ["minmax", "standard", "robust"]


def coefficient_section(frame, model=None, scaler="standard", focus=None, **choices):
    rows, model = dataset(frame, **choices), model or Model()
    fit = explain(rows, model, Scaling(scaler))
    return coefficients.in_real_units(
        rows, fit, Scaling(scaler), model, held_out_or_reason(rows, model, Scaling(scaler), fit), focus or Focus()
    )


def test_flipper_length():
    units = {"Flipper length": "mm", "Body mass": "g"}
    section = coefficient_section(sample("penguins"), target="Body mass", features=["Flipper length"], units=units)
    assert section.headline == "10 mm more Flipper length goes with about 497 g more Body mass."


@pytest.mark.parametrize(
    ("outcome", "scaler", "target_scaler", "expected"),
    [
        (lambda x: 5 * np.log2(x), "log+standard", "none", "Doubling x goes with about 5 more y."),
        (lambda x: 1.1 ** (x / 10), "standard", "log+none", "10 more x goes with about 10% higher y."),
        (lambda x: x**2, "log+minmax", "log+standard", "Doubling x goes with about 4 times the y."),
        (lambda x: 90 - 0.25 * x, "robust", "minmax", "10 more x goes with about 2.5 less y."),
    ],
)
def test_logs_and_scaled_targets(outcome, scaler, target_scaler, expected):
    x = np.arange(1.0, 60)
    frame = pd.DataFrame({"x": x, "y": outcome(x)})
    assert coefficient_section(frame, Model(target_scaler=target_scaler), scaler, target="y").headline == expected


def test_odds_name_the_level_and_its_reference():
    frame = pd.DataFrame({"plan": ["old"] * 60 + ["new"] * 40, "left": ["Yes"] * 12 + ["No"] * 48 + ["Yes", "No"] * 20})
    section = coefficient_section(frame, Model("logistic"), target="left", features=["plan"])
    assert section.headline == "plan being new rather than old goes with about 4 times the odds of left being Yes."


def test_no_association_is_not_dressed_up_as_one():
    frame = pd.DataFrame({"x": [1, 2, 3, 4] * 10, "y": [5, 7, 7, 5.1] * 10})
    assert coefficient_section(frame, target="y").headline == "No feature has a detectable association with y."


def test_the_scalers_headline_and_formula():
    rows = dataset(pd.DataFrame({"x": [20, 22, 24, 25, 26, 28, 30, 225]}))
    section = present_scalers.one_column(rows, analysis.compare(rows, ["none", *MAIN]), "x")
    assert "225, becomes 1 under min-max, 2.47 under standard and 39.9 under robust" in section.headline
    assert [row[2] for row in section["landings"].rows] == ["x", "(x − 20) ÷ 205", "(x − 50) ÷ 70.78", "(x − 25.5) ÷ 5"]


def test_a_hidden_outlier_is_pointed_out():
    rows = dataset(pd.DataFrame({"x": [20, 22, 24, 25, 26, 28, 30]}))
    section = extremes_section.what_if(rows, extremes.what_if(rows, "x", MAIN, "add", 225))
    assert "5% of their width under min-max, 5% under standard and 80% under robust" in section.headline
    assert "Among 8 values, no z-score can exceed 2.47." in str(note(section, "outlier-hides"))


def test_like_spreads_raise_no_alarm():
    section = sections.spreads(dataset(pd.DataFrame({"a": [2, 4, 6], "b": [2.4, 4.8, 7.2]})))
    assert "within a factor of 1.2," in section.headline


@pytest.mark.parametrize("model", ["ols", "ridge"])
def test_noise_rarely_makes_the_headline(model):
    tables = [pd.DataFrame(np.random.default_rng(seed).normal(size=(120, 21))).add_prefix("x") for seed in range(20)]
    assert sum("goes with" in coefficient_section(table, Model(model), target="x0").headline for table in tables) <= 2


def test_a_logged_leader_is_not_passed_over_in_the_ranking():
    section = coefficient_section(sample("penguins"), scaler={"Flipper length": "log+standard"}, target="Body mass")
    assert section["rankings"].text.startswith("Among the quantities with a coefficient per unit")


def test_a_level_that_gives_the_target_away_is_named_and_gets_no_effect():
    hotel = sample("hotel").assign(plan="usual")
    hotel.loc[hotel.index[hotel["Cancelled"] == "No"][:60], "plan"] = "staff"
    section = coefficient_section(hotel, Model("logistic"), target="Cancelled", features=["Lead time", "plan"])
    assert section["sentences"].rows[1][0].startswith("plan: staff separates the classes by itself")
    assert "“plan: staff” alone gives “Cancelled” away" in " ".join(map(str, section.caveats))


def test_the_what_if_speaks_of_the_logs_when_they_are_scaled():
    rows = dataset(pd.DataFrame({"x": np.exp([1, 2, 3])}))
    section = extremes_section.what_if(rows, extremes.what_if(rows, "x", ["log+standard"], "add", np.exp(10)))
    assert section["sd"].text.startswith("The SD of the logs goes from 1 to 4.08.")


def test_spreads_nearly_twice_apart_are_not_called_alike():
    headline = sections.spreads(dataset(pd.DataFrame({"a": [2, 4, 6], "b": [3.8, 7.6, 11.4]}))).headline
    assert headline == "b has 1.9 times the spread of a. Unscaled, it decides 78% of the distance between rows."


def test_the_widest_spread_is_labelled_on_the_side_that_has_room():
    chart = sections.spreads(dataset(pd.DataFrame({"a": [2, 4, 6], "b": [900, 9_000, 18_000]})))["exhibit"]
    assert dict(chart.table[["name", "late"]].to_numpy()) == {"b": True, "a": False}


def test_the_value_that_a_leak_moves_most_is_not_mistaken_for_a_row():
    example = study_hours()
    moved = leak_values(example.dataset, "Study hours", FittedOn(scaler="all"), Scaling())
    headline = values_section.values(example.dataset, moved, Scaling()).headline
    assert headline.endswith("The biggest change is to 28, which scales to 2.18 instead of 4.5.")


def test_of_two_standardised_columns_neither_leads_the_first_component():
    rows = dataset(sample("penguins")[["Body mass", "Flipper length"]])
    sides = mechanisms.raw_and_scaled(rows, Scaling())
    section = mechanism_sections.components(rows, sides, mechanisms.principal_components(sides), Scaling())
    assert section.headline.endswith("no column makes up more than about 50%.")
