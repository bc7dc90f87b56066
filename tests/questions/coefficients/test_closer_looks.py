"""Default categories, effects by group, bends and what-ifs."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

from samescale.equation.table import table_of
from samescale.questions.coefficients.closer.by_group import effect_by_group
from samescale.questions.coefficients.view import CoefficientsView
from samescale.recipe.applying import apply_contents
from samescale.recipe.page.view import RecipeView
from tests.assertions import assert_states, codes, note, numbers, refusal
from tests.questions.coefficients.tables import view_of
from tests.support import houses, sample, stores, study, subscribers, with_settings


def test_sensible_categories_are_held_constant_whether_or_not_features_are_chosen():
    draw = np.random.default_rng(1)
    frame = subscribers().assign(
        code=lambda rows: rows["plan"].str.upper(),
        town=draw.choice([f"t{number}" for number in range(15)], 3_000),
        gone=lambda rows: rows["Churn"].map({"Yes": "left", "No": "stayed"}),
        paper=draw.choice(["Yes", "No"], 3_000, p=[0.7, 0.3]),
    )
    view = view_of(frame, target="Churn")
    assert view.result().names == ["tenure", "fee", "plan", "town", "paper"]
    assert view.selection.left_out == {"gone": "giveaway", "code": "overlap"}
    assert [term.reference for term in view.result().terms if term.column == "paper"] == ["No"]
    assert view_of(frame, target="Churn", features=["tenure"]).result().names == ["tenure", "plan", "town", "paper"]


def test_a_chosen_reference_and_pooled_levels():
    frame = subscribers().assign(fee=lambda rows: rows["fee"] + 9 * (rows["plan"] == "annual"))
    frame.loc[:3, "plan"], frame.loc[4:8, "plan"] = "trial", "staff"
    result = view_of(
        frame, target="fee", features=["plan"], coefficients__categories=[], coefficients__reference__plan="annual"
    ).result()
    means = frame["fee"].groupby(frame["plan"].replace(["trial", "staff"], "(other)")).mean()
    expected = (means - means["annual"]).drop("annual").add_prefix("plan: ")
    assert table_of(result)["per_unit"].to_dict() == pytest.approx(expected.to_dict())
    assert_states(note(result, "rare-levels"), "trial", 4, "staff", 5)


def test_the_recipe_holds_the_pages_equation():
    chosen = study(subscribers(), recipe__equation=True, coefficients__reference__plan="annual")
    contents, _ = RecipeView(chosen).fitted()
    frame = subscribers().assign(left=lambda rows: (rows["Churn"] == "Yes").astype(int))
    expected = smf.logit("left ~ tenure + fee + plan", frame).fit(disp=0).predict()
    np.testing.assert_allclose(apply_contents(contents, frame).frame.iloc[:, -1], expected, 1e-6)


def test_large_groups_each_have_their_own_terms():
    frame = subscribers(9_000).assign(left=lambda rows: (rows["Churn"] == "Yes").astype(int))
    found = view_of(subscribers(9_000), coefficients__focus="tenure").by_group()
    expected = {
        name: smf.logit("left ~ tenure + fee", rows).fit(disp=0).params["tenure"]
        for name, rows in frame.groupby("plan")
    }
    assert {group.name: group.slope for group in found.groups} == pytest.approx(expected)


def test_small_groups_share_the_other_terms_so_that_each_gets_a_figure():
    draw = np.random.default_rng(0)
    frame = (
        pd.DataFrame(draw.normal(size=(400, 30))).add_prefix("x").assign(area=["a"] * 200 + ["b"] * 175 + ["c"] * 25)
    )
    frame["y"] = frame["x0"] * frame["area"].map({"a": 1, "b": 2, "c": 3}) + frame["x1"] + draw.normal(size=400)
    others = " + ".join(f"x{number}" for number in range(1, 30))
    theirs = smf.ols(f"y ~ area + area:x0 + {others}", frame).fit().params
    found = view_of(frame, target="y", coefficients__focus="x0").by_group()
    assert [group.slope for group in found.groups] == pytest.approx([theirs[f"area[{name}]:x0"] for name in "abc"])


def grouped(seed, extra):
    frame = stores(seed).assign(kind=lambda rows: np.array(list("abcd"))[rows.index % 4])
    return view_of(
        frame.assign(y=frame["y"] + extra * frame["x"] * (frame["kind"] == "a")), target="y", coefficients__focus="x"
    )


@pytest.mark.slow
def test_groups_differ_only_when_they_do():
    assert sum(grouped(seed, 0).by_group().gap.clear for seed in range(40)) <= 4
    assert grouped(0, 0.5).by_group().gap.high.name == "a" and grouped(0, 0.5).by_group().gap.clear


def test_a_difference_allows_for_the_clusters_that_groups_share():
    frame = stores(0).assign(kind=lambda rows: np.array(list("ab"))[rows.index % 2])
    gap = (
        view_of(frame, target="y", features=["x"], coefficients__categories=[], coefficients__groups="kind")
        .by_group()
        .gap
    )
    theirs = smf.ols("y ~ x * kind", frame).fit(cov_type="cluster", cov_kwds={"groups": frame["Store"]}, use_t=True)
    assert gap.margin == pytest.approx(np.diff(theirs.conf_int().iloc[-1])[0] / 2, 0.01)


def test_a_pooled_slope_against_every_groups_is_flagged_beside_the_headline():
    view = view_of(sample("penguins"), target="Body mass", features=["Bill depth"], coefficients__categories=[])
    assert note(view.in_real_units(), "pooled-reverses").column == "Species"
    assert "pooled-reverses" not in codes(view_of(subscribers(), coefficients__focus="tenure").groups())


def test_a_group_too_small_to_fit_is_named():
    frame = houses().assign(town=["Ely"] * 100 + ["Rye"] * 95 + ["Wem"] * 3 + [None] * 2)
    section = view_of(frame, features=["Area"], coefficients__categories=[]).groups()
    assert_states(note(section, "group-not-fitted"), "Wem")
    assert_states(note(section, "no-group"), 2)


def curved(shape, seed=0, **settings):
    draw = np.random.default_rng(seed)
    x = draw.uniform(1, 100, 400)
    return view_of(pd.DataFrame({"x": x, "y": shape(x, draw.normal(size=400))}), target="y", **settings)


@pytest.mark.parametrize(
    ("shape", "found", "mended_by"),
    [
        (lambda x, noise: x / 10 + noise, "straight", None),
        (lambda x, noise: (x - 40) ** 2 / 100 + noise, "reverses", None),
        (lambda x, noise: 5 * np.log(x) + noise, "bends", "feature"),
        (lambda x, noise: np.exp(x / 25 + noise / 10), "bends", "target"),
    ],
)
def test_bends_and_the_log_that_mends_them(shape, found, mended_by):
    view = curved(shape)
    assert (view.bend().shape, view.bend().mended_by) == (found, mended_by)
    assert (f"relation-{found}" in codes(view.in_real_units())) == (found != "straight")
    if mended_by:
        assert CoefficientsView(with_settings(view.study, **view.log_that_mends()[1])).bend().shape == "straight"


@pytest.mark.slow
def test_noise_seldom_bends():
    assert sum(curved(lambda x, noise: noise, seed).bend().misleads for seed in range(60)) <= 5


def test_the_curve_is_in_real_units():
    chart = curved(lambda x, noise: 3 + 5 * np.log(x), coefficients__logged=["x"]).curve()["exhibit"]
    for frame, name in ((chart.table, "actual"), (chart.frames["line"], "fitted")):
        np.testing.assert_allclose(frame[name], 3 + 5 * np.log(frame["x"]))
    assert chart.table["rows"].sum() == 400


def test_levels_are_drawn_with_their_actual_rates():
    chart = view_of(subscribers(), coefficients__focus="plan").curve()["exhibit"]
    rates = 100 * (subscribers()["Churn"] == "Yes").groupby(subscribers()["plan"]).mean()
    assert dict(chart.table[["name", "actual"]].to_numpy()) == pytest.approx(rates.to_dict())


def test_a_what_if_from_a_real_row_and_its_parts():
    frame = subscribers().assign(left=lambda rows: (rows["Churn"] == "Yes").astype(int))
    fit = smf.logit("left ~ tenure + fee + plan", frame).fit(disp=0)
    row = frame.iloc[[4]]
    before, after = (100 * fit.predict(rows).iloc[0] for rows in (row, row.assign(tenure=90, plan="annual")))
    changes = {"coefficients__changed": {"tenure": 90.0}, "coefficients__changed__level__plan": "annual"}
    section = view_of(subscribers(), coefficients__start="Row 5", **changes).what_if()
    assert numbers(section.headline)[1:] == [round(after, 1), round(before, 1)]
    assert section["exhibit"].table["value"].sum() == pytest.approx(after - before)
    assert_states(note(section, "outside-range"), "tenure", 71, 90)


def test_a_what_if_that_a_log_cannot_take_is_refused():
    view = view_of(houses(), coefficients__logged=["Area"], coefficients__changed={"Area": -5.0})
    assert refusal(view.what_if) == "outside-domain"


def test_a_level_of_one_class_in_a_group_is_not_counted_with_the_reference():
    frame = subscribers().assign(town=np.tile(["Ely", "Rye"], 1_500))
    frame.loc[(frame["town"] == "Ely") & (frame["plan"] == "biennial"), "Churn"] = "No"
    asked = {"features": ["plan"], "target": "Churn", "coefficients__focus": "plan", "coefficients__groups": "town"}
    view = view_of(frame, **asked)
    annual = next(effect for effect in view.ranking.effects if effect.term.level == "annual")
    rates = (frame["Churn"] == "Yes").groupby([frame["town"], frame["plan"]]).mean().unstack()
    found = {group.name: group.size for group in effect_by_group(annual, "town").groups}
    assert found == pytest.approx((rates["annual"] - rates["monthly"]).to_dict(), abs=1e-6)


def test_a_turn_near_the_end_is_found():
    assert curved(lambda x, noise: x - 4 * np.maximum(x - 90, 0) + noise).bend().shape == "reverses"


def test_the_closer_looks_at_a_ridge_fit_still_allow_for_the_stores():
    frame = stores(0).assign(kind=lambda rows: np.array(list("ab"))[rows.index % 2])
    asked = {"target": "y", "coefficients__categories": [], "coefficients__focus": "x"}
    plain, ridge = (view_of(frame, coefficients__model=model, **asked).by_group() for model in ("ols", "ridge"))
    assert ridge.gap.margin == pytest.approx(plain.gap.margin)


def test_allowing_for_something_else_does_not_hide_what_was_found():
    assert "dependence-ignored" in codes(view_of(stores(0), target="y", coefficients__rows="time:Week").in_real_units())
