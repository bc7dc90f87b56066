"""What the Recipe page says and shows for a table and its settings."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.briefing.outline import Slide, planned_slides
from samescale.preparing.rows.splits import first_test_day
from samescale.questions.segments.view import SegmentsView
from samescale.recipe.applying import apply_contents
from samescale.recipe.drift.checking import check_contents
from samescale.recipe.drift.refit import can_refit
from samescale.recipe.format import from_json, to_json
from samescale.recipe.inverting import invert_contents
from samescale.recipe.page import drift_section, sections
from samescale.recipe.page.settings import TRAINING_ROWS_ONLY
from samescale.recipe.page.view import RecipeView
from samescale.study.source import Upload
from tests.assertions import assert_states, codes, numbers, refused
from tests.support import houses, named, random_table, sample, study, with_settings


def test_named_segments_go_into_the_recipe_unless_switched_off():
    plain = study(sample("shop"))
    regulars = named(plain, Regulars=1)
    studies = plain, regulars, with_settings(regulars, recipe__segments=False)
    kept = [RecipeView(each).fitted()[0].segments for each in studies]
    assert [found and found.names[0] for found in kept] == [None, "Regulars", None]


def test_a_saved_recipe_asks_for_a_batch_and_not_for_the_open_tables_rows():
    assert RecipeView(study(sample("shop"), recipe__source="upload")).batch_source == "upload"


def readings():
    days, noise = np.arange(100), np.random.default_rng(0).normal(size=100).round(2)
    return pd.DataFrame({"day": pd.date_range("2025-01-01", periods=100), "a": days / 2, "b": days**2, "c": noise})


def test_drift_by_time_gives_the_dates_and_one_note_for_all_that_shifted():
    view = RecipeView(study(readings(), split="time"))
    section = view.drift(job := view.batch())
    assert_states(section["legend"].text, "22 Mar 2025", "10 Apr 2025")
    assert [numbers(note.message) for note in section.caveats if note.code == "shifted"] == [[2]]
    assert [column.name for column in job.contents.columns if can_refit(column, view.checked(job))] == ["a", "b"]


def test_a_split_on_a_day_fits_keeps_and_shows_the_rows_on_each_side_of_it():
    view = RecipeView(study(readings(), split="time", split__start="2025-02-01"))
    kept = from_json(to_json(view.fitted()[0]).encode())
    assert kept.columns[0].ruler.centre == np.mean(np.arange(31) / 2)
    assert_states(sections.summary(kept).headline, 31, "1 Feb 2025")
    preview = sections.results(kept, apply_contents(kept, view.batch().rows), inverse=False)["exhibit"]
    assert (len(view.batch().rows), preview.rows[0][0]) == (69, "1 Feb 2025")
    assert not study(readings())[TRAINING_ROWS_ONLY]


def test_a_day_that_leaves_one_side_empty_is_not_used():
    assert study(readings(), split="time", split__start="2031-01-01").split().start is None
    gappy = readings().assign(c=lambda frame: frame["c"].mask(frame["day"] >= "2025-03-01"))
    with refused("one-period", "2025-03-22"):
        RecipeView(study(gappy, split="time", split__start="2025-03-22", missing="drop")).batch()


def test_until_a_day_is_chosen_the_test_rows_are_a_share_of_those_in_use():
    unfinished = readings().assign(c=lambda frame: frame["c"].where(frame.index < 50))
    assert first_test_day(study(unfinished, split="time", target="c").dataset()) == "2025-02-10"


def test_numbered_months_can_order_a_split():
    monthly = study(houses(48).assign(Month=np.repeat(range(1, 13), 4)), split="time", split__time="Month")
    assert set(RecipeView(monthly).batch().rows["Month"]) == {10, 11, 12}


@pytest.mark.parametrize("weights", [{}, {"Area": 2.0}])
def test_weights_are_listed_only_where_there_are_some(weights):
    grid = sections.summary(ss.Recipe.fit(houses(), weights=weights).contents)["exhibit"]
    assert ("Weight" in grid.header, len(grid.rows[0])) == (bool(weights), len(grid.header))


def test_an_assigned_batch_shows_its_identifiers_and_each_segments_size():
    frame = pd.DataFrame({"Customer ID": list("abcde"), "Spend": [1, 2, 3, 90, 95]})
    contents = ss.Recipe.fit(frame, segments=2).contents
    shown = sections.results(contents, apply_contents(contents, frame.rename(columns=str.upper)), inverse=False)
    assert (shown["exhibit"].header[0], numbers(shown["segment sizes"].text)) == ("CUSTOMER ID", [3, 1, 2, 2])


def test_a_batch_that_is_already_scaled_is_not_blamed_on_drift():
    fitted = ss.Recipe.fit(houses())
    result = check_contents(fitted.contents, fitted.apply(houses()))
    assert codes(result) == {"already-scaled"} and "Area" not in drift_section.drift_headline(fitted.contents, result)
    assert codes(fitted.check(houses().assign(Area=lambda frame: frame["Area"] / 1000))) == {"units-changed"}


@pytest.mark.parametrize(
    ("recipes", "files"),
    [("standard", "minmax"), ("log+standard", "standard"), ("minmax", "robust"), ("standard", "robust")],
)
def test_values_from_another_scaler_are_not_quietly_converted_back(recipes, files):
    frame = houses()[["Area", "Price"]]
    contents = ss.Recipe.fit(frame, scaler=recipes).contents
    back = invert_contents(contents, ss.Recipe.fit(frame, scaler=files).apply(frame))
    assert "other-scaling" in codes(sections.results(contents, back, inverse=True))


def test_a_small_recipes_own_values_are_seldom_doubted():
    tables = [random_table(seed, 115) for seed in range(30)]
    fitted = [ss.Recipe.fit(table[:15]) for table in tables]
    assert (
        sum(bool(invert_contents(r.contents, r.apply(t[15:])).notes) for r, t in zip(fitted, tables, strict=True)) <= 1
    )


def test_percentages_turned_to_fractions_are_not_taken_for_scaled_values():
    frame = pd.DataFrame(np.random.default_rng(0).normal([50, 70, 900], [3, 3, 40], (200, 3)), columns=list("abc"))
    assert "already-scaled" not in codes(ss.Recipe.fit(frame).check(frame / [100, 100, 1] + [0, 0, 5_000]))
    assert "already-scaled" not in codes(ss.Recipe.fit(frame[["a", "b"]]).check(frame * 0))


def test_one_wild_value_is_no_change_for_a_refit_to_hide():
    contents, batch = ss.Recipe.fit(houses()).contents, houses()[:30].copy()
    batch.loc[0, "Area"] = 1_000_000
    result = check_contents(contents, batch)
    assert result.drifted and not any(can_refit(column, result) for column in contents.columns)


def test_a_recipe_that_loses_small_values_says_so_as_a_warning():
    vast = study(pd.DataFrame({"mass": 10.0 ** np.arange(0, 24, 2), "moons": range(12)}))
    summary = sections.summary(*RecipeView(vast).fitted())
    assert [note.code for note in summary.caveats if note.severity == "warning"] == ["small-values-lost"]


def test_names_are_not_quietly_put_on_segments_of_the_training_rows():
    shapeless = named(study(houses(), segments__k=6), Regulars=1)
    assert RecipeView(shapeless).recipe()[0].origin.rows == "all"
    keeping = RecipeView(replace(shapeless, settings={**shapeless.settings, "recipe.training": True}))
    contents, notes = keeping.fitted()
    page = SegmentsView(shapeless)
    differing = (
        apply_contents(contents, houses()).frame["Segment"] != np.array(page.names())[page.segmentation().labels]
    ).sum()
    assert keeping.batch().contents.segments and [
        numbers(note.message) for note in notes if note.code == "segments-refitted"
    ] == [[differing, 200]]


def test_names_that_match_no_segment_are_noticed():
    before = named(study(houses(), features=["Area"]), Regulars=1)
    after = with_settings(before, features=["Noise"])
    assert [RecipeView(side).leaves_names_behind() for side in (study(houses()), before, after)] == [False, False, True]


def test_an_assigned_batch_downloads_with_its_values_as_written():
    file = Upload("new.csv", b"Area,Year built,Noise\n900.0,1950,0.50\n2900,2001,-1.00\n")
    asking = named(study(houses(), recipe__batch="upload"), Regulars=1)
    job = RecipeView(replace(asking, files={"batch": file})).batch()
    applied = apply_contents(job.contents, job.rows)
    found = job.unscaled_output(applied)
    assert found.iloc[:, :3].to_numpy().tolist() == [["900.0", "1950", "0.50"], ["2900", "2001", "-1.00"]]
    assert found["Segment"].tolist() == applied.frame["Segment"].tolist()


def test_a_scaled_batch_gets_no_verdicts():
    fitted = ss.Recipe.fit(houses())
    section = drift_section.drift(fitted.contents, check_contents(fitted.contents, fitted.apply(houses())))
    assert list(section.lead) == [section["remedy"]] and not section.details


def test_a_briefing_has_the_drift_of_later_rows_but_not_of_random_ones():
    assert [Slide("drift") in planned_slides(study(readings(), split=kind)) for kind in ("time", "random")] == [
        True,
        False,
    ]


def test_a_count_with_zeros_is_not_said_to_lose_small_values():
    frame = pd.DataFrame({"moons": [0, 0, 1, 0, 2, 79, 82, 0, 27, 14, 5]})
    fitted = ss.Recipe.fit(frame)
    assert 0 < fitted.contents.columns[0].reference.cuts[1] < 1e-12
    assert not invert_contents(fitted.contents, fitted.apply(frame)).notes


def test_a_list_of_columns_that_is_cut_short_says_so():
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(5, 230)))
    grid = sections.summary(ss.Recipe.fit(frame, list(frame)).contents)["exhibit"]
    assert numbers(grid.title) == [len(grid.rows), 230]
