"""The steps that a table seems to call for. They are offered, and never taken unasked."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype

from samescale.notes import listed
from samescale.preparing.columns import as_numbers
from samescale.preparing.plan import FEATURE_ROLES
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.roles_and_units import is_a_head_count, is_a_size
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.shaped import Shaped
from samescale.units import is_currency
from samescale.words import name_words

_GLANCE = 5_000
_BUYERS = {"customer", "client", "user", "member", "guest", "account", "buyer", "donor", "patient", "card"}
_ORDERS = {"order", "invoice", "transaction", "receipt", "booking", "visit"}
_AMOUNTS = ("amount", "total", "sales", "revenue", "spend", "value", "paid", "fare", "price", "rate")
_CYCLES = {"hour": 24, "hr": 24, "hh": 24, "month": 12, "mnth": 12, "mo": 12, "mm": 12, "weekday": 7, "dow": 7}
_FOLLOWS = 0.7
_TIME_OF_DAY = r"\d{1,2}:\d\d(?::\d\d)?(?: ?[AaPp][Mm])?"


@dataclass(frozen=True)
class Offer:
    """`label` is in our own words, and `reason` names the user's columns."""

    code: str
    label: str
    reason: str
    steps: tuple[Step, ...]

    def bears_on(self, columns: Collection[str | None]) -> bool:
        """Whether taking it would change any of these. A roll-up changes them all."""
        return any(not isinstance(step, Calculate) or step.inputs[0] in columns for step in self.steps)


def find_offers(shaped: Shaped) -> list[Offer]:
    used = {name for step in shaped.steps if isinstance(step, Calculate) for name in step.inputs}
    offers = [_roll_up_offer(shaped), _ratio_offer(shaped, used), *_cycle_offers(shaped, used)]
    return [offer for offer in offers if offer]


def recency_frequency_spend(customer: str, day: str, amount: str, order: str | None = None) -> tuple[Step, ...]:
    """Without an `order` column, each row is one purchase."""
    frequency = (order, "distinct") if order else (day, "count")
    columns = {"Last date": (day, "max"), "Frequency": frequency, "Spend": (amount, "sum")}
    return RollUp(customer, columns), Calculate("Recency", "days since", ["Last date"])


def purchase_columns(shaped: Shaped) -> dict[str, str | None]:
    """The likeliest `customer`, `day`, `amount` and `order`."""
    frame = shaped.frame
    labels = [name for name, role in shaped.roles.items() if role in ("identifier", "category")]
    buyers = [name for name in labels if _BUYERS.intersection(name_words(name)[:1])]
    orders = [
        name for name in labels if _ORDERS.intersection(name_words(name)[:1]) and shaped.roles[name] != "category"
    ]
    others = [name for name in labels if shaped.roles[name] == "identifier" and name not in orders]
    repeating = (
        name
        for name in (*buyers, *others)
        if 10 <= frame[name].nunique() <= len(frame) / 1.5 and not _is_time_of_day(frame[name])
    )
    quantities = [name for name, role in shaped.roles.items() if role == "quantity"]
    amounts = (name for word in _AMOUNTS for name in quantities if word in name_words(name))
    money = (name for name in quantities if is_currency(shaped.units.get(name, "")))
    return {
        "customer": next(repeating, None),
        "day": next((name for name in shaped.roles if is_datetime64_any_dtype(frame[name])), None),
        "amount": next(chain(amounts, money), None),
        "order": next(iter(orders), None),
    }


def _is_time_of_day(values: pd.Series) -> bool:
    """Such values repeat, but name nobody."""
    return bool(values.iloc[:_GLANCE].dropna().astype(str).str.fullmatch(_TIME_OF_DAY).all())


def _roll_up_offer(shaped: Shaped) -> Offer | None:
    customer, day, amount, order = purchase_columns(shaped).values()
    if not (customer and day and amount):
        return None
    first: tuple[Step, ...] = ()
    counts = [
        name
        for name, role in shaped.roles.items()
        if role == "quantity" and name_words(name) in (["quantity"], ["qty"])
    ]
    if counts and "price" in name_words(amount) and "total" not in name_words(amount):
        first = (Calculate("Line amount", "product", [counts[0], amount]),)
    steps = (*first, *recency_frequency_spend(customer, day, "Line amount" if first else amount, order))
    distinct = shaped.frame[customer].nunique()
    reason = f"The {len(shaped.frame):,} rows have only {distinct:,} values of {customer}, each with dates and amounts."
    return Offer("roll-up", "Roll up to recency, frequency and spend", reason, steps)


def _ratio_offer(shaped: Shaped, used: set[str]) -> Offer | None:
    """Totals follow a size when their logs rise with its log, about one for one."""
    names = [name for name, role in shaped.roles.items() if role == "quantity" and name not in shaped.made_from]
    sizes = sorted((name for name in names if is_a_size(name)), key=len)
    if len(names) < 3 or (not sizes and len(names) > 40) or len(shaped.frame) < 20:
        return None
    glance = shaped.frame[names].iloc[:: max(len(shaped.frame) // _GLANCE, 1)].apply(as_numbers)
    logs = pd.DataFrame(np.log(glance.where(glance > 0)))
    logs = logs.loc[:, (logs.count() > len(logs) / 2) & (logs.std() > 0.7)]
    best: tuple[str, list[str]] = ("", [])
    for size in (name for name in sizes[:1] or names if name in logs):
        alike = logs.drop(columns=size).corrwith(logs[size])
        slopes = alike * logs.drop(columns=size).std() / logs[size].std()
        followers = [str(name) for name in alike.index[(alike >= _FOLLOWS) & slopes.between(0.7, 1.3)]]
        best = max(best, (size, followers), key=lambda pair: len(pair[1]))
    size, followers = best
    enough = len(followers) >= (2 if sizes else 3)
    followers = [name for name in followers if name not in used]
    if not enough or not followers:
        return None
    per = "head" if is_a_head_count(size) else size
    steps = tuple(Calculate(f"{name} per {per}", "ratio", [name, size]) for name in followers[:10])
    reason = f"These grow with {size}, so as they stand they largely measure size: {listed(followers[:10])}."
    return Offer("ratio", "Divide them by it", reason, steps)


def _cycle_offers(shaped: Shaped, used: set[str]) -> Iterator[Offer]:
    for name, role in shaped.roles.items():
        values = shaped.frame[name]
        words = name_words(name)
        period = _CYCLES.get(words[-1] if words else "") or _CYCLES.get(words[0] if words else "")
        if period and name not in used and role in FEATURE_ROLES and is_numeric_dtype(values):
            levels = values.dropna().unique()
            if period / 2 < len(levels) <= period and 0 <= levels.min() <= 1 < period - 1 <= levels.max() <= period:
                reason = f"{name} goes round in a circle, so {levels.max():g} lies next to {levels.min():g}."
                step = Calculate(name, "cycle", [name], period=period)
                yield Offer("cycle", "Make it a cycle", reason, (step,))
