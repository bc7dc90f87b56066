"""The top rows on a weighted index, raw and scaled."""

from samescale.display import wording
from samescale.display.numbers import number
from samescale.display.section import Grid, Section
from samescale.notes import listed
from samescale.preparing.dataset import Dataset
from samescale.questions.segments.weighted_index import WeightedIndex
from samescale.scaling.treatment import Scaling


def top_rows(dataset: Dataset, index: WeightedIndex, scaling: Scaling) -> Section:
    """Unscaled, a column moves the index by |weight| × SD."""
    count = len(index.raw.top.rows)
    names = list(index.weights)
    pulls = {name: abs(weight) * dataset.feature(name).summary.sd() for name, weight in index.weights.items()}
    headline = f"Scaling replaces {wording.some_of(index.replaced, count)} of the top {count}."
    if len(names) > 1:
        headline += f" Unscaled, {max(pulls, key=pulls.__getitem__)} moves the index most."
    changed = [name for name, weight in index.weights.items() if weight != 1]
    shown = wording.first_those_changed(changed, sorted(names, key=lambda name: -pulls[name]), 3)
    tables = []
    for title, own, other, elsewhere in (
        ("Raw", index.raw, index.scaled, "scaled"),
        ("Scaled", index.scaled, index.raw, "raw"),
    ):
        rows = [
            (
                label,
                f"{own.place(row):,}",
                f"{other.place(row):,}",
                *(wording.row_cell(dataset, name, row) for name in shown),
                number(own.index[row]),
            )
            for row, label in zip(own.top.rows, dataset.labels(own.top.rows), strict=True)
        ]
        header = (dataset.label_column or "Row", "Place", f"Place, {elsewhere}", *shown, "Index")
        tables.append(Grid(f"{title}: the top {count}", header, rows, name=title.lower()))
    terms = listed(
        (f"{name} {'up' if weight > 0 else 'down'} × {number(abs(weight))}" for name, weight in index.weights.items()),
        40,
    )
    explained = f"The index is the weighted mean of {terms}. A swap among tied rows is not counted as a change."
    return Section(headline, tables, method=[explained, wording.scaling_method(dataset, scaling)])
