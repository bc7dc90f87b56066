"""Which quantities are amounts that add up, such as sales, as against rates and prices."""

from collections.abc import Iterable, Mapping

from samescale.units import is_currency
from samescale.words import name_words

_TAKINGS = ("sales", "revenue", "spend", "spent", "turnover", "monetary", "amount", "total", "charges", "value", "paid")
_EARNINGS = ("profit", "profits", "earnings")
_RATES = {"average", "avg", "mean", "median", "per", "rate", "unit", "share", "percent", "score", "discount", "days"}


def likeliest_amounts(quantities: Iterable[str], units: Mapping[str, str]) -> list[str]:
    """One that was taken, and one that was earned, as far as the table has them."""
    words = {name: set(name_words(name)) for name in quantities}
    adding = [name for name in words if not words[name] & _RATES and units.get(name) != "%"]
    earned = [name for name in adding if words[name].intersection(_EARNINGS)]
    taken = [name for word in _TAKINGS for name in adding if word in words[name] and name not in earned]
    taken += [name for name in adding if is_currency(units.get(name, "")) and name not in earned]
    return [*taken[:1], *earned[:1]]
