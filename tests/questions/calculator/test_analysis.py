import numpy as np
import pytest
from pytest import approx

from samescale.questions.calculator import analysis
from tests.assertions import refused

MEASURES = [{"name": "spend", "mean": 100, "sd": 40, "value": 150}, {"name": "orders", "mean": 4, "sd": 2, "value": 7}]
CENTRES = [{"0": -0.6, "1": -0.7}, {"0": 1.2, "1": -0.2}, {"0": 0.5, "1": 1.5}]
PREDICTORS = [
    {"name": "a", "coefficient": 0.18, "sd": 6, "mean": 10},
    {"name": "b", "coefficient": 0.24, "sd": 12, "mean": 50},
]


def test_a_new_customer_against_stored_centres():
    result = analysis.compare_points(MEASURES, CENTRES, given_scaled=True)
    assert result.original.to_numpy() == approx(np.array([[76, 2.6], [148, 3.6], [120, 7]]))
    assert result.scaled_query == approx([1.25, 1.5])
    assert result.distances["scaled"].tolist() == approx([2.87, 1.70, 0.75], abs=0.005)
    assert result.distances["raw"].tolist() == approx([74.1, 3.94, 30], rel=0.002)
    assert (result.nearest("scaled"), result.nearest("raw")) == (["point 3"], ["point 2"])


def test_published_coefficients():
    plain, standardised = (analysis.restate_published(PREDICTORS, sd, 3) for sd in (None, 10))
    assert [*plain.table["per_unit"], plain.intercept] == approx([0.03, 0.02, 3 - 0.3 - 1])
    assert [*standardised.table["per_unit"], standardised.intercept] == approx([0.3, 0.2, 3 - 3 - 10])


@pytest.mark.parametrize(
    ("work", "expected"),
    [
        (lambda: analysis.restate_published([{**PREDICTORS[0], "sd": 0}], None, None), ("bad-parameters", "“a”")),
        (lambda: analysis.compare_points(MEASURES, [{"name": "B", "0": 1}], False), ("incomplete", "“B”")),
    ],
)
def test_bad_input_is_named(work, expected):
    with refused(*expected):
        work()
