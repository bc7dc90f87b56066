import numpy as np
import pandas as pd
import pytest

import samescale as ss
from samescale.recipe.applying import apply_contents
from samescale.recipe.drift.checking import check_contents
from samescale.recipe.inverting import invert_contents
from samescale.recipe.page import drift_section, sections
from samescale.recipe.page.sections import results
from samescale.recipe.page.view import RecipeView
from tests.assertions import codes
from tests.support import houses, study


def test_a_tiny_steady_batch_is_not_given_a_clean_bill():
    contents = ss.Recipe.fit(houses()).contents
    assert "only a large change would show" in drift_section.drift_headline(
        contents, check_contents(contents, houses()[:3])
    )
    preview = sections.results(contents, apply_contents(contents, houses()[:3], mark=True), inverse=False)["exhibit"]
    assert preview.header == list(houses())


def test_converting_back_names_the_scaler_and_doubts_another_ones_values():
    standard, minmax = (ss.Recipe.fit(houses(), scaler=name) for name in ("standard", "minmax"))
    right, wrong = (invert_contents(minmax.contents, used.apply(houses())) for used in (minmax, standard))
    assert sections.results(minmax.contents, right, inverse=True).headline.endswith("min-max, fitted on all 200 rows.")
    assert (codes(right), codes(wrong)) == (set(), {"other-scaling"})


def test_a_count_that_was_fitted_as_a_flag_is_refused_with_its_remedy():
    fitted = ss.Recipe.fit(pd.DataFrame({"x": [1, 5, 9, 4], "pools": [0, 1, 0, 0]}), ["x", "pools"])
    with pytest.raises(ss.InputError, match="give it the role quantity"):
        fitted.apply(pd.DataFrame({"x": [2], "pools": [2]}))


def test_random_test_rows_give_no_false_comfort_and_own_up_to_their_fit():
    assert RecipeView(study(houses(), recipe__batch="test")).batch().held_out.seen
    view = RecipeView(study(houses(), recipe__training=True))
    section = view.drift(job := view.batch())
    assert section.headline.endswith("That is to be expected of random rows from the same table.")
    shown = sections.results(job.contents, apply_contents(job.contents, job.rows), inverse=False)
    assert "160 training rows" in shown["fitted on"].text


@pytest.mark.parametrize("scaler", ["standard", "log+standard"])
def test_converting_back_owns_up_to_values_that_scaling_lost(scaler):
    frame = pd.DataFrame({"mass": 10.0 ** np.arange(0, 24, 2), "tilt": range(-6, 6)})
    fitted = ss.Recipe.fit(frame, scaler=scaler)
    back = invert_contents(fitted.contents, fitted.apply(frame))
    headline = sections.results(fitted.contents, back, inverse=True).headline
    assert ("small values of mass may have been lost" in headline) != np.allclose(back.frame["mass"], frame["mass"])
    assert ("standard, after a log in 1 column," if "log" in scaler else "is standard, fitted") in headline


@pytest.mark.parametrize(("factor", "undoing"), [(100, "dividing it by 100"), (0.001, "multiplying it by 1,000")])
def test_a_change_of_units_is_to_be_converted_before_any_retraining(factor, undoing):
    (changed,) = ss.Recipe.fit(houses(), ["Area"]).check(houses() * factor).notes
    assert changed.message == f"“Area” has likely changed units: {undoing} brings it back in line."
    assert changed.remedy.startswith("Convert first, and keep the recipe. If the units did not change, retrain")


def test_values_of_another_scaler_put_the_doubt_in_the_headline():
    contents = ss.Recipe.fit(houses(), scaler="minmax").contents
    back = invert_contents(contents, ss.Recipe.fit(houses()).apply(houses()))
    assert results(contents, back, inverse=True).headline.startswith("The file may not have been scaled")
