"""The equation that is chosen for the analyst neither invents an effect nor misses one."""

from contextlib import suppress

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import samescale as ss
from samescale.questions.coefficients.view import CoefficientsView
from samescale.recipe.applying import apply_contents
from samescale.recipe.page.view import RecipeView
from tests.assertions import assert_states, codes, note, numbers, refusal
from tests.questions.coefficients.tables import lines_of, panel, spenders, staff, view_of, yes_with
from tests.support import houses, sample, study, subscribers


def test_no_gap_is_filled_to_estimate_an_effect():
    expected = smf.ols("spend ~ age + income", spenders()).fit().params[1:]
    fit = ss.explain_coefficients(spenders(), "spend")
    assert fit.rows == 700 and fit.table["per_unit"].to_dict() == pytest.approx(expected.to_dict())
    assert lines_of(spenders(), target="spend") == ["income"]
    assert ss.explain_coefficients(spenders(), "spend", missing="fill").table.loc["age", "low"] > 0.5
    recipe = ss.Recipe.fit(spenders(), ["age", "income"], target="spend")
    predicted = recipe.apply(pd.DataFrame({"age": [30.0, 31], "income": 5e4}))["Predicted spend"]
    assert predicted[1] - predicted[0] == pytest.approx(expected["age"])


def test_rows_with_gaps_that_differ_in_the_target_are_said_to():
    frame = spenders(blank=0).assign(age=lambda rows: rows["age"].mask(rows["income"] > 65_000))
    frame["income"] = frame["income"].mask(frame["age"].isna())
    section = view_of(frame, target="spend", coefficients__focus="income").in_real_units()
    means = frame["spend"].groupby(frame["age"].isna()).mean()
    expected = [frame["age"].isna().sum(), means[True], means[False]]
    assert numbers(note(section, "dropped-rows-differ").message) == pytest.approx(expected, 0.005)


def test_a_gap_in_a_category_is_not_made_a_level():
    frame = spenders().assign(income=lambda rows: pd.cut(rows["income"], 8, labels=list("abcdefgh")).astype(object))
    assert (
        view_of(frame, target="spend").result().rows
        == ss.explain_coefficients(frame, "spend", ["age", "income"]).rows
        == 700
    )


@pytest.mark.parametrize("blank", [0.45, 0.7])
def test_a_confounder_with_too_many_gaps_has_its_own_figure_and_still_counts_against_the_others(blank):
    view = view_of(spenders(blank=blank), target="spend")
    (line,) = view.ranking.lines
    expected = smf.ols("spend ~ age + income", spenders(blank=blank)).fit().params["income"]
    assert (view.result().names, line.name, line.size / line.step) == (["age"], "income", pytest.approx(expected))
    assert_states(note(view.in_real_units(), "does-not-survive"), "age", "income")
    brought_in = CoefficientsView(view.study.choosing(view.with_columns(view.left_out())))
    assert brought_in.result().names == ["age", "income"] and not brought_in.left_out()


@pytest.mark.slow
def test_intervals_hold_with_gaps_in_the_predictors():
    tables = [ss.explain_coefficients(spenders(seed, rows=200), "spend").table for seed in range(300)]
    for name, truth in {"age": 0, "income": 0.002}.items():
        assert np.mean([table.loc[name, "low"] <= truth <= table.loc[name, "high"] for table in tables]) >= 0.92


@pytest.mark.parametrize("rows", [1_500, 400])
def test_a_flag_competes_with_the_numbers_for_room(rows):
    view = view_of(staff(rows=rows), target="Left")
    room = (staff(rows=rows)["Left"] == "Yes").sum() // 5
    assert view.ranking.lines[0].name == "Night shift" and len(view.result().terms) == min(room, 24)
    assert len(view.left_out()) == 24 - len(view.result().terms)


def test_a_column_that_is_left_out_can_be_asked_about():
    frame = staff(rows=400).rename(columns=lambda name: name.replace(" ", "_"))
    view = view_of(frame, target="Left")
    name = view.left_out()[0]
    asked = view_of(frame, target="Left", coefficients__focus=name).headline().subject
    theirs = smf.logit(f"I((Left == 'Yes') * 1) ~ {' + '.join([*view.result().names, name])}", frame).fit(disp=0)
    assert asked.result.original.slopes[asked.place] == pytest.approx(theirs.params[name])


def noise(seed):
    """In turn a class and a skewed amount, with more columns than the rows have room for, and gaps."""
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.lognormal(size=(200, 10))).add_prefix("x")
    frame = frame.assign(town=draw.choice(list("ABCDEF"), 200, p=[0.4, 0.3, 0.15, 0.07, 0.05, 0.03]))
    frame = frame.assign(member=yes_with(np.full(200, 0.1), draw), x0=frame["x0"].mask(draw.random(200) < 0.15))
    return frame.assign(y=yes_with(np.full(200, 0.2), draw) if seed % 2 else draw.lognormal(size=200))


@pytest.mark.slow
def test_pure_noise_seldom_gets_any_effect_or_threshold():
    def claims(view):
        return bool(view.ranking.lines) or any(bands.claim != "none" for bands in view.evidence().bands.values())

    assert sum(claims(view_of(noise(seed), target="y")) for seed in range(160)) <= 8


def test_the_held_out_score_chooses_its_columns_again_in_each_split():
    draw = np.random.default_rng(0)
    frame = pd.DataFrame(draw.normal(size=(100, 190))).add_prefix("x").assign(y=np.tile(["Yes", "No"], 50))
    view = view_of(frame, target="y")
    assert view.result().fit_score > 0.8 and view.checked().score < 0.62


def test_a_giveaway_is_named_and_the_equation_does_without_it():
    frame = subscribers().assign(refund=lambda rows: (20 + rows.index % 37) * (rows["Churn"] == "Yes"))
    with_it, without = (view_of(own, target="Churn") for own in (frame, subscribers()))
    assert with_it.in_real_units().headline == without.in_real_units().headline
    assert note(with_it.in_real_units(), "giveaway").column == "refund" == with_it.left_out()[0]
    assert (
        view_of(frame, target="Churn", coefficients__focus="refund")
        .in_real_units()
        .headline.startswith("refund gives Churn away")
    )
    kept = view_of(frame, target="Churn", coefficients__kept=["refund"])
    assert kept.in_real_units().headline.startswith("refund alone tells") and "giveaway" in codes(kept.in_real_units())


def test_classes_that_are_told_apart_completely_are_said_to_be():
    headline = view_of(sample("penguins"), target="Species", coefficients__class="Gentoo").in_real_units().headline
    assert headline.startswith("These columns tell the ") and "Gentoo apart from the rest completely" in headline


def test_a_level_of_one_class_gets_its_gap_in_points_and_costs_the_others_nothing():
    frame = subscribers().assign(tariff="usual")
    frame.loc[frame.index[frame["Churn"] == "No"][:300], "tariff"] = "staff"
    view = view_of(frame, target="Churn")
    theirs = smf.ols("I((Churn == 'Yes') * 1) ~ tenure + fee + plan + tariff", frame).fit().params["tariff[T.usual]"]
    assert view.ranking.as_it_is("tariff")[0].size == pytest.approx(-theirs) and view.result().model.name == "logistic"


def test_a_category_that_is_held_constant_keeps_all_its_levels():
    frame = panel()
    theirs = smf.ols("y ~ x + Store", frame)
    plain = ss.explain_coefficients(frame, "y", ["x", "Store"], "minmax")
    assert plain.table.loc["x", ["per_unit", "std_error"]].tolist() == pytest.approx(
        [theirs.fit().params["x"], theirs.fit().bse["x"]]
    )
    assert plain.table.loc["x", ["low", "high"]].tolist() == pytest.approx(
        theirs.fit(cov_type="HC3", use_t=True).conf_int().loc["x"].tolist()
    )
    effects = frame["Store"].map(lambda name: plain.table["per_unit"].get(f"Store: {name}", 0))
    np.testing.assert_allclose(
        plain.intercept + plain.table.loc["x", "per_unit"] * frame["x"] + effects, theirs.fit().predict()
    )
    clustered = theirs.fit(cov_type="cluster", cov_kwds={"groups": pd.factorize(frame["Store"])[0]}, use_t=True)
    ours = ss.explain_coefficients(frame, "y", ["x", "Store"], cluster="Store").table.loc["x", ["low", "high"]]
    assert ours.tolist() == pytest.approx(clustered.conf_int().loc["x"].tolist())


def test_the_effect_within_a_store_leads_and_the_one_across_is_given_too():
    view, frame = view_of(panel(), target="y", coefficients__focus="x"), panel()
    within, across = (smf.ols(formula, frame).fit().params for formula in ("y ~ x + Store", "y ~ x + size"))
    slopes = {line.name: line.size / line.step for line in view.ranking.lines}
    assert slopes == pytest.approx({"x": within["x"], "size": across["size"]})
    section = view.in_real_units()
    assert section.headline.startswith("Within the same Store, y is about")
    assert (
        numbers(section["other way"].text)[0] == pytest.approx(-across["x"], abs=0.01)
        and "lower" in section["other way"].text
    )
    assert (
        view_of(frame, target="y", coefficients__focus="size")
        .in_real_units()
        .headline.startswith("From one Store to another")
    )


@pytest.mark.parametrize("role", ["category", "identifier"])
def test_a_recipe_holds_a_store_constant_but_names_nobody(role):
    view = RecipeView(study(panel(), target="y", roles={"Store": role}, recipe__equation=True))
    expected = smf.ols("y ~ x + Store" if role == "category" else "y ~ x + size", panel()).fit().predict()
    np.testing.assert_allclose(apply_contents(view.fitted()[0], panel()).frame.iloc[:, -1], expected)
    assert ("equation-across" in [own.code for own in view.disclosures()]) == (role == "identifier")


def test_logistic_says_what_it_pooled_and_otherwise_compares_within_by_a_straight_line():
    frame = panel(count=200, weeks=6).assign(
        y=lambda rows: yes_with(1 / (1 + np.exp(-rows["y"] / 3)), np.random.default_rng(0))
    )
    line = view_of(frame, target="y", coefficients__focus="x").headline().subject
    assert line.size / line.step == pytest.approx(smf.ols("I((y == 'Yes') * 1) ~ x + Store", frame).fit().params["x"])
    many = subscribers().assign(branch=np.arange(3_000) % 300)
    fit = ss.explain_coefficients(many, "Churn", ["tenure", "branch"], model="logistic", roles={"branch": "category"})
    room = (many["Churn"] == "Yes").sum() // 5
    assert note(fit, "levels-pooled").severity == "warning" and len(fit.table) == room


def test_a_band_of_the_target_is_left_out():
    frame = houses().assign(band=lambda rows: np.where(rows["Price"] > rows["Price"].median(), "dear", "cheap"))
    assert view_of(frame, target="Price").selection.left_out == {"band": "giveaway"}


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(30))
def test_no_small_untidy_table_breaks_a_section(seed):
    draw = np.random.default_rng(seed)
    rows = int(draw.choice([12, 30, 80, 250]))
    frame = pd.DataFrame(
        {"a": draw.normal(size=rows), "b": draw.poisson(0.4, rows) * 1.5, "c": draw.lognormal(0, 3, rows)}
    )
    frame["kind"] = draw.choice(list("ABCD"), rows, p=[0.7, 0.2, 0.07, 0.03])
    frame["shop id"], frame["flag"] = draw.integers(0, max(rows // 6, 2), rows), draw.random(rows) < 0.2
    frame["ab"] = frame["a"] * frame["b"]
    signal = (
        frame["a"] * draw.choice([0, 1, 20])
        + frame["b"] * draw.choice([0, 9])
        + frame["shop id"] % 3 * draw.choice([0, 5])
    )
    frame["y"] = signal + draw.normal(size=rows)
    frame["y"] = np.where(frame["y"] > frame["y"].quantile(0.7), "Yes", "No") if seed % 2 else frame["y"]
    for name in draw.choice(["a", "c", "kind"], 2):
        frame[name] = frame[name].mask(draw.random(rows) < draw.choice([0.05, 0.4]))
    view = view_of(frame, target="y", coefficients__focus=str(draw.choice(["", "", "b", "kind"])))
    for section in (view.in_real_units, view.curve, view.groups, view.predictions, view.what_if, view.equation):
        with suppress(ss.InputError):
            assert "nan" not in section().headline


def test_of_nested_categories_the_finer_is_held_constant_and_the_coarser_can_be_asked_about():
    draw, city = np.random.default_rng(0), np.arange(1_200) % 12
    level = draw.normal(0, 3, 12)[city]
    frame = pd.DataFrame({"region": [f"r{own // 4}" for own in city], "city": [f"c{own}" for own in city]})
    frame = frame.assign(x=level + draw.normal(size=1_200), y=5 * level + draw.normal(size=1_200))
    assert "x" not in lines_of(frame, target="y")
    assert view_of(frame, target="y", coefficients__focus="region").headline().subject.result.names == ["region", "x"]


def test_a_column_with_a_level_of_one_class_still_counts_against_the_others():
    draw = np.random.default_rng(0)
    lifetime = draw.random(4_000) < 0.15
    frame = pd.DataFrame(
        {"plan": np.where(lifetime, "lifetime", "monthly"), "fee": draw.normal(50, 5, 4_000) - 25 * lifetime}
    )
    assert lines_of(frame.assign(Churn=yes_with(0.4 * ~lifetime, draw)), target="Churn") == ["plan"]


def test_a_blank_is_not_credited_with_the_effect_of_a_column_that_has_a_few_gaps():
    frame = spenders(blank=0.02).assign(ref=lambda rows: np.where(rows["income"] > 5e4, np.nan, rows.index % 17 * 1.5))
    assert "ref being blank" not in lines_of(frame, target="spend")


def test_a_strong_flag_is_no_band_of_the_target():
    member, x, error = np.arange(500) % 2, *np.random.default_rng(0).normal(size=(2, 500))
    assert lines_of(pd.DataFrame({"member": member, "x": x, "y": 30 * member + 2 * x + error}), target="y") == [
        "member",
        "x",
    ]


def test_a_number_that_all_but_settles_the_class_is_warned_of():
    frame = subscribers().assign(
        after=lambda rows: 5 * (rows["Churn"] == "Yes") + np.random.default_rng(0).normal(size=3_000)
    )
    assert note(view_of(frame, target="Churn").in_real_units(), "giveaway").column == "after"


@pytest.mark.parametrize("seed", range(8))
def test_an_effect_that_all_but_separates_the_classes_is_not_missed(seed):
    draw = np.random.default_rng(seed)
    frame = pd.DataFrame(draw.normal(size=(100, 9))).add_prefix("x")
    view = view_of(frame.assign(y=np.where(8 * frame["x0"] + draw.logistic(size=100) > 0, "Yes", "No")), target="y")
    assert view.result().is_told_apart or view.ranking.lines[0].name == "x0"


def test_ridge_lists_no_noise():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(400, 8))).add_prefix("x").eval("x7 = x7 + 2 * x0")
    assert lines_of(frame, target="x7", coefficients__model="ridge") == ["x0"]


def test_pairs_of_rows_get_the_interval_of_their_differences():
    frame = panel(count=500, weeks=2)
    theirs = smf.ols("y ~ 0 + x", frame.groupby("Store")[["x", "y"]].diff().dropna()).fit(cov_type="HC1", use_t=True)
    ours = ss.explain_coefficients(frame, "y", ["x", "Store"], cluster="Store", roles={"Store": "category"}).table.loc[
        "x"
    ]
    assert ours["high"] - ours["low"] == pytest.approx(np.diff(theirs.conf_int().loc["x"])[0], 0.04)


def test_rows_that_hold_only_one_side_of_the_class_are_refused_by_name():
    frame = houses().assign(
        band=np.resize(["low", "mid", "high"], 200), q=lambda rows: rows["Noise"].mask(rows["band"] == "high") ** 3
    )
    view = view_of(frame, target="band", coefficients__class="high", coefficients__focus="q")
    assert refusal(view.in_real_units) == "no-whole-rows"
