"""What a page says and shows for a table and its settings. All the tables are synthetic or samples."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

import samescale as ss
from samescale.analyses.leaked_values import most_exposed
from samescale.analyses.neighbours import NeighbourScores, Survival
from samescale.analyses.scoring import Gap
from samescale.briefing.findings import FINDINGS, chosen
from samescale.notes import Note
from samescale.present import coefficients, data, drift, models, recipe, segments
from samescale.present.neighbours import lost_on_average
from samescale.recipe.applying import apply_contents
from samescale.recipe.drift import can_refit, check_contents
from samescale.recipe.inverting import invert_contents
from samescale.scaling.treatment import Scaling
from samescale.study.coefficients import CoefficientsView
from samescale.study.models import ModelsView
from samescale.study.neighbours import NeighboursView
from samescale.study.recipe import RecipeView
from samescale.study.scalers import ScalersView
from samescale.study.segments import SegmentsView
from samescale.study.study import Study
from tests.support import codes, dataset, random_table, sample, study


def houses(rows=200):
    draw = np.random.default_rng(0)
    frame = pd.DataFrame({"Area": draw.integers(600, 3000, rows), "Year built": draw.integers(1900, 2010, rows)})
    frame["Noise"] = draw.normal(size=rows).round(3)
    return frame.assign(Price=(50 * frame["Area"] + 300 * frame["Year built"] + draw.normal(0, 9000, rows)).round())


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
    assert FINDINGS["coefficients"].work_out(asking).headline == expected


def test_a_step_is_priced_in_the_targets_unit():
    frame = houses()
    slope = sm.OLS(frame["Price"], sm.add_constant(frame.drop(columns="Price"))).fit().params["Area"]
    asked = {"coefficients__focus": "Area", "coefficients__step__Area": 250.0, "units": {"Area": "sq ft", "Price": "$"}}
    section = CoefficientsView(study(frame, **asked)).in_real_units()
    assert section.headline.startswith(f"250 sq ft more Area goes with about ${round(250 * slope, -2):,.0f} more Price")
    assert section.details[0].rows[1][0].startswith("Year built being 10 years later goes with")


@pytest.mark.parametrize("step", [0.0, -5.0, 1e300])
def test_a_step_that_the_table_cannot_speak_for_is_not_used(step):
    section = CoefficientsView(
        study(houses(), coefficients__focus="Area", coefficients__step__Area=step)
    ).in_real_units()
    assert section.headline.startswith("100 more Area") and section.caveats[0].code == "bad-step"


def test_asking_about_noise_does_not_make_it_an_association():
    headline = CoefficientsView(study(houses(), coefficients__focus="Noise")).in_real_units().headline
    assert "Noise goes with no detectable difference" in headline and " less to " in headline


def test_spreads_nearly_twice_apart_are_not_called_alike():
    headline = data.spreads(dataset(pd.DataFrame({"a": [2, 4, 6], "b": [3.8, 7.6, 11.4]}))).headline
    assert headline == "b has 1.9 times the spread of a. Unscaled, it decides 78% of the distance between rows."


@pytest.mark.parametrize(
    ("scores", "expected"),
    [
        ([0.3, 0.396, 0.404], "about equally well into 3 or 4 segments (silhouette 0.40)."),
        ([0.5, 0.3, 0.49], "about equally well into 2 or 4 segments (silhouette 0.49 to 0.50); your 3 score 0.30."),
        ([0.3, 0.5, 0.4], "most cleanly into 3 segments (silhouette 0.50)."),
    ],
)
def test_a_near_tie_names_no_best_number_of_segments(scores, expected):
    assert segments.how_many(pd.Series(scores, [2, 3, 4]), 3, Scaling()).headline == f"Rows separate {expected}"


def test_the_segments_chart_owns_up_to_hidden_columns_and_writes_years_plainly():
    section = SegmentsView(study(houses(), segments__axes=["Year built", "Area"])).comparison()
    assert "Noise is not drawn" in section.lead[2].text
    assert "not drawn" not in " ".join(FINDINGS["segments"].work_out(study(houses())).support)
    across, up = (section.lead[0].blocks[0].spec["encoding"][side]["axis"] for side in "xy")
    assert across["title"] == "Year built" and "," not in across["labelExpr"].split("'")[1]
    assert "',.11~r'" in up["labelExpr"]


def test_neighbours_are_listed_with_their_target_starting_from_an_ordinary_row():
    frame = houses()
    frame.loc[0, "Area"] = 30_000
    view = NeighboursView(study(frame))
    table = view.one_row().details[0].blocks[1]
    assert view.row != 0 and table.header[2:4] == ("Distance", "Price")
    assert [row[3] for row in table.rows[1:]] == [
        f"{price:,.0f}" for price in frame["Price"][view.found().scaled.index]
    ]


@pytest.mark.parametrize(("suffix", "per_row"), [("", 2), ("_measured_at_the_equator_in_km", 1)])
def test_neighbour_tables_too_wide_to_share_a_row_are_stacked(suffix, per_row):
    assert NeighboursView(study(houses().add_suffix(suffix))).one_row().details[0].per_row == per_row


def test_the_most_extreme_row_is_named_on_the_page_but_not_in_a_briefing():
    asking = study(pd.DataFrame({"name": ["Mars", "Jupiter", "Venus", "Earth"], "mass": [0.6, 1898, 4.9, 6]}))
    assert "(Jupiter)" in ScalersView(asking).one_column().lead[1].text
    assert "Jupiter" not in repr(FINDINGS["column"].work_out(asking))


def test_a_grid_scored_on_a_sample_says_so_in_its_verdict():
    draw = np.random.default_rng(0)
    view = ModelsView(study(pd.DataFrame(draw.normal(size=(1_600, 3)), columns=["a", "b", "y"])))
    first = next(iter(view.grids()))
    assert models.headline(first) == "No model detectably gains from scaling in a sample of 1,500 rows."
    better = NeighbourScores(Gap(0.5, 0.6, 0.05, 0.15), 0.0, 5, replace(first._trial, rows=np.arange(1_600)), ())
    assert models._on_more_rows(first, better) == " On 1,600 rows, scaling does raise k-NN's R², from 0.500 to 0.600."
    assert "prediction" in chosen(view.study) and "prediction" not in chosen(study(houses()))


def test_leakage_opens_on_a_column_that_the_scaler_in_use_changes():
    rows = dataset(pd.DataFrame({"steps": [1, 2, 3] * 33 + [90], "smooth": np.linspace(0, 1, 100) ** 2}).iloc[::-1])
    assert most_exposed(rows, Scaling("robust")) == "smooth"


def test_named_segments_go_into_the_recipe_unless_switched_off():
    plain = study(sample("shop"))
    named = Study(plain.source, {SegmentsView(plain).naming(): {"Segment 1": "Regulars"}})
    kept = [
        RecipeView(Study(plain.source, settings)).fitted(training_only=False)[0].segments
        for settings in (
            {},
            named.settings,
            {**named.settings, "recipe.segments": False},
            {**named.settings, "segments.k": 4},
        )
    ]
    assert [found and found.names[0] for found in kept] == [None, "Regulars", None, None]


def test_a_saved_recipe_asks_for_a_batch_and_not_for_the_open_tables_rows():
    assert RecipeView(study(sample("shop"), recipe__source="upload")).batch == "upload"


def test_drift_by_time_gives_the_dates_and_one_note_for_all_that_shifted():
    days, noise = np.arange(100), np.random.default_rng(0).normal(size=100).round(2)
    frame = pd.DataFrame({"day": pd.date_range("2025-01-01", periods=100), "a": days / 2, "b": days**2, "c": noise})
    job = RecipeView(study(frame, split="time")).job()
    result = check_contents(job.contents, job.batch)
    section = drift.drift(job.contents, result, job.notes)
    assert "latest rows by day: 22 Mar 2025 to 10 Apr 2025." in section.lead[1].text
    assert [note.message for note in section.caveats if note.code == "shifted"] == ["2 columns have shifted."]
    assert [column.name for column in job.contents.columns if can_refit(column, result)] == ["a", "b"]


def test_a_tiny_steady_batch_is_not_given_a_clean_bill():
    contents = ss.Recipe.fit(houses())._contents
    assert "only a large change would show" in drift.drift_headline(contents, check_contents(contents, houses()[:3]))
    preview = recipe.results(contents, apply_contents(contents, houses()[:3], mark=True), inverse=False).lead[0]
    assert preview.header == list(houses())


def test_converting_back_names_the_scaler_and_doubts_another_ones_values():
    standard, minmax = (ss.Recipe.fit(houses(), scaler=name) for name in ("standard", "minmax"))
    right, wrong = (invert_contents(minmax._contents, used.apply(houses())) for used in (minmax, standard))
    assert recipe.results(minmax._contents, right, inverse=True).headline.endswith("The recipe's scaler is min-max.")
    assert (codes(right), codes(wrong)) == (set(), {"other-scaling"})


def test_a_count_that_was_fitted_as_a_flag_is_refused_with_its_remedy():
    fitted = ss.Recipe.fit(pd.DataFrame({"x": [1, 5, 9, 4], "pools": [0, 1, 0, 0]}), ["x", "pools"])
    with pytest.raises(ss.InputError, match="give it the role quantity"):
        fitted.apply(pd.DataFrame({"x": [2], "pools": [2]}))


def test_the_neighbour_plot_shuns_a_striped_column_and_draws_the_neighbours_last():
    view = NeighboursView(study(houses().assign(Baths=[0, 0, 1, 1] * 50), target="Price"))
    assert view.telling[0] == "Area" and "Baths" not in view.telling
    only_stripes_tell = houses()[["Area"]].assign(Twin=lambda frame: frame["Area"] * 0.9, Baths=[0, 1, 2, 3] * 50)
    assert NeighboursView(study(only_stripes_tell)).telling == ["Area", "Baths"]
    assert [side["layer"][-1]["data"]["name"] for side in view.one_row().lead[0].spec["hconcat"]] == [
        "raw_marked",
        "scaled_marked",
    ]


def test_a_bar_too_short_to_see_has_its_number_beside_it():
    frame = pd.DataFrame({"Area": [600, 900, 1500, 2800, 700, 2000], "Baths": [1, 2, 1, 3, 2, 2]})
    view = CoefficientsView(study(frame.assign(Price=50 * frame["Area"] + 90_000 * frame["Baths"])))
    assert dict(view.in_real_units().lead[0].blocks[1].table[["name", "text"]].to_numpy()) == {
        "Area": "50",
        "Baths": "90,000",
    }


def test_an_assigned_batch_shows_its_identifiers_and_each_segments_size():
    frame = pd.DataFrame({"Customer ID": list("abcde"), "Spend": [1, 2, 3, 90, 95]})
    contents = ss.Recipe.fit(frame, segments=2)._contents
    grid, sizes = recipe.results(
        contents, apply_contents(contents, frame.rename(columns=str.upper)), inverse=False
    ).lead
    assert (grid.header[0], sizes.text) == ("CUSTOMER ID", "Rows: 3 in Segment 1; 2 in Segment 2.")


def test_an_extreme_value_that_rows_share_is_not_pinned_on_one():
    assert "(3 rows)" in ScalersView(study(pd.DataFrame({"x": [-200] * 3 + [5, 6, 7, 8]}))).one_column().lead[1].text


def test_a_batch_that_is_already_scaled_is_not_blamed_on_drift():
    fitted = ss.Recipe.fit(houses())
    result = fitted.check(fitted.apply(houses()))
    assert codes(result) == {"already-scaled"} and "already scaled" in drift.drift_headline(fitted._contents, result)
    assert codes(fitted.check(houses().assign(Area=lambda frame: frame["Area"] / 1000))) == {"units-changed"}


def test_asking_about_a_category_allows_for_its_many_levels():
    def headline(seed, lift):
        draw = np.random.default_rng(seed)
        frame = pd.DataFrame({"x": draw.normal(size=200), "town": draw.choice(list("ABCDEFGHIJKL"), 200)})
        frame["y"] = draw.normal(size=200) + lift * (frame["town"] == frame["town"].value_counts().index[1])
        view = CoefficientsView(study(frame, features=["x", "town"], coefficients__focus="town"))
        parts = view.dataset, view.result(), view.scaling, view.model(), Note("skipped", ""), view.focus
        return coefficients.in_real_units(*parts).headline

    assert sum("goes with" in headline(seed, 0) for seed in range(30)) <= 4
    assert "goes with about" in headline(0, 3)


def test_a_penalised_figure_that_was_asked_for_comes_with_its_doubt():
    view = CoefficientsView(study(houses(), coefficients__focus="Noise", coefficients__model="ridge"))
    assert view.in_real_units().headline.endswith("It has no interval, so it may be chance.")


def test_the_headlines_column_is_flagged_when_the_others_largely_predict_it():
    frame = houses().assign(Twin=lambda frame: frame["Area"] + np.random.default_rng(1).normal(0, 350, 200).round())
    explained = sm.OLS(frame["Area"], sm.add_constant(frame.drop(columns=["Area", "Price"]))).fit().rsquared
    note = CoefficientsView(study(frame, target="Price")).in_real_units().caveats[0]
    assert note.message.startswith(f"The other features predict {explained:.0%} of the variation in “Area”")


@pytest.mark.parametrize(
    ("recipes", "files"),
    [("standard", "minmax"), ("log+standard", "standard"), ("minmax", "robust"), ("standard", "robust")],
)
def test_values_from_another_scaler_are_not_quietly_converted_back(recipes, files):
    frame = houses()[["Area", "Price"]]
    contents = ss.Recipe.fit(frame, scaler=recipes)._contents
    back = invert_contents(contents, ss.Recipe.fit(frame, scaler=files).apply(frame))
    assert recipe.results(contents, back, inverse=True).headline.startswith("The file may not have been scaled")


def test_a_small_recipes_own_values_are_seldom_doubted():
    tables = [random_table(seed, 115) for seed in range(30)]
    fitted = [ss.Recipe.fit(table[:15]) for table in tables]
    assert (
        sum(bool(invert_contents(r._contents, r.apply(t[15:])).notes) for r, t in zip(fitted, tables, strict=True)) <= 1
    )


def test_percentages_turned_to_fractions_are_not_taken_for_scaled_values():
    frame = pd.DataFrame(np.random.default_rng(0).normal([50, 70, 900], [3, 3, 40], (200, 3)), columns=list("abc"))
    assert "already-scaled" not in codes(ss.Recipe.fit(frame).check(frame / [100, 100, 1] + [0, 0, 5_000]))
    assert "already-scaled" not in codes(ss.Recipe.fit(frame[["a", "b"]]).check(frame * 0))


def test_random_test_rows_give_no_false_comfort_and_own_up_to_their_fit():
    job = RecipeView(study(houses())).job()
    section = drift.drift(job.contents, check_contents(job.contents, job.batch), job.notes)
    assert section.headline.endswith("None is expected of random rows from the same table.")
    shown = recipe.results(job.contents, apply_contents(job.contents, job.batch), inverse=False)
    assert "160 training rows" in shown.lead[-1].text


def test_one_wild_value_is_no_change_for_a_refit_to_hide():
    contents, batch = ss.Recipe.fit(houses())._contents, houses()[:30].copy()
    batch.loc[0, "Area"] = 1_000_000
    result = check_contents(contents, batch)
    assert result.drifted and not any(can_refit(column, result) for column in contents.columns)


def test_look_alike_neighbours_are_zoomed_in_on_and_listed_with_what_parts_them():
    frame = pd.DataFrame(np.random.default_rng(0).normal(0, 100, (60, 8)).round()).add_prefix("c")
    frame.iloc[:6] = 0.0
    frame["month"] = [1, 2, 2, 2, 3, 3] + [1, 6, 12] * 18
    section = NeighboursView(study(frame, neighbours__row=0, neighbours__axes=["c0", "c1"])).one_row()
    assert "lie under its mark" in section.lead[1].text and "month" in section.details[0].blocks[1].header
    assert np.ptp(section.lead[0].spec["hconcat"][0]["layer"][0]["encoding"]["x"]["scale"]["domain"]) < 50


def test_nearly_one_neighbour_is_not_written_like_a_percentage():
    assert lost_on_average(Survival((0, 0, 0, 0, 96, 4), 100, 0)) == "1"


@pytest.mark.parametrize(("log", "header"), [("", ("Centre (mean)", "Median")), ("log", ("Centre", "Mean", "Median"))])
def test_a_centre_that_is_the_mean_is_shown_once(log, header):
    assert SegmentsView(study(houses(), segments__log=log)).cards().lead[0].blocks[0].header[1:] == header
