"""Find the columns that are a square of another, or a product of two."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from samescale.arrays import Floats

MOST_COLUMNS_FOR_PRODUCTS = 60
ROWS_FOR_PRODUCTS = 1_000
_FEWEST_ROWS = 12
_UNEXPLAINED = 0.01
# Or any two columns that measure one thing would pass.
_OF_WHAT_A_LINE_LEAVES = 0.1
# Of the usual distance from the median. One huge row can give any R².
_USUAL_MISS = 0.1


@dataclass(frozen=True, eq=False)
class Product:
    """column = a + b x + c z + d x z, in the `centres` and `spreads` of its sources. A square has x for z too.

    `unexplained` is the share of the column's variance that this leaves.
    """

    column: str
    sources: tuple[str, str]
    multiples: Floats
    centres: Floats
    spreads: Floats
    unexplained: float

    @property
    def is_square(self) -> bool:
        return self.sources[0] == self.sources[1]

    def at(self, first: Floats | float, second: Floats | float) -> Floats:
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
    raw = np.array([columns[name] for name in names])
    centres, ranges = raw.mean(axis=1), np.ptp(raw, axis=1)
    spreads = ranges * ((raw - centres[:, None]) / ranges[:, None]).std(axis=1)
    standard = (raw - centres[:, None]) / spreads[:, None]
    found = []
    for first, second, made in _likely_triples(standard):
        terms = np.array([np.ones(raw.shape[1]), standard[first], standard[second], standard[first] * standard[second]])
        multiples = np.linalg.lstsq(terms.T, standard[made])[0]
        misses = standard[made] - multiples @ terms
        distances = np.abs(standard[made] - np.median(standard[made]))
        if np.median(np.abs(misses)) <= _USUAL_MISS * np.median(distances[distances > 0]):
            multiples = multiples * spreads[made] + [centres[made], 0, 0, 0]
            pair = [first, second]
            sources = names[first], names[second]
            found.append(Product(names[made], sources, multiples, centres[pair], spreads[pair], float(misses.var())))
    return found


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
