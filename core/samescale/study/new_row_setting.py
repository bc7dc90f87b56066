"""A new row that is typed in, as Neighbours and Segments take one."""

from typing import NamedTuple, Self

from samescale.preparing.dataset import Dataset
from samescale.study.setting import ByColumn, TypedText
from samescale.study.study import Study


class TypedRow(NamedTuple):
    """Its settings: the numbers by column, and a family with a level for each flag and category."""

    numbers: ByColumn[float]
    levels: TypedText

    @classmethod
    def named(cls, name: str) -> Self:
        numbers = ByColumn[float](name, each={"type": "number"}, about="rows")
        return cls(numbers, TypedText(f"{name}.level.", longest=1_000, about="rows"))

    def values_in(self, study: Study, dataset: Dataset) -> dict[str, object]:
        """The medians and the commonest levels, where nothing else was typed."""
        row: dict[str, object] = {}
        for column in dataset.features:
            if column.levels:
                usual = column.levels[int(column.fill_value) if column.role == "flag" else 0]
                chosen = study.stored(self.levels.of(column.name))
                row[column.name] = chosen if chosen in column.levels else usual
            else:
                row[column.name] = study[self.numbers].get(column.name, column.fill_value)
        return row
