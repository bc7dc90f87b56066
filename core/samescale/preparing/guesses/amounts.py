"""Which quantities are amounts that add up, such as sales, as against rates and prices."""

from collections.abc import Iterable, Mapping

from samescale.units import is_currency
from samescale.words import name_words

_TAKINGS = ("sales", "revenue", "spend", "spent", "turnover", "monetary", "amount", "charges", "value", "paid")
_BILLS = ("bill", "cost", "grand", "invoice", "line", "order", "price")
_EARNINGS = ("profit", "profits", "earnings")
_RATES = {
    "index",
    "average",
    "avg",
    "mean",
    "median",
    "per",
    "rate",
    "unit",
    "share",
    "percent",
    "score",
    "discount",
    "days",
}


def likeliest_amounts(quantities: Iterable[str], units: Mapping[str, str]) -> list[str]:
    """One that was taken, and one that was earned, as far as the table has them."""
    words = {name: set(name_words(name)) for name in quantities}
    adding = [name for name in words if not words[name] & _RATES and units.get(name) != "%"]
    earned = [name for name in adding if words[name].intersection(_EARNINGS)]
    whole = sorted(adding, key=lambda name: "total" not in words[name])
    taken = [name for word in _TAKINGS for name in whole if word in words[name] and name not in earned]
    # "Total" alone is a bill's, but with other words it may be of floor space or of minutes.
    taken += [name for name in adding if "total" in words[name] and words[name] <= {"total", *_BILLS}]
    taken += [name for name in adding if {"sale", "price"} <= words[name]]
    taken += [name for name in adding if is_currency(units.get(name, "")) and name not in earned]
    return [*taken[:1], *earned[:1]]
