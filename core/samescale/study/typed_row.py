"""The settings of a new row that is typed in, as Neighbours and Segments take one."""

from samescale.preparing.dataset import Dataset
from samescale.study.study import Study


def typed_row(study: Study, dataset: Dataset, name: str) -> dict[str, object]:
    """The medians and the commonest levels, where nothing else was typed."""
    typed, row = study.get(name, dict[str, object]()), dict[str, object]()
    for column in dataset.features:
        if column.levels:
            usual = column.levels[int(column.fill_value) if column.role == "flag" else 0]
            row[column.name] = study.one_of(f"{name}.level.{column.name}", column.levels, usual)
        else:
            row[column.name] = typed.get(column.name, column.fill_value)
    return row
