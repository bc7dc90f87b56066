import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from numpy.testing import assert_allclose
from sklearn import preprocessing
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import parametrize_with_checks

import samescale as ss
from tests.assertions import numbers, refusal, refused
from tests.support import random_table, sample


@parametrize_with_checks(
    [
        ss.Scaler(),
        ss.Scaler("minmax", clip=True),
        ss.Scaler("robust"),
        ss.Scaler("yeo-johnson"),
        ss.Scaler("quantile-normal"),
        ss.Scaler("unit-length"),
    ]
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_estimator_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        (ss.Scaler("standard", ddof=0), preprocessing.StandardScaler()),
        (ss.Scaler("standard", ddof=0, with_mean=False), preprocessing.StandardScaler(with_mean=False)),
        (ss.Scaler("minmax"), preprocessing.MinMaxScaler()),
        (ss.Scaler("minmax", feature_range=(-1, 3)), preprocessing.MinMaxScaler((-1, 3))),
        (ss.Scaler("minmax", clip=True), preprocessing.MinMaxScaler(clip=True)),
        (ss.Scaler("robust"), preprocessing.RobustScaler()),
        (ss.Scaler("maxabs"), preprocessing.MaxAbsScaler()),
        (ss.Scaler("centre"), preprocessing.StandardScaler(with_std=False)),
        (ss.Scaler("box-cox", ddof=0), preprocessing.PowerTransformer("box-cox")),
        (ss.Scaler("yeo-johnson", ddof=0), preprocessing.PowerTransformer()),
        (ss.Scaler("quantile-uniform"), preprocessing.QuantileTransformer(n_quantiles=149)),
        (
            ss.Scaler("quantile-normal"),
            preprocessing.QuantileTransformer(n_quantiles=149, output_distribution="normal"),
        ),
    ],
)
def test_matches_scikit_learn_on_new_rows_with_gaps(ours, theirs):
    frame = sample("penguins").select_dtypes("float")
    train, test = frame[:150], frame[150:]
    if ours.method.startswith("quantile"):  # which scikit-learn clips
        test = test.clip(train.min(), train.max(), axis="columns")
    assert_allclose(ours.fit(train).transform(test), theirs.fit(train).transform(test), atol=1e-5)


def test_works_in_a_pipeline_with_pandas_output():
    wine = sample("wine").set_index(np.arange(178) * 10)
    cultivar = wine.pop("Cultivar")
    pipeline = make_pipeline(ss.Scaler(), KNeighborsClassifier()).set_output(transform="pandas").fit(wine, cultivar)
    pd.testing.assert_frame_equal(pipeline[0].transform(wine), (wine - wine.mean()) / wine.std())
    assert pipeline.score(wine, cultivar) > 0.95


def test_a_mapping_gives_each_column_its_method():
    frame = random_table(0)
    scaler = ss.Scaler({"bell": "minmax", "tail": "log+none"}).fit(frame)
    assert scaler.parameters_["method"].tolist() == ["minmax", "log+none", "standard"]
    assert_allclose(scaler.transform(frame)[:, 1], np.log(frame["tail"]))


@pytest.mark.parametrize(
    ("scaler", "expected"),
    [
        (ss.Scaler("zscore"), ("unknown-choice", "“zscore”")),
        (ss.Scaler({"bel": "minmax"}), ("unknown-column", "“bel”")),
        (ss.Scaler(ddof=2), ("bad-ddof", 2)),
        (ss.Scaler("minmax", feature_range=(1, 0)), ("bad-range", 1, 0)),
    ],
)
def test_a_bad_choice_is_named(scaler, expected):
    with refused(*expected):
        scaler.fit(random_table(0))


def test_a_new_value_that_has_no_log_is_refused():
    scaler = ss.Scaler("log+standard").fit(pd.DataFrame({"spend": [1, 2, 3]}))
    with refused("outside-domain", "“spend”", 1, 0):
        scaler.transform(pd.DataFrame({"spend": [0]}))


def test_inverting_a_clipping_scaler_warns():
    with pytest.warns(UserWarning, match="Clipping cannot be inverted"):
        ss.Scaler("minmax", clip=True).fit([[0], [2]]).inverse_transform([[1]])


def test_inverting_refuses_columns_in_another_order():
    frame = random_table(0)
    with pytest.raises(ValueError, match="same order"):
        ss.Scaler().fit(frame).inverse_transform(frame.iloc[:, ::-1])


def test_unit_length_rows_match_scikit_learn():
    frame = sample("wine").drop(columns="Cultivar")
    frame.iloc[0] = 0
    assert_allclose(ss.Scaler("unit-length").fit_transform(frame), preprocessing.normalize(frame))


def test_mean_normalisation():
    assert ss.Scaler("mean-range").fit_transform([[1.0], [2], [6]]).ravel().tolist() == [-0.4, -0.2, 0.6]


@pytest.mark.parametrize("method", ["box-cox", "yeo-johnson"])
@pytest.mark.parametrize(
    "values", [2010 - np.arange(90) ** 2 // 70, [0.001] * 80 + [900, 25_000], -122 + np.arange(50) ** 3 / 1e5]
)
@pytest.mark.filterwarnings("ignore::UserWarning")
def test_power_steps_invert_on_years_longitudes_and_spikes(method, values):
    frame = pd.DataFrame({"x": values})
    scaler = ss.Scaler(method).fit(frame)
    assert_allclose(scaler.inverse_transform(scaler.transform(frame)), frame, atol=1e-6 * np.ptp(values), rtol=0)


def test_a_scaled_value_with_no_original_gets_the_valid_range():
    frame = pd.DataFrame({"x": 1 / np.linspace(0.02, 1, 40)})
    scaler = ss.Scaler("box-cox").fit(frame)
    assert scaler.parameters_.loc["x", "lambda"] < 0
    limit = scaler.transform(pd.DataFrame({"x": [1e300]}))[0, 0]
    with refused("no-original", float(f"{limit:.6g}")):
        scaler.inverse_transform([[limit + 0.01]])


def test_lost_small_values_get_a_note_that_advises_a_log():
    masses = pd.DataFrame({"air": [1e3, 2.5e4, 5e18, 1.9e27]})
    with pytest.warns(UserWarning, match="“air”"):
        (lost,) = ss.Scaler().fit(masses).notes_
    assert (lost.code, numbers(lost.message)) == ("small-values-lost", [24])
    assert not ss.Scaler("log+standard").fit(masses).notes_


@pytest.mark.parametrize(
    ("table", "code"),
    [
        (np.array([[1], [np.inf], [2]]), "infinite"),
        (pd.DataFrame([[1, 2], [3, 5]], columns=["a", "a"]), "repeated-name"),
        (pd.DataFrame({"a": ["x", "y"]}), "bad-input"),
    ],
)
def test_what_cannot_be_scaled_is_an_input_error(table, code):
    assert refusal(ss.Scaler().fit, table) == code


def test_an_arrow_table_is_scaled_by_column_name():
    table = pa.table({"a": [1.0, 3.0, None], "b": [3, 5, 11]})
    scaler = ss.Scaler({"b": "minmax"}).fit(table)
    assert scaler.parameters_["centre"].to_dict() == {"a": 2, "b": 3}
    assert scaler.transform(table)[:, 1].tolist() == [0, 0.25, 1]
