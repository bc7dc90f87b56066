"""The kinds of setting. Links, files, validation and widgets all take a setting's values and default from here."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import TYPE_CHECKING, Any, Generic, Literal, Self, TypeVar

from samescale.cached import cached_property
from samescale.preparing.dataset import Dataset
from samescale.reading.typed import Limits

if TYPE_CHECKING:
    from samescale.study.study import Study

T = TypeVar("T")
Schema = Mapping[str, Any]
# What a setting is tied to, which decides whether it is carried over to the next table that is opened.
About = Literal["rows", "columns", "any table", "no table"]


@dataclass(frozen=True, eq=False)
class Setting(ABC, Generic[T]):
    """One choice of the analyst's. `study[setting]` gives its value.

    The `name` is what links and files store. One that ends in a dot stands for a family, such as one step for each
    column: see `of`. A stored value must fit the `schema` and pass any `check`.

    The `default` may be a function of the study. It goes by other settings' values, and never by whether they were
    chosen. `follows` lists those, so that a project's snapshot of the default lasts until one of them changes.
    """

    name: str
    default: "T | Callable[[Study], T]"
    _: KW_ONLY
    about: About = "columns"
    check: "Callable[[Study, T], bool] | None" = None
    follows: "tuple[Setting[Any], ...]" = ()

    @abstractmethod
    def schema(self, study: "Study") -> Schema:
        """The JSON Schema of the values that a link or a file may hold for this table."""

    def to_json(self, study: "Study", value: T) -> T:
        """The value as a link or a file is to hold it."""
        return value

    def from_json(self, study: "Study", value: Any) -> Any:
        """JSON does not tell 2 from 2.0, but a widget does."""
        return value

    def default_in(self, study: "Study") -> T:
        return self.default(study) if callable(self.default) else self.default

    def value_in(self, study: "Study") -> T:
        stored = study.stored(self)
        return study.usual(self) if stored is None else stored

    def for_another_table(self, value: T) -> T | None:
        """What is left of the value when a table with other columns is opened."""
        return value if self.about in ("any table", "no table") else None

    @cached_property
    def all_that_it_follows(self) -> "list[Setting[Any]]":
        """With whatever their own defaults follow."""
        found = dict.fromkeys(self.follows)
        for other in self.follows:
            found |= dict.fromkeys(other.all_that_it_follows)
        return list(found)

    def covers(self, name: str) -> bool:
        return name.startswith(self.name) if self.name.endswith(".") else name == self.name

    def of(self, member: str) -> Self:
        """One member of a family."""
        return replace(self, name=self.name + member)

    def starting_on(self, default: T) -> Self:
        """With a default that only a result can give."""
        return replace(self, default=default)

    def set_to(self, value: T) -> dict[str, Any]:
        """As it is stored."""
        return {self.name: value}


@dataclass(frozen=True, eq=False)
class Toggle(Setting[bool]):
    default: "bool | Callable[[Study], bool]" = False

    def schema(self, study: "Study") -> Schema:
        return {"type": "boolean"}


@dataclass(frozen=True, eq=False)
class TypedText(Setting[str]):
    """Up to `longest` characters."""

    default: "str | Callable[[Study], str]" = ""
    longest: int | None = None

    def schema(self, study: "Study") -> Schema:
        return {"type": "string"} if self.longest is None else {"type": "string", "maxLength": self.longest}


@dataclass(frozen=True, eq=False)
class Number(Setting[float]):
    """A stored value outside the `limits` gives way to the default. A default of NaN is a box that starts empty."""

    limits: Limits = field(default_factory=Limits)

    def schema(self, study: "Study") -> Schema:
        starts_empty = isinstance(self.default, float) and math.isnan(self.default)
        return {"type": ["number", "null"] if starts_empty else "number"}

    def from_json(self, study: "Study", value: Any) -> Any:
        return as_floats(value)

    def value_in(self, study: "Study") -> float:
        stored = study.stored(self)
        return stored if stored is not None and self.limits.allow(stored) else study.usual(self)


@dataclass(frozen=True, eq=False)
class WholeNumber(Setting[int]):
    """From `least` to `most`. A small table may allow fewer: `most_offered`."""

    least: int
    most: int
    _: KW_ONLY
    most_offered: "Callable[[Study], int] | None" = None

    def schema(self, study: "Study") -> Schema:
        return {"type": "integer", "minimum": self.least, "maximum": self.most}

    def from_json(self, study: "Study", value: Any) -> Any:
        return int(value)

    def highest(self, study: "Study") -> int:
        return min(self.most, self.most_offered(study)) if self.most_offered else self.most

    def value_in(self, study: "Study") -> int:
        return min(super().value_in(study), self.highest(study))


@dataclass(frozen=True, eq=False)
class Structured(Setting[T]):
    """Anything else that JSON can hold, with its own schema."""

    shape: Schema

    def schema(self, study: "Study") -> Schema:
        return self.shape


@dataclass(frozen=True, eq=False)
class ByColumn(Setting[Mapping[str, T]]):
    """A value for some of the columns. `each` is the schema of one value.

    That of a column which the table lacks is kept, since a step may bring the column back.
    """

    default: "Mapping[str, T] | Callable[[Study], Mapping[str, T]]" = field(default_factory=dict)
    _: KW_ONLY
    each: Schema

    def schema(self, study: "Study") -> Schema:
        return {"type": "object", "additionalProperties": self.each}

    def from_json(self, study: "Study", value: Any) -> Any:
        return as_floats(value)


WEIGHT_LIMITS = Limits(0, 100)


@dataclass(frozen=True, eq=False, kw_only=True)
class Weights(ByColumn[float]):
    """A column that is not listed has a weight of 1."""

    each: Schema = field(
        default_factory=lambda: {"type": "number", "minimum": WEIGHT_LIMITS.least, "maximum": WEIGHT_LIMITS.most}
    )

    def changed_in(self, study: "Study", dataset: Dataset) -> dict[str, float]:
        """Those other than 1, of the features in use."""
        weights = study[self]
        changed = {c.name: weights[c.name] for c in dataset.features if weights.get(c.name, 1) != 1}
        return dataset.plan.with_pairs_halved(changed)


def as_floats(value: Any) -> Any:
    """With every whole number inside it as a float."""
    if isinstance(value, dict):
        return {key: as_floats(item) for key, item in value.items()}
    if isinstance(value, list):
        return [as_floats(item) for item in value]
    return float(value) if type(value) is int else value
