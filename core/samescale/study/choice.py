"""Settings that choose one or several of a list of options."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import TYPE_CHECKING, Any, Self, TypeVar

from samescale.study.setting import Schema, Setting

if TYPE_CHECKING:
    from samescale.study.study import Study

T = TypeVar("T")
# A mapping gives each option its label.
Options = Sequence[T] | Mapping[T, str]


@dataclass(frozen=True, eq=False)
class Choice(Setting[T]):
    """One of the `options`, which are all that may be stored. A page may have fewer `offered`.

    A stored option that is not on offer is kept, for when it is again. The default stands in, or else the first.
    `tied_to_table` are options that mean nothing once a table with other columns is opened.
    """

    options: "Options[T] | Callable[[Study], Options[T]]"
    _: KW_ONLY
    offered: "Callable[[Study], Options[T]] | None" = None
    tied_to_table: tuple[T, ...] = ()

    def schema(self, study: "Study") -> Schema:
        return {"enum": list(_labelled(study, self.options))}

    def from_json(self, study: "Study", value: Any) -> Any:
        return next(option for option in _labelled(study, self.options) if option == value)

    def on_offer(self, study: "Study") -> dict[T, str]:
        """With their labels."""
        return _labelled(study, self.offered or self.options)

    def among(self, offered: Options[T]) -> Self:
        """With options that only a result can give."""
        return replace(self, offered=lambda study: offered)

    def value_in(self, study: "Study") -> T:
        offered = self.on_offer(study)
        stored = study.stored(self)
        if stored is not None and stored in offered:
            return stored
        usual = study.usual(self)
        return usual if usual in offered else next(iter(offered))

    def for_another_table(self, value: T) -> T | None:
        return None if value in self.tied_to_table else super().for_another_table(value)


@dataclass(frozen=True, eq=False)
class Choices(Setting[list[str]]):
    """Up to `most` of the options, in order. The other fields are as for `Choice`."""

    options: "Options[str] | Callable[[Study], Options[str]]"
    _: KW_ONLY
    offered: "Callable[[Study], Options[str]] | None" = None
    tied_to_table: tuple[str, ...] = ()
    most: int | None = None

    def schema(self, study: "Study") -> Schema:
        schema = {"type": "array", "items": {"enum": list(_labelled(study, self.options))}, "uniqueItems": True}
        return schema if self.most is None else {**schema, "maxItems": self.most}

    def on_offer(self, study: "Study") -> dict[str, str]:
        """With their labels."""
        return _labelled(study, self.offered or self.options)

    def to_json(self, study: "Study", value: list[str]) -> list[str]:
        options = _labelled(study, self.options)
        return [option for option in value if option in options]

    def value_in(self, study: "Study") -> list[str]:
        offered = self.on_offer(study)
        return [option for option in super().value_in(study) if option in offered][: self.most]

    def for_another_table(self, value: list[str]) -> list[str] | None:
        return super().for_another_table([option for option in value if option not in self.tied_to_table]) or None


def _labelled(study: "Study", options: "Options[T] | Callable[[Study], Options[T]]") -> dict[T, str]:
    found = options(study) if callable(options) else options
    return dict(found) if isinstance(found, Mapping) else {option: str(option) for option in found}
