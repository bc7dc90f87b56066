"""What a formula language must offer for a ruler to be written in it. Arithmetic is spelt alike in all of them."""

from collections.abc import Sequence
from typing import Literal, Protocol

Function = Literal["LN", "EXP", "POWER", "SQRT", "ABS", "SIN", "COS"]


class Language(Protocol):
    """Every method gives a piece of formula."""

    @property
    def null(self) -> str: ...

    def number(self, value: float, column: str, meaning: str) -> str: ...

    def call(self, function: Function, *arguments: str) -> str: ...

    def when(self, condition: str, then: str, otherwise: str) -> str: ...

    def ranks(self, value: str, knots: Sequence[float], normal: bool) -> str:
        """Asked only of a language that can express every method."""
