"""What a step's columns are, and what they are measured in."""

from collections.abc import Mapping

import pandas as pd
from pandas.api.types import is_datetime64_any_dtype

from samescale.preparing.steps.band import Band
from samescale.preparing.steps.calculate import DATE_PARTS, Calculate
from samescale.preparing.steps.keep import Keep
from samescale.preparing.steps.roll_up import COUNTS, IN_ORDER, RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.spread import Regrouping
from samescale.preparing.steps.within import Within
from samescale.reading.table import YEAR, Role
from samescale.words import name_words

_PEOPLE = {"population", "pop", "people", "inhabitants", "residents", "persons", "headcount"}
_SIZES = {"employees", "staff", "households", "customers", "visitors", "students", "pupils", "beds", "users"}


def roles_after(step: Step | Within, frame: pd.DataFrame, before: Mapping[str, Role]) -> dict[str, Role]:
    if isinstance(step, Keep):
        return with_constants(before, frame)
    if isinstance(step, Regrouping):
        alone = len(step.keys) == 1 and before[step.keys[0]] != "date"
        roles: dict[str, Role] = {key: "identifier" if alone else before[key] for key in step.keys}
    else:
        roles = dict(before)
    for name in step.outputs:
        roles[name] = "constant" if _is_constant(frame[name]) else _role(step, name, frame[name], before)
    return roles


def with_constants(roles: Mapping[str, Role], frame: pd.DataFrame) -> dict[str, Role]:
    return {name: "constant" if _is_constant(frame[name]) else role for name, role in roles.items()}


def _role(step: Step | Within, name: str, values: pd.Series, before: Mapping[str, Role]) -> Role:
    if is_datetime64_any_dtype(values):
        return "date"
    if isinstance(step, Band):
        return "category"
    if isinstance(step, RollUp) and step.columns[name][1] in (*IN_ORDER, "min", "max"):
        return before[step.columns[name][0]]
    if isinstance(step, Calculate) and step.operation == "flag":
        return "flag"
    return "category" if isinstance(step, Calculate) and step.operation in DATE_PARTS else "quantity"


def _is_constant(values: pd.Series) -> bool:
    """Most columns show that they vary in their first rows. Without rows, nothing is known of them."""
    return not values.empty and values.iloc[:100].nunique() < 2 and values.nunique() < 2


def unit_after(step: Step | Within, name: str, units: Mapping[str, str]) -> str:
    if isinstance(step, RollUp):
        source, summary = step.columns[name]
        return "" if summary in COUNTS else units.get(source, "")
    if not isinstance(step, Calculate):
        return ""
    own = [units.get(column, "") for column in step.columns]
    if step.unit:
        return step.unit
    if step.operation == "ratio":
        return _ratio_unit(own[0], own[1], step.columns[1], step.factor)
    if step.operation in ("sum", "difference"):
        known = set(filter(None, own))
        return "" if len(known) != 1 else "years" if known == {YEAR} else known.pop()
    if step.operation == "product":
        measured = list(filter(None, own))
        return measured[0] if len(measured) == 1 and " per " not in measured[0] and measured[0] != "%" else ""
    return {"days since": "days", "days between": "days", "year": YEAR}.get(step.operation, "")


def is_a_head_count(name: str) -> bool:
    return bool(_PEOPLE.intersection(name_words(name)[-1:]))


def _ratio_unit(top: str, bottom: str, divisor: str, factor: float) -> str:
    """Dollars over people is dollars per person."""
    if top == bottom and top:
        return "%" if factor == 100 else ""
    words = name_words(divisor)
    if not bottom and is_a_head_count(divisor):
        one, many = "person", "people"
    elif bottom:
        one, many = bottom.removesuffix("s") if len(bottom) > 3 else bottom, bottom
    elif words and words[-1].endswith("s") and not words[-1].endswith(("ss", "ies", "sales")):
        one, many = words[-1].removesuffix("s"), words[-1]
    else:
        return ""
    return f"{top} per {one if factor == 1 else f'{factor:,.10g} {many}'}".strip()


def is_a_size(name: str) -> bool:
    """Whether totals grow with it, as they do with a population or a number of staff."""
    return is_a_head_count(name) or not _SIZES.isdisjoint(name_words(name)[-1:])
