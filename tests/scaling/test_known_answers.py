import numpy as np
import pandas as pd
import pytest
from pytest import approx

import samescale as ss
from samescale.scaling.ruler import ColumnRuler
from samescale.scaling.treatment import Treatment

SEVEN = [20, 22, 24, 25, 26, 28, 30]


def fit(values, method, **options):
    return ss.Scaler(method, **options).fit(pd.DataFrame({"x": values}))


def scale(values, method, at=None, **options):
    return fit(values, method, **options).transform(pd.DataFrame({"x": at or values})).ravel()


def parameters(values, method):
    return fit(values, method).parameters_.loc["x", ["centre", "spread"]].tolist()


def test_seven_values():
    assert parameters(SEVEN, "standard") == approx([25, 3.42], abs=0.005)
    assert parameters(SEVEN, "robust") == [25, 4]
    assert [scale(SEVEN, method, [25])[0] for method in ("minmax", "standard", "robust")] == [0.5, 0, 0]


@pytest.mark.parametrize(
    ("method", "expected"), [("minmax", [0.02, 1]), ("standard", [-0.35, 2.47]), ("robust", [-0.10, 39.9])]
)
def test_seven_values_and_an_outlier(method, expected):
    values = [*SEVEN, 225]
    assert parameters(values, "standard") == approx([50, 70.78], abs=0.005)
    assert parameters(values, "robust") == [25.5, 5]
    assert scale(values, method, [25, 225]) == approx(expected, abs=0.005)


def test_an_outlier_squeezes_the_rest():
    values = [6, 7, 7, 8, 8, 9, 10, 11, 42]
    assert scale(values, "standard")[-1] == approx(2.64, abs=0.005)
    assert scale(values, "robust")[-1] == approx(11.33, abs=0.005)
    assert scale(values, "minmax")[[0, 3, 7]] == approx([0, 0.06, 0.14], abs=0.005)


def test_stored_parameters():
    stored = {"minmax": (12, 48), "standard": (30, 8), "robust": (28, 10)}
    rulers = {method: ColumnRuler("x", Treatment(method), *pair) for method, pair in stored.items()}
    assert [ruler.at(36) for ruler in rulers.values()] == [0.5, 0.75, 0.8]
    assert rulers["standard"].invert(np.array([-1.25])) == [20]


@pytest.mark.parametrize(
    ("method", "expected"), [("minmax", [0, 0.25, 1]), ("robust", [-0.5, 0, 1.5]), ("maxabs", [0.2, 0.4, 1])]
)
def test_tiny_values_are_scaled(method, expected):
    assert scale([1e-19, 2e-19, 5e-19], method) == approx(expected)


@pytest.mark.parametrize("method", ["minmax", "standard", "robust", "mean-range", "box-cox", "yeo-johnson"])
@pytest.mark.parametrize("values", [[0.1] * 7, [0.3, 0.1 + 0.2, 0.3]])
def test_a_constant_gives_zeros_and_a_note(method, values):
    assert scale(values, method).tolist() == [0] * len(values)
    assert [note.code for note in fit(values, method).notes_] == ["constant-column"]


def test_a_zero_iqr_does_not_depend_on_the_unit():
    dollars = [0] * 7 + [900, 25000]
    with pytest.warns(UserWarning, match="“x”.*IQR is 0"):
        assert scale(dollars, "robust") == approx(scale([value / 1000 for value in dollars], "robust"))


def test_min_max_hits_its_ends_exactly():
    assert scale([1, 6], "minmax").tolist() == [0, 1]
    assert scale([0.1, 0.7, 49.3], "minmax", feature_range=(-0.3, 0.1))[[0, -1]].tolist() == [-0.3, 0.1]


def test_one_impossible_column_does_not_stop_the_others():
    frame = pd.DataFrame({"empty": np.nan, "zero": [0, 1, 2], "fine": np.exp([1, 2, 3])})
    with pytest.warns(UserWarning) as caught:
        scaled = ss.Scaler("log+minmax").fit_transform(frame)
    assert ["“empty”" in str(caught[0].message), "“zero”" in str(caught[1].message)] == [True, True]
    assert np.isnan(scaled[:, 0]).all()
    assert approx(np.array([[0, 0.5, 1], [0, 0.5, 1]])) == scaled[:, 1:].T


def test_a_constant_is_centred_on_zero():
    assert scale([0.1] * 7, "centre").tolist() == [0] * 7
    assert [note.code for note in fit([0.1] * 7, "centre").notes_] == ["constant-column"]


def test_planets():
    diameters = [4879, 12104, 12756, 3475, 6792, 142984, 120536, 5149.4, 51118, 49528, 2370]
    gravities = [3.7, 8.9, 9.8, 1.6, 3.7, 23.1, 9.0, 1.4, 8.7, 11.0, 0.7]
    masses = [0.33, 4.87, 5.97, 0.073, 0.642, 1898, 568, 0.126, 86.8, 102, 0.0146]
    assert scale(diameters, "range")[0] == approx(0.0347, abs=0.00005)
    assert scale(gravities, "range")[0] == approx(0.165, abs=0.0005)
    assert scale(masses, "centre")[0] == approx(-242.109, abs=0.0005)


def test_yeo_johnson_inverts_far_from_zero():
    values = [1001, 1002, 1003, 1004, 1006, 1010, 1050]
    scaler = fit(values, "yeo-johnson")
    assert scaler.inverse_transform(scale(values, "yeo-johnson")[:, None]).ravel() == approx(values, abs=49e-6, rel=0)
    assert scaler.parameters_.loc["x", "method"] == "yeo-johnson"
