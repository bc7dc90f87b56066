"""The scaling methods as a scikit-learn transformer."""

import warnings
from collections import Counter
from collections.abc import Hashable
from dataclasses import replace
from typing import Any, Self

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import ArrayLike
from pandas.api.types import is_object_dtype
from sklearn.base import BaseEstimator, OneToOneFeatureMixin, TransformerMixin
from sklearn.utils.validation import check_array, check_is_fitted, validate_data

from samescale.arrays import Floats
from samescale.notes import InputError, quoted
from samescale.scaling.fitting import fit_ruler
from samescale.scaling.ruler import Ruler
from samescale.scaling.treatment import ScalerChoice, Scaling

_AS_FLOATS = {"dtype": np.float64, "ensure_all_finite": False}


def _column_labels(table: object) -> list[Hashable]:
    """Empty for an array. An Arrow table's `columns` are its values."""
    return list(getattr(table, "column_names" if isinstance(table, pa.Table | pa.RecordBatch) else "columns", ()))


def _with_plain_gaps(X: Any) -> Any:
    """With times in seconds, and NaN for pd.NA. As a float, NumPy's blank duration is a huge negative number."""
    if isinstance(X, np.ndarray) and X.ndim == 2 and X.dtype.kind in "mM":
        X = pd.DataFrame(X)
    if isinstance(X, np.ndarray) and X.dtype == object:
        return np.where(pd.isna(X), np.nan, X)
    if not isinstance(X, pd.DataFrame):
        return X
    plain = X.copy(deep=False)
    for place, kind in enumerate(X.dtypes):
        if kind.kind in "mM":
            times = X.iloc[:, place]
            spans = times if kind.kind == "m" else times.dt.tz_localize(None) - pd.Timestamp(0)
            plain.isetitem(place, spans.dt.total_seconds().to_numpy(float, na_value=np.nan))
        elif is_object_dtype(kind):
            plain.isetitem(place, X.iloc[:, place].to_numpy(na_value=np.nan))
    return plain


class Scaler(OneToOneFeatureMixin, TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """Scale every column as (x - centre) / spread. Missing values pass through.

    `method` is a name such as "robust" or "log+standard", or a mapping from column to name.
    `ddof=1` divides the SD by n - 1, as Excel and R do; `ddof=0` gives scikit-learn's.
    `feature_range` is where min-max puts the fitted minimum and maximum. New values may fall outside it
    unless `clip` is set, and a clipped value cannot be converted back. `with_mean=False` subtracts no centre,
    as in scikit-learn's StandardScaler.

    After `fit`, `parameters_` has a row for each column and `notes_` says what needed special care.

    >>> Scaler("minmax").fit_transform([[1.0], [2.0], [6.0]]).ravel().tolist()
    [0.0, 0.2, 1.0]
    """

    def __init__(
        self,
        method: ScalerChoice = "standard",
        ddof: int = 1,
        *,
        feature_range: tuple[float, float] = (0.0, 1.0),
        clip: bool = False,
        with_mean: bool = True,
    ) -> None:
        self.method = method
        self.ddof = ddof
        self.feature_range = feature_range
        self.clip = clip
        self.with_mean = with_mean

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Learn each column's parameters from the values that are there."""
        matrix = self._as_floats(X, reset=True)
        labels = _column_labels(X) or range(matrix.shape[1])
        names = [str(label) for label in labels]
        scaling = Scaling(self.method, self.ddof, self.feature_range)
        scaling.require_columns(names)
        self._ruler = fit_ruler(names, matrix, [scaling.treatment(name) for name in names])
        if not self.with_mean:
            self._ruler = Ruler(tuple(replace(column, centre=0.0) for column in self._ruler.columns))
        self.parameters_ = self._ruler.parameters.set_axis(list(labels)).rename_axis("column")
        self.notes_ = self._ruler.notes
        for note in self.notes_:
            if note.severity == "warning":
                warnings.warn(str(note), UserWarning, stacklevel=2)
        return self

    def transform(self, X: ArrayLike) -> Floats:
        """Scale with the fitted parameters. Nothing is refitted."""
        check_is_fitted(self)
        scaled = self._ruler.apply(self._as_floats(X))
        for column, values in zip(self._ruler.columns, scaled.T, strict=True) if self.clip else ():
            if column.treatment.method.stretches:
                np.clip(values, *column.treatment.ends, out=values)
        return scaled

    def inverse_transform(self, X: ArrayLike) -> Floats:
        """Convert scaled values back to original units."""
        check_is_fitted(self)
        named = hasattr(X, "columns") and hasattr(self, "feature_names_in_")
        scaled = self._as_floats(X, match_fit=named)
        if scaled.shape[1] != self.n_features_in_:
            raise InputError.of(
                "wrong-width",
                f"X has {scaled.shape[1]} features, but Scaler is expecting {self.n_features_in_}.",
            )
        if self.clip:
            message = "Clipping cannot be inverted: a clipped value comes back as the fitted minimum or maximum."
            warnings.warn(message, UserWarning, stacklevel=2)
        return self._ruler.invert(scaled)

    def _as_floats(self, X: ArrayLike, *, reset: bool = False, match_fit: bool = True) -> Floats:
        """scikit-learn's checks, with its own wording, raised as `InputError`."""
        labels = _column_labels(X)
        if repeated := [label for label, uses in Counter(labels).items() if uses > 1]:
            raise InputError.of("repeated-name", f"More than one column is called {quoted(*repeated)}.", "Rename one.")
        if reset:
            self._labels = labels
        elif labels and self._labels and labels != self._labels and not hasattr(self, "feature_names_in_"):
            # scikit-learn checks names only if they are text.
            message = "The feature names should match those that were passed during fit, in the same order."
            raise InputError.of("bad-input", message, f"They were {quoted(*self._labels)}.")
        X = _with_plain_gaps(X)
        try:
            matrix: Floats = (
                validate_data(self, X, reset=reset, **_AS_FLOATS) if match_fit else check_array(X, **_AS_FLOATS)
            )
        except ValueError as error:
            raise InputError.of("bad-input", str(error)) from error
        with np.errstate(all="ignore"):
            all_finite = np.isfinite(matrix.sum())  # which is quicker than asking of each value
        places = () if all_finite else np.flatnonzero(np.isinf(matrix).any(axis=0))
        if infinite := [labels[j] if labels else j for j in places]:
            message = f"The input contains infinity, in the column {quoted(*infinite)}."
            raise InputError.of("infinite", message, "Replace it with NaN to pass it through as a gap.")
        return matrix

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.allow_nan = True
        return tags
