"""What a formula language must be able to say. The exports and the engines each have one."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from samescale.preparing.steps.roll_up import RollUp
from samescale.scaling.language import Function

# Besides the space: tab, line feed, carriage return and no-break space.
PADDING = (9, 10, 13, 160)


class Writer(ABC):
    """A formula language. `keep` names a result for later stages to use."""

    null: str

    @abstractmethod
    def number(self, value: float, column: str, meaning: str) -> str: ...

    @abstractmethod
    def text(self, value: str) -> str: ...

    @abstractmethod
    def when(self, condition: str, then: str, otherwise: str) -> str: ...

    @abstractmethod
    def either(self, value: str, fallback: str) -> str: ...

    @abstractmethod
    def measure(self, column: str) -> str:
        """A column of the input as a float, null where it is blank."""

    @abstractmethod
    def words(self, column: str, *, lower: bool) -> str:
        """A column of the input as text without padding, empty where it is blank."""

    @abstractmethod
    def is_among(self, text: str, words: Sequence[str], column: str) -> str: ...

    @abstractmethod
    def known(self, text: str, words: Sequence[str], column: str, value: str) -> str:
        """`value` where the text is one of the words. Any other is a fault, which must not look like a result."""

    @abstractmethod
    def keep(self, stage: str, name: str, formula: str) -> str: ...

    def call(self, function: Function, *arguments: str) -> str:
        return f"{function}({', '.join(arguments)})"

    def least(self, values: Sequence[str]) -> str:
        return f"LEAST({', '.join(values)})"

    def ranks(self, value: str, knots: Sequence[float], normal: bool) -> str:
        raise NotImplementedError("require_expressible refuses these methods first")


class StepWriter(Writer):
    """A formula language that can also shape a table. After `define`, the column is read like any input."""

    equals = "="

    @abstractmethod
    def define(self, name: str, formula: str) -> None: ...

    @abstractmethod
    def keep_rows(self, flag: str) -> None:
        """Those where it is 1."""

    @abstractmethod
    def roll_up(self, step: RollUp, kinds: Mapping[str, str]) -> None:
        """`kinds` says which columns hold "text" or a "date"."""

    @abstractmethod
    def is_null(self, value: str) -> str: ...

    @abstractmethod
    def day(self, column: str) -> str:
        """Whole days from 1 January 1970."""

    @abstractmethod
    def date_part(self, column: str, part: str) -> str: ...

    @abstractmethod
    def largest(self, value: str) -> str:
        """Over the rows that are left."""

    @abstractmethod
    def look_up(self, text: str, numbers: Mapping[str, float], otherwise: float, column: str, meaning: str) -> str: ...
