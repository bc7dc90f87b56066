"""A new row that is typed in, as Neighbours and Segments take one."""

from typing import Any, NamedTuple, Self

from samescale.preparing.dataset import Dataset
from samescale.preparing.new_row import starting_values
from samescale.study.setting import ByColumn, Setting, TypedText
from samescale.study.study import Study


class TypedRow(NamedTuple):
    """Its settings: the numbers by column, and a family with a level for each flag and category."""

    numbers: ByColumn[float]
    levels: TypedText

    @classmethod
    def named(cls, name: str) -> Self:
        numbers = ByColumn[float](name, each={"type": "number"}, about="rows")
        return cls(numbers, TypedText(f"{name}.level.", longest=1_000, about="rows"))

    def values_in(self, study: Study, dataset: Dataset, start: int | None = None) -> dict[str, object]:
        """Those of `starting_values`, where nothing else was typed."""
        row = starting_values(dataset, start)
        for column in dataset.features:
            if not column.levels:
                row[column.name] = study[self.numbers].get(column.name, row[column.name])
            elif (chosen := study.stored(self.levels.of(column.name))) in column.levels:
                row[column.name] = chosen
        return row

    def settings_for(self, dataset: Dataset) -> list[Setting[Any]]:
        return [self.numbers, *(self.levels.of(column.name) for column in dataset.features if column.levels)]
