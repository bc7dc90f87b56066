import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import samescale as ss
from samescale.briefing.all_findings import all_findings
from samescale.questions.coefficients import sections
from samescale.questions.coefficients.analysis import explain
from samescale.questions.coefficients.effects import Focus
from samescale.questions.coefficients.held_out import held_out_or_reason
from samescale.questions.coefficients.model import Model
from samescale.questions.coefficients.view import CoefficientsView
from samescale.scaling.treatment import Scaling
from tests.assertions import messages
from tests.support import churners, dataset, houses, random_table, sample, study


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


def coefficient_section(frame, model=None, scaler="standard", focus=None, **choices):
    rows, model = dataset(frame, **choices), model or Model()
    fit = explain(rows, model, Scaling(scaler))
    return sections.in_real_units(
        rows, fit, Scaling(scaler), model, held_out_or_reason(rows, model, Scaling(scaler), fit), focus or Focus()
    )


def test_odds_are_given_per_month_when_asked():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"tenure": draw.integers(0, 72, 900), "fee": draw.normal(60, 25, 900).round(2)})
    left = draw.random(900) < 1 / (1 + np.exp(0.05 * frame["tenure"] - 0.08 * frame["fee"] + 4))
    fit = sm.Logit(left.astype(float), sm.add_constant(frame)).fit(disp=0)
    odds, most, least = 100 * (1 - np.exp([fit.params["tenure"], *fit.conf_int().loc["tenure"]]))
    asked = {"coefficients__focus": "tenure", "coefficients__step__tenure": 1.0, "units": {"tenure": "months"}}
    asking = study(frame.assign(Churn=np.where(left, "Yes", "No")), **asked)
    expected = (
        f"1 month more tenure goes with about {odds:.2g}% lower odds of Churn being Yes, other columns held constant. "
        f"The 95% interval is {least:.2g}% to {most:.2g}% lower."
    )
    assert CoefficientsView(asking).in_real_units().headline == expected
    assert all_findings()["coefficients"].work_out(asking).headline == expected


def test_a_step_is_priced_in_the_targets_unit():
    frame = houses()
    slope = sm.OLS(frame["Price"], sm.add_constant(frame.drop(columns="Price"))).fit().params["Area"]
    asked = {"coefficients__focus": "Area", "coefficients__step__Area": 250.0, "units": {"Area": "sq ft", "Price": "$"}}
    section = CoefficientsView(study(frame, **asked)).in_real_units()
    assert section.headline.startswith(f"250 sq ft more Area goes with about ${round(250 * slope, -2):,.0f} more Price")
    assert section["sentences"].rows[1][0].startswith("Year built being 10 years later goes with")


def test_a_penalised_figure_that_was_asked_for_comes_with_its_doubt():
    view = CoefficientsView(study(houses(), coefficients__focus="Noise", coefficients__model="ridge"))
    assert view.in_real_units().headline.endswith("It has no interval, so it may be chance.")


def test_a_level_that_mirrors_a_flag_is_called_its_opposite():
    frame = random_table(0).assign(phone=["Yes", "Yes", "Yes", "No"] * 15, lines=["one", "one", "two", "none"] * 15)
    fit = ss.explain_coefficients(frame, "visits", ["phone", "lines"])
    assert "“lines: none” picks out exactly the rows that “phone: Yes” does not" in messages(fit)


@pytest.mark.parametrize("positive", ["Yes", "No"])
def test_a_table_of_odds_keeps_to_one_form(positive):
    frame = churners().assign(age=np.arange(400) % 7)
    for steps_of_one in (frame["tenure"] / frame["tenure"].std() * 1.01, np.sign(frame["tenure"]) * 1.01):
        chosen = study(
            frame.assign(tenure=steps_of_one), features=["tenure", "age", "town"], coefficients__class=positive
        )
        rows = CoefficientsView(chosen).in_real_units()["sentences"].rows
        assert len({"times" in text for row in rows for text in row if "no detectable" not in text}) == 1


def test_noise_that_was_asked_about_gets_an_interval_on_both_sides_of_zero():
    headline = CoefficientsView(study(houses(), coefficients__focus="Noise")).in_real_units().headline
    assert "Noise goes with no detectable difference" in headline and " less to " in headline
