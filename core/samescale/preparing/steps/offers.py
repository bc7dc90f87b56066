"""The steps that a table seems to call for. They are offered, and never taken unasked."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np
import pandas as pd
from pandas.api.types import is_datetime64_any_dtype, is_numeric_dtype, is_string_dtype

from samescale.notes import listed
from samescale.preparing.columns import as_numbers
from samescale.preparing.guesses.amounts import likeliest_amounts
from samescale.preparing.plan import FEATURE_ROLES
from samescale.preparing.steps.calculate import Calculate
from samescale.preparing.steps.roles_and_units import is_a_head_count, is_a_size
from samescale.preparing.steps.roll_up import RollUp
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.shaped import Shaped
from samescale.preparing.steps.spread import MOST_NAMES, Spread
from samescale.preparing.steps.values import groups_of, holds_times_of_day
from samescale.units import is_currency
from samescale.words import name_words, names_a_period

_GLANCE = 5_000
_BUYERS = {"customer", "client", "user", "member", "guest", "account", "buyer", "donor", "patient", "card"}
_ORDERS = {"order", "invoice", "transaction", "receipt", "booking", "visit"}
_AMOUNTS = ("amount", "total", "sales", "revenue", "spend", "value", "paid", "fare", "price", "rate")
_CYCLES = {"hour": 24, "hr": 24, "hh": 24, "month": 12, "mnth": 12, "mo": 12, "mm": 12, "weekday": 7, "dow": 7}
_FOLLOWS = 0.7
_RESTATES = 0.995
_MOST_LABELS = 10
_MOST_ROWS_SPREAD = 500_000


@dataclass(frozen=True)
class Offer:
    """`label` is in our own words, and `reason` names the user's columns."""

    code: str
    label: str
    reason: str
    steps: tuple[Step, ...]
    describing: tuple[str, ...] = ()  # the columns that it makes which are to be no features

    def bears_on(self, columns: Collection[str | None]) -> bool:
        """Whether taking it would change any of these. A roll-up changes them all."""
        return any(not isinstance(step, Calculate) or step.inputs[0] in columns for step in self.steps)


def find_offers(shaped: Shaped) -> list[Offer]:
    used = {name for step in shaped.steps if isinstance(step, Calculate) for name in step.inputs}
    offers = [_spread_offer(shaped) or _roll_up_offer(shaped), _ratio_offer(shaped, used), *_cycle_offers(shaped, used)]
    return [offer for offer in offers if offer]


def recency_frequency_spend(
    customer: str, day: str, amount: str, order: str | None = None, more: Mapping[str, tuple[str, str]] | None = None
) -> tuple[Step, ...]:
    """Without an `order` column, each row is one purchase. `more` has any further columns of the roll-up."""
    frequency = (order, "distinct") if order else (day, "count")
    columns = {"Last date": (day, "max"), "Frequency": frequency, "Spend": (amount, "sum")}
    more = {name: own for name, own in (more or {}).items() if name not in (*columns, "Recency")}
    order_by = day if any(summary == "first" for _, summary in more.values()) else None
    return RollUp(customer, columns | more, order_by), Calculate("Recency", "days since", ["Last date"])


def constant_within(shaped: Shaped, keys: Sequence[str]) -> dict[str, bool]:
    """The labels that have one value for each key, each with whether it is a name: few keys share one."""
    labels = [
        name for name, role in shaped.roles.items() if role in ("identifier", "category", "flag") and name not in keys
    ]
    if not keys:
        return {}
    for rows in (shaped.frame.iloc[:_GLANCE], shaped.frame):  # the first rows rule most columns out
        groups = rows.groupby(list(keys), observed=True)
        labels = [name for name in labels if groups[name].nunique().max() <= 1]
    return {name: bool(shaped.frame[name].nunique() > 0.7 * groups.ngroups) for name in labels}


def other_amounts(shaped: Shaped, amount: str) -> list[str]:
    """Those worth adding up beside it, such as a profit."""
    quantities = [name for name, role in shaped.roles.items() if role == "quantity"]
    return [name for name in likeliest_amounts(quantities, shaped.units)[1:] if name != amount]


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
        if 10 <= frame[name].nunique() <= len(frame) / 1.5 and not holds_times_of_day(frame[name])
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


def long_form(shaped: Shaped) -> Spread | None:
    """The step that widens a table of one value for each key and name, if the names differ in what they measure."""
    quantities = [name for name, role in shaped.roles.items() if role == "quantity"]
    labels = [name for name, role in shaped.roles.items() if role in ("category", "identifier", "date")]
    if len(quantities) != 1 or not 2 <= len(labels) <= _MOST_LABELS or len(shaped.frame) > _MOST_ROWS_SPREAD:
        return None
    frame, values = shaped.frame, shaped.frame[quantities[0]]
    counts = {name: frame[name].nunique() for name in labels}
    texts = [
        name for name in labels if is_string_dtype(frame[name]) and counts[name] <= min(MOST_NAMES, len(frame) / 3)
    ]
    sizes = pd.Series(np.log(as_numbers(values.abs().where(values != 0))), frame.index)
    # An indicator sets the size of its values more than an area does.
    misses = {name: (sizes - sizes.groupby(frame[name]).transform("median")).abs().sum() for name in texts}
    spreads = {name: misses[name] / (len(frame) - counts[name]) for name in texts}
    names = min(spreads, key=spreads.__getitem__, default="")
    if not names or not spreads[names] < 0.7 * (sizes - sizes.median()).abs().mean():
        return None
    keys: list[str] = []
    for name in sorted(labels, key=lambda name: (-counts[name], labels.index(name))):
        adds = (
            frame.groupby([names, *keys, name], dropna=False).ngroups
            > frame.groupby([names, *keys], dropna=False).ngroups
        )
        keys += [name] if name != names and adds and counts[name] < len(frame) else []
    if not keys or frame.duplicated([names, *keys]).any():
        return None
    return Spread(sorted(keys, key=labels.index), names, quantities[0]).with_levels(groups_of(frame, names).names)


def _spread_offer(shaped: Shaped) -> Offer | None:
    if (step := long_form(shaped)) is None:
        return None
    reason = f"{step.values} mixes {len(step.levels):,} different measures, which {step.names} names."
    return Offer("spread", "Give each its own column", reason, (step,))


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
    more = {name: (name, "first") for name, is_a_name in constant_within(shaped, [customer]).items() if is_a_name}
    more |= {name: (name, "sum") for name in other_amounts(shaped, amount)}
    steps = (*first, *recency_frequency_spend(customer, day, "Line amount" if first else amount, order, more))
    distinct = shaped.frame[customer].nunique()
    reason = f"The {len(shaped.frame):,} rows have only {distinct:,} values of {customer}, each with dates and amounts."
    return Offer("roll-up", "Roll up to recency, frequency and spend", reason, steps, tuple(more))


def _ratio_offer(shaped: Shaped, used: set[str]) -> Offer | None:
    """Totals follow a size when their logs rise with its log, about one for one."""
    names = [name for name, role in shaped.roles.items() if role == "quantity" and name not in shaped.made_from]
    names = [name for name in names if not names_a_period(name)]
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
        followers = [
            str(name)
            for name in alike.index[alike.between(_FOLLOWS, 1 if sizes else _RESTATES) & slopes.between(0.7, 1.3)]
        ]
        best = max(best, (size, followers), key=lambda pair: len(pair[1]))
    size, followers = best
    enough = len(followers) >= (2 if sizes else 3)
    followers = [name for name in followers if name not in used]
    if not enough or not followers:
        return None
    if not sizes and (parts := _parts_of_a_whole([size, *followers], shaped)):
        return _shares_offer(parts) if used.isdisjoint(parts) else None
    per = "head" if is_a_head_count(size) else size
    steps = tuple(Calculate(f"{name} per {per}", "ratio", [name, size]) for name in followers[:10])
    reason = f"These grow with {size}, so as they stand they largely measure size: {listed(followers[:10])}."
    return Offer("ratio", "Divide them by it", reason, steps)


def _parts_of_a_whole(names: list[str], shaped: Shaped) -> list[str]:
    """All the quantities that are named or measured as these all are, such as the spending on each kind of food."""

    def marks(name: str) -> set[str]:
        words = name_words(name)
        return {*(words[:1] + words[-1:] if len(words) > 1 else ()), *filter(None, [shaped.units.get(name)])}

    shared = set.intersection(*map(marks, names))
    parts = [name for name, role in shaped.roles.items() if role == "quantity" and marks(name) & shared]
    others = shaped.frame[parts].sum(axis="columns")
    has_its_total = any((2 * shaped.frame[name] >= 0.99 * others).mean() > 0.95 for name in parts)
    return [] if has_its_total else parts


def _shares_offer(parts: list[str]) -> Offer:
    shares = (
        Calculate(f"{name} share", "ratio", [name, "Total of the parts"], factor=100, unit="%") for name in parts[:10]
    )
    reason = f"These rise together, so as they stand they largely measure their total: {listed(parts[:10])}."
    return Offer(
        "shares", "Make a total and shares", reason, (Calculate("Total of the parts", "sum", parts[:100]), *shares)
    )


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
