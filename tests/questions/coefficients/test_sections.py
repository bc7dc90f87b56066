"""What the Coefficients page says and shows for a table and its settings."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm

from samescale.briefing.all_findings import all_findings
from samescale.questions.coefficients.view import CoefficientsView
from tests.assertions import note, numbers
from tests.support import houses, study


@pytest.mark.parametrize("step", [0.0, -5.0, 1e300])
def test_a_step_that_the_table_cannot_speak_for_is_not_used(step):
    section = CoefficientsView(
        study(houses(), coefficients__focus="Area", coefficients__step__Area=step)
    ).in_real_units()
    assert 100 in numbers(section.headline)


def test_asking_about_noise_does_not_make_it_an_association():
    headline = CoefficientsView(study(houses(), coefficients__focus="Noise")).headline()
    assert (headline.subject.name, headline.subject.undetectable, headline.stands_out) == ("Noise", True, False)


def test_asking_about_a_category_allows_for_its_many_levels():
    def stands_out(seed, lift):
        draw = np.random.default_rng(seed)
        frame = pd.DataFrame({"x": draw.normal(size=200), "town": draw.choice(list("ABCDEFGHIJKL"), 200)})
        frame["y"] = draw.normal(size=200) + lift * (frame["town"] == frame["town"].value_counts().index[1])
        headline = CoefficientsView(study(frame, features=["x", "town"], coefficients__focus="town")).headline()
        return headline.stands_out

    assert sum(stands_out(seed, 0) for seed in range(30)) <= 4
    assert stands_out(0, 3)


@pytest.mark.parametrize(("asked", "figures"), [("", ["Area"]), ("Year built", ["Year built"]), ("Noise", [])])
def test_a_slides_title_gives_a_figure_for_the_headlines_term_if_it_is_more_than_chance(asked, figures):
    finding = all_findings()["coefficients"].work_out(study(houses(), coefficients__focus=asked))
    assert [name for name in ("Area", "Year built", "Noise") if name in finding.title] == figures
    assert finding.says_nothing == (not figures)


def test_a_column_that_the_others_largely_predict_is_flagged():
    frame = houses().assign(Twin=lambda frame: frame["Area"] + np.random.default_rng(1).normal(0, 350, 200).round())
    explained = sm.OLS(frame["Area"], sm.add_constant(frame.drop(columns=["Area", "Price"]))).fit().rsquared
    asking = study(frame, target="Price", coefficients__focus="Area")
    overlap = note(CoefficientsView(asking).in_real_units(), "overlap")
    assert overlap.message in all_findings()["coefficients"].work_out(asking).cautions
    assert numbers(overlap.message) == [round(100 * explained)] and "“Area”" in overlap.message
