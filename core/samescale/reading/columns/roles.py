"""Guess what each column is for."""

import re
from typing import get_args

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from pandas.api.types import is_bool_dtype, is_datetime64_any_dtype, is_numeric_dtype

from samescale.notes import InputError, quoted, require_choice
from samescale.reading.columns.numbers import numbers_in
from samescale.reading.table import Role
from samescale.words import FLAG_WORDS, name_words

ROLES: tuple[Role, ...] = get_args(Role)


# Numbers alone cannot tell a code from a measurement, so these rules read the end of the name.
_ALWAYS_IDENTIFIES = {
    "id",
    "pid",
    "uuid",
    "guid",
    "zip",
    "zipcode",
    "postcode",
    "phone",
    "sku",
    "isbn",
    "ean",
}
_IDENTIFIES_IF_DISTINCT = {"no", "nr", "num", "number", "key", "ref", "serial"}
_NAMES_A_CODE = {"code", "class", "subclass", "label", "type", "category", "group", "cluster", "segment"}
_NAMES_A_CODE |= {"origin", "region", "species", "cultivar"}
_MAY_NAME_CLASSES = {"target", "outcome", "y"}
_NAMES_THE_MONTH = re.compile(r"(month|mo|mnth)( (number|num|no|nr|sold|built|born|paid|\w+ed|of \w+))?")
_COUNTS_ROWS = {"unnamed", "column", "index", "idx", "order", "row", "rownames", "obs", "record", "case"}
_COUNTS_ROWS |= {"customer", "client", "user", "patient", "student", "subject", "respondent", "employee"}
_COUNTS_ROWS |= {"sample", "item", "person", "participant", "member", "account", "invoice", "transaction"}

_MOST_CODED_LEVELS = 30
# Enough rows to see that most columns vary, without a pass over all of them.
_GLANCE = 2_000


def names_identifier(name: str) -> bool:
    words = name_words(name)
    return words[:1] == ["id"] or bool({*_ALWAYS_IDENTIFIES, *_IDENTIFIES_IF_DISTINCT, "code"}.intersection(words[-1:]))


def guess_roles(frame: pd.DataFrame) -> dict[str, Role]:
    return {str(name): guess_role(str(name), values) for name, values in frame.items()}


def guess_role(name: str, values: pd.Series) -> Role:
    """From the values, and where numbers could be codes, from the end of the name."""
    if is_datetime64_any_dtype(values):
        return "date" if values.nunique() > 1 else "constant"
    if values.dtype == object:
        values = values.dropna().infer_objects()  # with pd.NA among them, numbers would stay objects
    if isinstance(values.dtype, np.dtype) and values.dtype.kind == "i":  # no gaps, so no need for a copy
        return _number_role(name_words(name), values.to_numpy())
    if is_numeric_dtype(values) or is_bool_dtype(values):
        numbers = values.to_numpy(dtype=float, na_value=np.nan)
        glance = numbers[:_GLANCE][np.isfinite(numbers[:_GLANCE])]
        if np.any(glance != np.rint(glance)) and np.ptp(glance):  # the rest cannot change that
            return "quantity"
        finite = np.isfinite(numbers)
        return _number_role(name_words(name), numbers if finite.all() else numbers[finite])
    return _text_role(name_words(name), values.dropna())


def _number_role(words: list[str], numbers: NDArray[np.float64]) -> Role:
    glance = numbers[:_GLANCE]
    if not len(numbers) or (glance.min() == glance.max() and numbers.min() == numbers.max()):
        return "constant"
    if np.isin(glance, (0, 1)).all() and np.isin(numbers, (0, 1)).all():
        return "flag"
    if np.any(glance != np.rint(glance)):
        return "quantity"
    last = words[-1] if words else ""
    if last in _ALWAYS_IDENTIFIES or words[:1] == ["id"]:
        return "identifier"
    names_rows = not words or (len(words) == 1 and last in _COUNTS_ROWS)
    if names_rows and len(numbers) > 2 and np.all(np.diff(numbers) == 1):
        return "identifier"
    if (
        _NAMES_THE_MONTH.fullmatch(" ".join(words))
        and len(numbers) > 24
        and set(pd.unique(numbers)) == set(range(1, 13))
    ):
        return "category"  # December lies next to January, not eleven from it
    if last in _IDENTIFIES_IF_DISTINCT | _NAMES_A_CODE | _MAY_NAME_CLASSES:
        distinct = len(pd.unique(numbers))
        if last in _IDENTIFIES_IF_DISTINCT:
            return "identifier" if distinct == len(numbers) else "quantity"
        most = _MOST_CODED_LEVELS if last in _NAMES_A_CODE else 5
        if distinct <= min(most, len(numbers) / 5):
            return "category"
        if last == "code":
            return "identifier"
    return "quantity"


def _nearly_all_differ(present: pd.Series) -> bool:
    """From a sample of a long column. If values came twice on average, it would hold about 50 pairs."""
    size = int(10 * len(present) ** 0.5)
    if len(present) < 5 * size or present.dtype == object:
        return False
    return bool(present.iloc[np.sort(np.random.default_rng(0).choice(len(present), size, replace=False))].is_unique)


def _text_role(words: list[str], present: pd.Series) -> Role:
    if _nearly_all_differ(present):
        return "identifier"
    # As text first where the cells may be lists, which cannot be told apart otherwise.
    levels = pd.Series((present.astype(str) if present.dtype == object else present).unique()).astype(str)
    if len(levels) < 2:
        return "constant"
    if len(levels) <= 6 and tuple(sorted(set(levels.str.casefold()))) in FLAG_WORDS:
        return "flag"
    named = bool(words) and words[-1] in _ALWAYS_IDENTIFIES
    padded_codes = bool(levels.head(_GLANCE).str.fullmatch(r"\d+").all() and levels.str.match(r"0\d").any())
    mostly_distinct = len(levels) == len(present) or len(levels) > max(20, len(present) / 2)
    return "identifier" if named or padded_codes or mostly_distinct else "category"


def _holds_a_number(values: pd.Series) -> bool:
    if is_numeric_dtype(values):
        return len(values) > 0 and (not pd.isna(values.array[0]) or bool(values.notna().any()))
    return not np.isnan(numbers_in(values).values).all()


def require_role_fits(name: str, values: pd.Series, role: Role) -> None:
    """Refuse a role that the values cannot play."""
    require_choice(role, ROLES, "role")
    dated = is_datetime64_any_dtype(values)
    if role == "quantity" and (dated or not _holds_a_number(values)):
        reason = "cannot be a quantity: it holds no numbers"
    elif role == "flag" and values.nunique() != 2 and guess_role(name, values) != "flag":
        reason = f"cannot be a 0/1 flag: that takes two different values, and it has {values.nunique():,}"
    elif role == "date" and not (dated or is_numeric_dtype(values)):
        reason = "cannot be a date: its values were not read as dates or numbers"
    else:
        return
    raise InputError.of("role-does-not-fit", f"{quoted(name)} {reason}.", "Choose another role.", name)
