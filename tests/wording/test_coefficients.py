import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import samescale as ss
from samescale.briefing.all_findings import all_findings
from samescale.questions.coefficients.view import CoefficientsView
from tests.assertions import messages
from tests.support import churners, houses, random_table, sample, stores, study, subscribers


def section_of(frame, **settings):
    return CoefficientsView(study(frame, **settings)).in_real_units()


def test_flipper_length():
    units = {"Flipper length": "mm", "Body mass": "g"}
    headline = section_of(
        sample("penguins"), target="Body mass", features=["Flipper length"], coefficients__categories=[], units=units
    ).headline
    assert headline.startswith(
        "Across these rows, Body mass is about 497 g higher where Flipper length is 10 mm higher (95% interval: "
    )


@pytest.mark.parametrize(
    ("outcome", "logged", "target_log", "expected"),
    [
        (lambda x: 5 * np.log2(x), ["x"], "", "y is about 5 higher where x is twice as high ("),
        (lambda x: 1.1 ** (x / 10), [], "log", "y is about 10% higher where x is 10 higher ("),
        (lambda x: x**2, ["x"], "log", "y is about 4 times as high where x is twice as high ("),
        (lambda x: 90 - 0.25 * x, [], "", "y is about 2.5 lower where x is 10 higher ("),
    ],
)
def test_logs_and_scaled_targets(outcome, logged, target_log, expected):
    x = np.arange(1.5, 60)
    logs = {"coefficients__logged": logged, "coefficients__target_log": target_log, "coefficients__target_scaled": True}
    assert expected in section_of(pd.DataFrame({"x": x, "y": outcome(x)}), target="y", features=["x"], **logs).headline


@pytest.mark.parametrize(
    ("odds", "expected"),
    [
        (False, "That is a gap of about 30 points (95% interval: 11 to 49 points)."),
        (True, "the odds of left being Yes are about 4 times as high where plan is new rather than old ("),
    ],
)
def test_a_level_is_named_with_its_reference(odds, expected):
    frame = pd.DataFrame({"plan": ["old"] * 60 + ["new"] * 40, "left": ["Yes"] * 12 + ["No"] * 48 + ["Yes", "No"] * 20})
    headline = section_of(frame, target="left", features=["plan"], coefficients__odds=odds).headline
    assert expected in headline and headline.startswith("Where plan is new, 50% left, against 20% where it is old. ")


def test_no_association_is_not_dressed_up_as_one():
    frame = pd.DataFrame({"x": [1, 2, 3, 4.5] * 10, "y": [5, 7, 7, 5.1] * 10})
    assert section_of(frame, target="y").headline == "No feature has a detectable association with y."


@pytest.mark.slow
@pytest.mark.parametrize("model", ["ols", "ridge"])
def test_noise_rarely_makes_the_headline(model):
    tables = [pd.DataFrame(np.random.default_rng(seed).normal(size=(120, 21))).add_prefix("x") for seed in range(20)]
    assert (
        sum("is about" in section_of(table, target="x0", coefficients__model=model).headline for table in tables) <= 2
    )


def test_a_level_that_gives_the_target_away_is_named_and_gets_no_effect():
    hotel = sample("hotel").assign(plan="usual")
    hotel.loc[hotel.index[hotel["Cancelled"] == "No"][:60], "plan"] = "staff"
    section = section_of(hotel, target="Cancelled", features=["Lead time", "plan"], coefficients__kept=["plan"])
    assert any(row[2].startswith("plan: staff separates the classes by itself") for row in section["coefficients"].rows)
    assert "“plan: staff” alone gives “Cancelled” away" in " ".join(map(str, section.caveats))


def test_the_page_and_the_briefing_name_the_rows_and_what_is_held_constant():
    asking = study(subscribers(), units={"tenure": "months"}, row_noun="customers", coefficients__focus="tenure")
    headline = CoefficientsView(asking).in_real_units().headline
    assert headline.startswith("Among customers with the same fee and plan, the chance of Churn is about ")
    assert " points lower with 12 more months of tenure (95% interval: 7.3 to 8.6 points lower)." in headline
    slide = all_findings()["coefficients"].work_out(asking)
    assert slide.title == "With 12 more months of tenure, the chance of Churn is about 8 points lower"
    assert headline.startswith(slide.lines[0]) and slide.workings[0] == headline


def test_a_panel_is_described_on_the_page_and_in_the_briefing():
    line = section_of(stores(0), target="y")["allowance"].text
    assert line.startswith("Allowing for 40 stores measured weekly: the interval for x is ")
    slide = all_findings()["coefficients"].work_out(study(stores(0), target="y"))
    assert slide.lines[0].startswith("Within the same Store") and line in slide.workings
    assert any(own.startswith("With Store not held constant, the figure for x is ") for own in slide.workings)


def test_a_slide_that_finds_nothing_still_says_what_was_allowed_for():
    frame = stores(0).assign(noise=np.random.default_rng(1).normal(size=800))
    slide = all_findings()["coefficients"].work_out(study(frame, target="y", coefficients__focus="noise"))
    assert "not detectably" in slide.short_title and "Allowing for 40 stores measured weekly" in " ".join(slide.lines)


@pytest.mark.parametrize(
    ("name", "event"),
    [
        ("Cancelled", "11% are Cancelled"),
        ("has_left", "11% left"),
        ("IsActive", "11% are active"),
        ("Issue", "the rate of Issue is 11%"),
    ],
)
def test_a_yes_or_no_target_is_named_so_that_the_sentence_reads(name, event):
    headline = section_of(subscribers().rename(columns={"Churn": name}), target=name).headline
    assert f"Where plan is biennial, {event}, against 45% where it is monthly." in headline


def test_a_step_is_priced_in_the_targets_unit():
    asked = {"coefficients__step__Area": 250.0, "units": {"Area": "sq ft", "Price": "$"}}
    slope = sm.OLS(houses()["Price"], sm.add_constant(houses().drop(columns="Price"))).fit().params["Area"]
    assert (
        f"Price is about ${round(250 * slope, -2):,.0f} higher where Area is 250 sq ft higher ("
        in section_of(houses(), **asked).headline
    )
    assert "where Year built is 10 years later" in section_of(houses(), coefficients__focus="Year built").headline


def test_a_penalised_figure_that_was_asked_for_comes_with_its_doubt():
    headline = section_of(houses(), coefficients__focus="Noise", coefficients__model="ridge").headline
    assert "(a ridge fit has no interval)" in headline and headline.endswith("It may be chance.")


def test_a_level_that_mirrors_a_flag_is_called_its_opposite():
    frame = random_table(0).assign(phone=["Yes", "Yes", "Yes", "No"] * 15, lines=["one", "one", "two", "none"] * 15)
    fit = ss.explain_coefficients(frame, "visits", ["phone", "lines"])
    assert "“lines: none” picks out exactly the rows that “phone: Yes” does not" in messages(fit)


@pytest.mark.parametrize("positive", ["Yes", "No"])
def test_a_table_of_odds_keeps_to_one_form(positive):
    frame = churners().assign(age=np.arange(400) % 7)
    chosen = {"features": ["tenure", "age", "town"], "coefficients__class": positive, "coefficients__odds": True}
    for steps_of_one in (frame["tenure"] / frame["tenure"].std() * 1.01, np.sign(frame["tenure"]) * 1.01):
        rows = section_of(frame.assign(tenure=steps_of_one), **chosen)["coefficients"].rows
        assert len({"times" in text for row in rows for text in row[2:4] if "No detectable" not in text}) == 1


def test_noise_that_was_asked_about_gets_an_interval_on_both_sides_of_zero():
    headline = section_of(houses(), coefficients__focus="Noise").headline
    assert "Price is not detectably different where Noise" in headline and " lower to " in headline
