"""Find the columns that are a square of another, or a product or ratio of two."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats
from samescale.scaling.summary import Summary
from samescale.words import name_words

MOST_COLUMNS_FOR_PRODUCTS = 60
ROWS_FOR_PRODUCTS = 1_000
_FEWEST_ROWS = 12
_UNEXPLAINED = 0.01
# Or any two columns that measure one thing would pass.
_OF_WHAT_A_LINE_LEAVES = 0.1
# Of the usual distance from the median. One huge row can give any R².
_USUAL_MISS = 0.1
# Four multiples fit any few values.
_FEWEST_VALUES = 10
_NAMES_A_RATIO = {"ratio", "per", "bmi", "share", "density", "percent", "pct", "average", "avg", "mean"}
_NAMES_A_PRODUCT = {"total", "amount", "revenue", "times", "interaction"}


@dataclass(frozen=True, eq=False)
class Product:
    """column = a + b x + c z + d x z, in the `centres` and `spreads` of x and z, which are its sources.

    A square has x for z too. In a ratio, z is 1 ÷ the second source. `unexplained` is a share of the column's variance.
    """

    column: str
    sources: tuple[str, str]
    is_ratio: bool
    multiples: Floats
    centres: Floats
    spreads: Floats
    unexplained: float

    @property
    def is_square(self) -> bool:
        return self.sources[0] == self.sources[1]

    @property
    def usual_sources(self) -> tuple[float, float]:
        return self.centres[0], 1 / self.centres[1] if self.is_ratio else self.centres[1]

    def at(self, first: Floats | float, second: Floats | float) -> Floats:
        second = 1 / np.where(second == 0, np.nan, second) if self.is_ratio else second
        x, z = (first - self.centres[0]) / self.spreads[0], (second - self.centres[1]) / self.spreads[1]
        a, b, c, d = self.multiples
        return np.asarray(a + b * x + c * z + d * x * z)


def find_products(columns: Mapping[str, Floats]) -> list[Product]:
    """Among values without gaps. Each comes after any that it is made from, and the closest fits are believed first."""
    found: dict[str, Product] = {}

    def ancestors(name: str) -> set[str]:
        sources = found[name].sources if name in found else ()
        return {name}.union(*map(ancestors, sources))

    for product in sorted(_candidates(columns), key=lambda own: round(own.unexplained, 12)):
        if product.column not in found and not any(product.column in ancestors(name) for name in product.sources):
            found[product.column] = product
    return sorted(found.values(), key=lambda product: len(ancestors(product.column)))


def _candidates(columns: Mapping[str, Floats]) -> list[Product]:
    names = [name for name, values in columns.items() if len(values) >= _FEWEST_ROWS and np.ptp(values)]
    if len(names) < 2:
        return []
    found = []
    for places in _likely_triples(np.array([_standardised(columns[name])[0] for name in names])):
        first, second, made = (names[place] for place in places)
        if product := _fitted(columns, made, (first, second), is_ratio=False):
            ratio = _calculated_ratio(columns, product)
            divisor = first if ratio == second else second
            found.append((ratio and _fitted(columns, ratio, (made, divisor), is_ratio=True)) or product)
    return found


def _standardised(values: Floats) -> tuple[Floats, float, float]:
    summary = Summary(values)
    return (values - summary.mean) / summary.sd(0), summary.mean, summary.sd(0)


def _fitted(columns: Mapping[str, Floats], name: str, sources: tuple[str, str], *, is_ratio: bool) -> Product | None:
    """None unless it holds in the usual row, and for enough different values that it is no accident."""
    first, second = (columns[source] for source in sources)
    if is_ratio and second.min() <= 0:
        return None
    (x, *of_x), (z, *of_z), (made, centre, spread) = map(
        _standardised, (first, 1 / second if is_ratio else second, columns[name])
    )
    terms = np.array([np.ones(len(x)), x, z, x * z])
    multiples = np.linalg.lstsq(terms.T, made)[0]
    misses, distances = made - multiples @ terms, np.abs(made - np.median(made))
    holds = misses.var() < _UNEXPLAINED and np.median(np.abs(misses)) <= _USUAL_MISS * np.median(
        distances[distances > 0]
    )
    varied = min(len(np.unique(made)), len(np.unique(x + 1j * z))) >= _FEWEST_VALUES
    if not (holds and (varied or np.allclose(columns[name], first * second, atol=0))):
        return None
    centres, spreads = np.array([of_x, of_z]).T
    return Product(
        name, sources, is_ratio, multiples * spread + [centre, 0, 0, 0], centres, spreads, float(misses.var())
    )


def names_a_ratio(name: str) -> bool:
    return not _NAMES_A_RATIO.isdisjoint(name_words(name))


def _calculated_ratio(columns: Mapping[str, Floats], product: Product) -> str | None:
    """No arithmetic tells a = b × c from c = a ÷ b. Rounding can, and otherwise the names or the columns' order."""
    factors = [columns[name] for name in product.sources]
    were_typed = all(np.array_equal(values, values.round(4)) for values in factors)
    if product.is_square or (were_typed and product.unexplained < 1e-18) or any(own.min() == 0 for own in factors):
        return None
    if named := list(filter(names_a_ratio, product.sources)):
        return named[-1]
    last = max((product.column, *product.sources), key=list(columns).index)
    return None if last == product.column or _NAMES_A_PRODUCT.intersection(name_words(product.column)) else last


def _likely_triples(standard: Floats) -> list[tuple[int, int, int]]:
    """The places of two sources and of a column that their product explains. All pairs are solved at once."""
    count, rows = standard.shape
    first, second = np.triu_indices(count)
    products = standard[first] * standard[second]
    products -= products.mean(axis=1, keepdims=True)
    among_columns, with_products = standard @ standard.T / rows, products @ standard.T / rows
    pairs = np.arange(len(first))
    # For each pair, the covariances of x, z and their product with every column, and with one another.
    outer = np.stack([among_columns[first], among_columns[second], with_products], axis=1)
    inner = np.empty((len(pairs), 3, 3))
    inner[:, :, 0], inner[:, :, 1] = outer[pairs, :, first], outer[pairs, :, second]
    inner[:, :2, 2], inner[:, 2, 2] = inner[:, 2, :2], products.var(axis=1)

    def left_by(terms: int) -> Floats:
        slopes = np.linalg.pinv(inner[:, :terms, :terms], 1e-12, hermitian=True) @ outer[:, :terms]
        return np.asarray(1 - (slopes * outer[:, :terms]).sum(axis=1))

    by_line, by_product = left_by(2), left_by(3)
    likely = (by_product < _UNEXPLAINED) & (by_product < _OF_WHAT_A_LINE_LEAVES * by_line) & (by_line > 1e-9)
    return [(int(first[pair]), int(second[pair]), int(made)) for pair, made in np.argwhere(likely)]
