"""Changes in chance, against statsmodels."""

import numpy as np
import pytest
import statsmodels.formula.api as smf
from statsmodels.tools.numdiff import approx_fprime

import samescale as ss
from samescale.questions.coefficients.view import CoefficientsView
from tests.support import study, subscribers

FRAME = subscribers().assign(left=lambda rows: (rows["Churn"] == "Yes").astype(int))
THEIRS = smf.logit("left ~ tenure + fee + C(plan, Treatment('monthly'))", FRAME).fit(disp=0)


def averaged(before, after):
    """With its standard error, by a numerical derivative."""

    def matrix(rows):
        levels = [rows["plan"] == level for level in ("annual", "biennial")]
        return np.column_stack([np.ones(len(rows)), *levels, rows["tenure"], rows["fee"]])

    def change(parameters):
        from_rows, to_rows = matrix(before), matrix(after)
        return (THEIRS.model.predict(parameters, to_rows) - THEIRS.model.predict(parameters, from_rows)).mean()

    gradient = approx_fprime(THEIRS.params.to_numpy(), change, centered=True)
    return change(THEIRS.params.to_numpy()), np.sqrt(gradient @ THEIRS.cov_params().to_numpy() @ gradient)


def test_a_flag_agrees_with_statsmodels_marginal_effects():
    frame = FRAME.assign(annual=(FRAME["plan"] == "annual").astype(int))
    theirs = smf.logit("left ~ fee + annual", frame).fit(disp=0).get_margeff(dummy=True)
    ours = ss.explain_coefficients(frame, "left", ["fee", "annual"], model="logistic").table.loc["annual"]
    assert ours["points"] == pytest.approx(theirs.margeff[1])
    np.testing.assert_allclose(ours[["points_low", "points_high"]].astype(float), theirs.conf_int()[1], 1e-6)


def test_a_level_is_compared_with_its_reference_in_all_rows():
    size, error = averaged(FRAME.assign(plan="monthly"), FRAME.assign(plan="biennial"))
    ours = ss.explain_coefficients(FRAME, "Churn", ["tenure", "fee", "plan"], "robust", "logistic").table
    assert ours.loc["plan: biennial", "points"] == pytest.approx(size)
    assert ours.loc["plan: biennial", "points_high"] == pytest.approx(size + 1.959964 * error, 1e-5)


@pytest.mark.parametrize("scaler", ["standard", "minmax", "none"])
def test_months_are_read_by_the_year_under_any_scaler(scaler):
    size, error = averaged(FRAME, FRAME.assign(tenure=FRAME["tenure"] + 12))
    view = CoefficientsView(study(subscribers(), units={"tenure": "months"}, scaler=scaler))
    (effect,) = view.ranking.as_it_is("tenure")
    assert (effect.name, effect.step) == ("tenure", 12)
    assert (effect.size, effect.margin) == pytest.approx((size, 1.959964 * error), 1e-5)


def test_a_huge_mean_costs_the_interval_no_digits():
    plain, shifted = (
        ss.explain_coefficients(FRAME.assign(fee=FRAME["fee"] + shift), "Churn", ["tenure", "fee"], model="logistic")
        for shift in (0, 1e9)
    )
    np.testing.assert_allclose(shifted.table["points_low"], plain.table["points_low"], 1e-5)
