"""The ranked list: its figures, its thresholds and the conversion."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy.special import expit

import samescale as ss
from samescale.briefing.all_findings import all_findings
from samescale.briefing.answer import Checks
from tests.assertions import codes, note, numbers, refusal
from tests.questions.coefficients.tables import lines_of, machines, staff, view_of, yes_with
from tests.support import houses, study, subscribers


def test_bars_are_over_comparable_changes_and_the_longest_leads():
    slopes = sm.OLS(houses()["Price"], sm.add_constant(houses().drop(columns="Price"))).fit().params
    section = view_of(houses()).in_real_units()
    bars = section["exhibit"].table
    for name, label, value in zip(("Area", "Year built"), bars["name"], bars["value"], strict=True):
        low, high = numbers(label)
        assert [low, high] == pytest.approx(
            houses()[name].quantile([0.25, 0.75]).tolist(), abs=houses()[name].std() / 5
        )
        assert value == pytest.approx(slopes[name] * (high - low))
    assert bars["value"].abs().is_monotonic_decreasing and section["rest"].text == "No clear link: Noise."


def test_a_flag_is_said_in_plain_figures_and_then_among_similar_rows():
    rates = (staff()["Left"] == "Yes").groupby(staff()["Night shift"]).agg(["mean", "size"])
    section = view_of(staff(), target="Left", row_noun="people").in_real_units()
    with_it, without = (f"{rates['mean'][level]:.0%}" for level in ("Yes", "No"))
    assert section.headline.startswith(
        f"With Night shift, {with_it} left, against {rates['mean']['No']:.1%} without it. Among people alike in "
    )
    assert (
        section["coefficients"].rows[0][1]
        == f"{with_it} ({rates['size']['Yes']:,}) against {without} ({rates['size']['No']:,})"
    )


def test_plain_figures_that_run_the_other_way_are_said_to():
    draw = np.random.default_rng(0)
    severe = draw.normal(size=2_000)
    frame = pd.DataFrame({"Severity": severe, "Treatment": yes_with(expit(3 * severe), draw)})
    frame["Days"] = 20 + 4 * severe - 2 * (frame["Treatment"] == "Yes") + draw.normal(size=2_000)
    asked = view_of(frame, target="Days", coefficients__focus="Treatment").in_real_units().headline
    assert " But among rows with the same Severity, Days is about " in asked
    assert (
        numbers(asked)[0] > numbers(asked)[1]
        and numbers(asked)[2] == pytest.approx(2, abs=0.2)
        and " lower with " in asked
    )
    assert "Treatment" in note(view_of(frame, target="Days").in_real_units(), "opposite-alone").message


def test_a_blank_can_be_the_main_finding():
    draw = np.random.default_rng(0)
    blank = draw.random(3_000) < 0.2
    frame = pd.DataFrame(
        {"Loan": draw.lognormal(9, 0.4, 3_000), "Debt ratio": np.where(blank, np.nan, draw.random(3_000))}
    )
    frame["Defaulted"] = yes_with(np.where(blank, 0.6, 0.1), draw)
    rates = (frame["Defaulted"] == "Yes").groupby(blank).mean()
    section = view_of(frame, target="Defaulted").in_real_units()
    assert section.headline.startswith(f"Where Debt ratio is blank, {rates[True]:.0%} defaulted, against ")
    assert numbers(section.headline)[1] == pytest.approx(100 * rates[False], abs=0.5) and "blank-beforehand" in codes(
        section
    )


@pytest.mark.parametrize("seed", range(4))
def test_a_step_is_found_where_it_is(seed):
    frame = machines(lambda load: np.where(load > 45, 0.9, 0.08), seed)
    view = view_of(frame, target="Failed")
    cut, above, below = numbers(view.in_real_units().headline)[:3]
    rates = 100 * (frame["Failed"] == "Yes").groupby(frame["Load"] > cut).mean()
    assert 44 <= cut <= 46 and [above, below] == pytest.approx([rates[True], rates[False]], abs=0.5)
    assert numbers(view.curve().headline)[0] == cut and view.curve()["counts"].data["rows"].sum() == 3_000


@pytest.mark.parametrize("steepness", [0.05, 0.3, 1.5])
def test_straight_log_odds_have_no_threshold(steepness):
    views = (view_of(machines(lambda load: expit(steepness * (load - 42)), seed), target="Failed") for seed in range(4))
    assert {view.evidence().bands["Load"].claim for view in views} == {"none"}


@pytest.mark.parametrize("shape", [np.exp, np.tanh, lambda x: np.maximum(x, 0), lambda x: x**3])
def test_a_smooth_curve_has_no_threshold(shape):
    x, error = np.random.default_rng(0).normal(size=(2, 5_000))
    assert view_of(pd.DataFrame({"x": x, "y": shape(x) + error}), target="y").evidence().bands["x"].claim == "none"


def test_a_link_that_rises_and_falls_is_not_called_none():
    assert lines_of(machines(lambda load: expit(((load - 35) / 7) ** 2 - 2)), target="Failed") == ["Load"]


def with_a_square():
    age = np.tile(np.arange(20, 70.0), 20)
    y = 100 + 6 * age - 0.08 * age**2 + np.random.default_rng(0).normal(0, 0.5, len(age))
    return pd.DataFrame({"Age": age, "Age squared": age**2, "y": y})


def test_a_square_is_worked_out_again():
    table = ss.explain_coefficients(with_a_square(), "y").table
    assert table["average"].tolist() == pytest.approx([-1.2, np.nan], abs=0.01, nan_ok=True)
    view = view_of(with_a_square(), target="y")
    headline = view.in_real_units().headline
    assert "y is on average about 1.2 lower where Age is 1 higher" in headline and "squared" not in headline
    assert numbers(view.in_real_units()["conversion"].items[-1].value) == pytest.approx([-1.2], abs=0.01)
    assert view.bend().turn == pytest.approx(37.5, abs=0.1)
    before, after = reversed(
        numbers(view_of(with_a_square(), target="y", coefficients__changed={"Age": 60.0}).what_if().headline)
    )
    assert [before, after] == pytest.approx([100 + 6 * age - 0.08 * age**2 for age in (44.5, 60)], abs=0.2)


def test_a_product_is_worked_out_again_with_its_interval():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"x": draw.normal(5, 2, 500), "z": draw.normal(10, 3, 500)}).eval("xz = x * z")
    frame["y"] = frame.eval("2 * x + 3 * z + 0.5 * xz") + draw.normal(size=500)
    theirs = smf.ols("y ~ x + z + xz", frame).fit(cov_type="HC3", use_t=True).t_test([0, 1, 0, frame["z"].mean()])
    ours = ss.explain_coefficients(frame, "y").table.loc["x", ["average", "average_low", "average_high"]]
    assert ours.tolist() == pytest.approx([theirs.effect[0], *theirs.conf_int()[0]]) and round(ours["average"]) == 7
    assert lines_of(frame, target="y") == ["z", "x"]


def test_a_running_total_is_derived_though_it_is_not_exact():
    frame = subscribers().assign(
        total=lambda rows: rows["tenure"] * rows["fee"] * np.random.default_rng(0).normal(1, 0.02, 3_000)
    )
    with_it, without = (view_of(own, target="Churn").ranking.as_it_is("tenure")[0] for own in (frame, subscribers()))
    assert with_it.result.made_of("total") and with_it.size == pytest.approx(without.size, 0.03)


@pytest.mark.parametrize(("name", "formula"), [("z", "debt / income"), ("BMI", "debt / income ** 2")])
def test_a_ratio_is_the_derived_column_and_not_its_numerator(name, formula):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"debt": draw.normal(80, 12, 800).round(1), "income": draw.normal(1.7, 0.1, 800).round(2)})
    frame = frame.assign(**{name: frame.eval(formula).round(2)}, y=3 * frame["debt"] + draw.normal(0, 10, 800))
    (line,) = view_of(frame, target="y").ranking.lines
    assert (line.name, line.result.derived[0].column) == ("debt", name) and line.size / line.step == pytest.approx(
        3, 0.03
    )


def test_a_few_values_do_not_make_a_curve():
    plan = np.arange(300) % 3
    frame = pd.DataFrame({"price": np.array([5, 9.5, 30])[plan], "storage": np.array([10, 500, 600.5])[plan]})
    assert "derived-column" not in codes(ss.explain_coefficients(frame.assign(y=np.sin(frame.index) + plan), "y"))


def test_one_huge_row_does_not_make_a_product():
    frame = pd.DataFrame(np.random.default_rng(0).lognormal(size=(200, 4)), columns=list("abcy"))
    frame.loc[0, list("abc")] = 300, 300, 90_000
    assert "derived-column" not in codes(ss.explain_coefficients(frame, "y"))


def test_a_level_with_one_row_is_marked_unclear_and_has_no_bar():
    frame = houses().assign(Kitchen=["Poor", *["Fair", "Good"] * 99, "Good"])
    frame["Price"] += frame["Kitchen"].map({"Poor": 4e5, "Fair": 0, "Good": 3e4})
    bars = view_of(frame, target="Price", coefficients__focus="Kitchen").in_real_units()["exhibit"].table
    assert bars.loc[bars["name"].str.contains("Poor"), ["value", "text"]].to_numpy().tolist() == [[0, "unclear"]]


def test_a_skewed_columns_plain_figures_compare_about_a_quarter_at_each_end():
    frame = subscribers().assign(fee=np.random.default_rng(0).exponential(2_500, 3_000).round(2) + 19)
    effect = view_of(frame, target="Churn").ranking.as_it_is("fee")[0]
    assert [effect.own.rows, effect.other.rows] == pytest.approx([750, 750], abs=200)


def test_half_bathrooms_are_still_counted_in_ones():
    frame = houses().assign(Baths=np.tile([1, 1.5, 2, 2.5], 50))
    assert view_of(frame, target="Price").ranking.as_it_is("Baths")[0].step == 1


def test_numbers_in_an_object_column_have_one_slope():
    frame = pd.DataFrame({"rooms": pd.Series([2, pd.NA, 4, 1, 7, 6], dtype=object), "rent": [20, 30, 40, 10, 70, 60]})
    for features in (None, ["rooms"]):
        assert ss.explain_coefficients(frame, "rent", features).table["per_unit"].to_dict() == pytest.approx(
            {"rooms": 10}
        )


@pytest.mark.parametrize("name", ["tenure", "fee"])
@pytest.mark.parametrize("target", ["Churn", "fee"])
def test_no_unit_is_too_small(name, target):
    frame = subscribers().assign(fee=lambda rows: rows["fee"] + rows["tenure"] / 3)
    usual, tiny = (view_of(own, target=target) for own in (frame, frame.assign(**{name: frame[name] * 1e-160})))
    assert {line.name for line in tiny.ranking.lines} == {line.name for line in usual.ranking.lines}
    assert tiny.ranking.as_it_is("tenure")[0].sureness == pytest.approx(
        usual.ranking.as_it_is("tenure")[0].sureness, 0.05
    )
    assert tiny.checked().score == pytest.approx(usual.checked().score, abs=0.02)


@pytest.mark.parametrize(("scaler", "centre", "spread"), [("standard", "mean", "std"), ("minmax", "min", np.ptp)])
def test_another_scaler_moves_the_left_side_of_the_conversion_and_leaves_the_right(scaler, centre, spread):
    features = houses().drop(columns="Price")
    theirs = sm.OLS(houses()["Price"], sm.add_constant(features)).fit().params
    section = view_of(houses(), scaler=scaler).in_real_units()
    width, taken_off = features.agg(spread)["Area"], theirs[1:] @ features.agg(centre)
    shown = [numbers(figure.value)[0] for figure in section["conversion"].items]
    assert shown == pytest.approx([theirs["Area"] * width, width, theirs["Area"]], 1e-3)
    intercept = [
        numbers(figure.value)[0] * (1e6 if "million" in figure.value else 1) for figure in section["intercept"].items
    ]
    assert intercept == pytest.approx([theirs["const"] + taken_off, taken_off, theirs["const"]], 1e-3)


def test_row_weights():
    frame = pd.DataFrame({"x": range(1, 7), "y": [2, 3, 7, 8, 9, 16], "w": [1, 1, 1, 5, 5, 10]})
    fit = ss.explain_coefficients(frame, "y", row_weights="w")
    theirs = smf.wls("y ~ x", frame, weights=frame["w"]).fit(cov_type="HC3", use_t=True)
    assert fit.table.loc["x", ["per_unit", "low", "high"]].tolist() == pytest.approx(
        [3.0873, *theirs.conf_int().loc["x"]], 1e-4
    )
    spread = np.sqrt(np.cov(frame["x"], aweights=frame["w"], ddof=0) * 6 / 5)
    assert [fit.table.loc["x", "scaled"], fit.fit_score] == pytest.approx(
        [theirs.params["x"] * spread, theirs.rsquared]
    )
    assert refusal(ss.explain_coefficients, frame.assign(w=-frame["w"]), "y", row_weights="w") == "bad-row-weights"


@pytest.mark.parametrize("target", ["Churn", "fee"])
def test_weights_give_the_figures_of_repeated_rows(target):
    frame = subscribers().assign(people=lambda rows: 1 + 3 * (rows["tenure"] > 30) + (rows.index % 3 == 0))
    repeated = frame.loc[frame.index.repeat(frame["people"])].drop(columns="people")
    same = {"target": target, "coefficients__reference__plan": "monthly"}
    weighted, plain = view_of(frame, coefficients__weights="people", **same), view_of(repeated, **same)
    for name in ("tenure", "plan"):
        own, other = (max(view.ranking.as_it_is(name), key=lambda e: e.label) for view in (weighted, plain))
        assert own.size == pytest.approx(other.size, 1e-5) and own.margin > 1.3 * other.margin
    assert weighted.ranking.as_it_is("plan")[0].other.mean == pytest.approx(
        plain.ranking.as_it_is("plan")[0].other.mean
    )


def test_weighted_logistic_has_sandwich_errors():
    frame = subscribers().assign(left=lambda rows: (rows["Churn"] == "Yes") * 1, w=lambda rows: 1 + rows.index % 5)
    theirs = smf.glm("left ~ tenure + fee", frame, family=sm.families.Binomial(), var_weights=frame["w"]).fit(
        cov_type="HC0"
    )
    ours = ss.explain_coefficients(frame, "left", ["tenure", "fee"], model="logistic", row_weights="w").table
    np.testing.assert_allclose(ours[["low", "high"]], theirs.conf_int()[1:], 1e-3)


def test_each_row_is_predicted_by_an_equation_that_never_saw_it_with_its_reasons():
    view = view_of(houses())
    found, table = view.row_predictions(), view.predictions()["exhibit"].data()
    held = houses().index.isin(found.rows[found.folds == found.folds[0]])
    theirs = sm.OLS(houses()["Price"][~held], sm.add_constant(houses().drop(columns="Price"))[~held]).fit()
    top = houses().loc[table["row"][0] - 1]
    assert table["predicted"][0] == pytest.approx(theirs.params @ [1, *top.drop("Price")])
    assert table.loc[0, ["reason_1", "reason_1_value"]].tolist() == ["Area", top["Area"]]
    assert table["reason_1_size"][0] == pytest.approx(
        theirs.params["Area"] * (top["Area"] - houses()["Area"][~held].mean())
    )
    assert table["predicted"].is_monotonic_decreasing and sorted(table["row"]) == list(range(1, 201))


def test_acting_on_the_top_counts_who_is_caught_and_who_is_troubled():
    section = view_of(subscribers(), coefficients__acted_on=20).predictions()
    left = section["rows"].data()["actual"] == "Yes"
    caught = left[:600].sum()
    assert numbers(section.headline)[:5] == [20, round(100 * caught / left.sum()), caught, left.sum(), 600 - caught]


def test_negative_predictions_of_an_amount_lead_to_its_log():
    x, error = np.random.default_rng(0).normal(size=(2, 400))
    view = view_of(pd.DataFrame({"x": x, "Cost": np.exp(x + error / 4)}), target="Cost")
    logged = view_of(view.rows.frame, target="Cost", coefficients__target_log="log")
    assert view.predicts_below_zero() and view.log_of_the_target() == {"coefficients.target_log": "log"}
    assert logged.row_predictions().predicted.min() > 0


def test_one_card_that_fails_leaves_the_others(monkeypatch):
    monkeypatch.setattr("samescale.questions.coefficients.view.gather", lambda shared: 1 / 0)
    found = {card.decision.question: card for card in Checks(study(houses())).every_one()}
    assert found["coefficients"].needs.code == "card-failed" and found["leakage"].brief and found["models"].brief


def test_the_slide_has_the_pages_bars():
    asking = study(subscribers())
    slide, page = all_findings()["coefficients"].work_out(asking), view_of(subscribers()).in_real_units()
    assert slide.exhibits[0].table.equals(page["exhibit"].table) and slide.headline == page.headline
