"""What the Coefficients page says and shows for a table and its settings."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from samescale.briefing.findings import all_findings
from samescale.notes import Note
from samescale.questions.coefficients import sections
from samescale.questions.coefficients.view import CoefficientsView
from tests.support import codes, houses, note, numbers, study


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


@pytest.mark.parametrize("step", [0.0, -5.0, 1e300])
def test_a_step_that_the_table_cannot_speak_for_is_not_used(step):
    section = CoefficientsView(
        study(houses(), coefficients__focus="Area", coefficients__step__Area=step)
    ).in_real_units()
    assert section.headline.startswith("100 more Area") and "bad-step" in codes(section)


def test_asking_about_noise_does_not_make_it_an_association():
    headline = CoefficientsView(study(houses(), coefficients__focus="Noise")).in_real_units().headline
    assert "Noise goes with no detectable difference" in headline and " less to " in headline


def test_a_bar_too_short_to_see_has_its_number_beside_it():
    frame = pd.DataFrame({"Area": [600, 900, 1500, 2800, 700, 2000], "Baths": [1, 2, 1, 3, 2, 2]})
    view = CoefficientsView(study(frame.assign(Price=50 * frame["Area"] + 90_000 * frame["Baths"])))
    assert dict(view.in_real_units()["per unit"].table[["name", "text"]].to_numpy()) == {
        "Area": "50",
        "Baths": "90,000",
    }


def test_asking_about_a_category_allows_for_its_many_levels():
    def headline(seed, lift):
        draw = np.random.default_rng(seed)
        frame = pd.DataFrame({"x": draw.normal(size=200), "town": draw.choice(list("ABCDEFGHIJKL"), 200)})
        frame["y"] = draw.normal(size=200) + lift * (frame["town"] == frame["town"].value_counts().index[1])
        view = CoefficientsView(study(frame, features=["x", "town"], coefficients__focus="town"))
        parts = view.dataset, view.result(), view.scaling, view.model(), Note("skipped", ""), view.focus
        return sections.in_real_units(*parts).headline

    assert sum("goes with" in headline(seed, 0) for seed in range(30)) <= 4
    assert "goes with about" in headline(0, 3)


def test_a_penalised_figure_that_was_asked_for_comes_with_its_doubt():
    view = CoefficientsView(study(houses(), coefficients__focus="Noise", coefficients__model="ridge"))
    assert view.in_real_units().headline.endswith("It has no interval, so it may be chance.")


def test_the_headlines_column_is_flagged_when_the_others_largely_predict_it():
    frame = houses().assign(Twin=lambda frame: frame["Area"] + np.random.default_rng(1).normal(0, 350, 200).round())
    explained = sm.OLS(frame["Area"], sm.add_constant(frame.drop(columns=["Area", "Price"]))).fit().rsquared
    overlap = note(CoefficientsView(study(frame, target="Price")).in_real_units(), "overlap")
    assert numbers(overlap.message) == [round(100 * explained)] and "“Area”" in overlap.message
