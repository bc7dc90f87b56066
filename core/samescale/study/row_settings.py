"""Settings for one row: a row of the table, or a new one that is typed in."""

import sys
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from samescale.notes import InputError
from samescale.preparing.dataset import Dataset
from samescale.preparing.new_row import starting_values
from samescale.study.setting import About, ByColumn, Schema, Setting, TypedText, WholeNumber
from samescale.study.study import Study


@dataclass(frozen=True, eq=False)
class RowPlace(WholeNumber):
    """By its place in the table after the steps, from 0."""

    least: int = 0
    most: int = sys.maxsize
    about: About = field(default="rows", kw_only=True)


@dataclass(frozen=True, eq=False)
class RowPlaces(Setting[list[int]]):
    """Several rows, each as a `RowPlace` is."""

    default: list[int] = field(default_factory=list)
    about: About = field(default="rows", kw_only=True)

    def schema(self, study: Study) -> Schema:
        return {"type": "array", "items": {"type": "integer", "minimum": 0}, "maxItems": 100}

    def from_json(self, study: Study, value: Any) -> Any:
        return list(map(int, value))


@dataclass(frozen=True, eq=False)
class RowLabel(TypedText):
    """A row's label or number. Only the number is handed on, since a label can be a person's name."""

    longest: int | None = 1_000
    about: About = field(default="rows", kw_only=True)

    def to_json(self, study: Study, value: str) -> str:
        place = self.place_in(study, value)
        return "" if place is None else row_called(place)

    def place_in(self, study: Study, label: str) -> int | None:
        try:
            row = study.run(Dataset.find, study.dataset(), label) if label else None
        except InputError:
            return None
        return None if row is None else int(study.dataset().positions[row])


def row_called(place: int) -> str:
    return f"Row {place + 1}"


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
            elif (chosen := study[self.levels.of(column.name)]) in column.levels:
                row[column.name] = chosen
        return row

    def typed_in(self, study: Study, dataset: Dataset) -> dict[str, object]:
        """Only what was typed or chosen."""
        row = self.values_in(study, dataset)
        return {
            column.name: row[column.name]
            for column in dataset.features
            if (
                study[self.levels.of(column.name)] in column.levels
                if column.levels
                else column.name in study[self.numbers]
            )
        }

    def settings_for(self, dataset: Dataset) -> list[Setting[Any]]:
        return [self.numbers, *(self.levels.of(column.name) for column in dataset.features if column.levels)]
