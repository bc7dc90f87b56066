"""What is asked for, before anything is fitted."""

import math
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from samescale.cached import cached_property
from samescale.notes import InputError, quoted, require_choice
from samescale.scaling.methods import LOG_STEPS, METHODS, LogStep, Method

# A method such as "robust" or "log+standard", or one for each column.
ScalerChoice = str | Mapping[str, str]
DEFAULT_METHOD = "standard"
# Distances square the weights, so at √½ each, a sine and a cosine together count as one column.
HALF_OF_A_PAIR = math.sqrt(0.5)
PER_COLUMN = "per-column"


@dataclass(frozen=True)
class Treatment:
    """The steps for one column, in order: log, method, weight."""

    name: str = DEFAULT_METHOD
    ddof: int = 1
    feature_range: tuple[float, float] = (0.0, 1.0)
    weight: float = 1.0

    def __post_init__(self) -> None:
        log, _, method = str(self.name).rpartition("+")
        require_choice(method, METHODS, "scaling method")
        if log:
            require_choice(log, LOG_STEPS, "log step")
        if self.ddof not in (0, 1):
            raise InputError.of("bad-ddof", f"ddof is {self.ddof!r}.", "Use 1 (n − 1) or 0 (n).")
        low, high = self.feature_range
        if not -math.inf < low < high < math.inf:
            raise InputError.of(
                "bad-range", f"The min-max range runs from {low:g} to {high:g}.", "Put the lower end first."
            )
        if not 0 <= self.weight < math.inf:
            raise InputError.of("bad-weight", f"A weight is {self.weight:g}.", "Use 0 or more.")

    @property
    def method(self) -> Method:
        return METHODS[self.name.rpartition("+")[2]]

    @property
    def log(self) -> LogStep | None:
        return LOG_STEPS.get(self.name.rpartition("+")[0])

    @property
    def label(self) -> str:
        if not self.log:
            return self.method.label
        return f"{self.log.label}, then {self.method.label}" if self.method.changes_values else self.log.label

    @property
    def label_in_a_list(self) -> str:
        """Without the comma, which would read as the end of an item."""
        if self.log and self.method.changes_values:
            return f"{self.log.label} then {self.method.label}"
        return self.label

    @cached_property
    def linear(self) -> bool:
        return self.method.linear and not self.log

    @cached_property
    def changes_values(self) -> bool:
        return self.method.changes_values or bool(self.log)

    @property
    def unit_free(self) -> bool:
        """Whether cents would give the same result as dollars."""
        if not self.log:
            return self.method.unit_free
        # A log turns a change of unit into a shift, which only centring or ranking removes.
        return self.method.uses_ranks or (self.log.unit_free and self.method.linear and bool(self.method.centre.name))

    @cached_property
    def floor(self) -> float:
        """Values must lie above this."""
        if self.method.needs_positive:
            return float(self.log.invert(np.zeros(1))[0]) if self.log else 0.0
        return self.log.floor if self.log else -math.inf

    @property
    def standard_instead(self) -> Self:
        return replace(self, name=after_log(self.log.name if self.log else None, DEFAULT_METHOD))

    @cached_property
    def ends(self) -> tuple[float, float]:
        """Where 0 and 1 are stretched to."""
        return self.feature_range if self.method.stretches else (0.0, 1.0)


def after_log(log: str | None, method: str) -> str:
    return f"{log}+{method}" if log else method


@dataclass(frozen=True)
class Scaling:
    """A treatment for every column of a table. Columns that a mapping leaves out are standardised."""

    scaler: ScalerChoice = DEFAULT_METHOD
    ddof: int = 1
    feature_range: tuple[float, float] = (0.0, 1.0)
    weights: Mapping[str, float] = field(default_factory=dict)

    @cached_property
    def per_column(self) -> Mapping[str, str]:
        return {str(k): v for k, v in self.scaler.items()} if isinstance(self.scaler, Mapping) else {}

    @property
    def weighted(self) -> bool:
        """By the analyst, and not just to make a cycle's two columns count as one."""
        return any(weight not in (1, HALF_OF_A_PAIR) for weight in self.weights.values())

    def treatment(self, column: str, *, scale: bool = True) -> Treatment:
        """With `scale` off, the column stays as it is unless the mapping names it."""
        shared = DEFAULT_METHOD if isinstance(self.scaler, Mapping) else self.scaler
        name = self.per_column.get(column, shared if scale else "none")
        key = name, self.weights.get(column, 1.0)
        if key not in self._made:
            self._made[key] = Treatment(name, self.ddof, self.feature_range, key[1])
        return self._made[key]

    @cached_property
    def _made(self) -> dict[tuple[str, float], Treatment]:
        """Most columns share one, and so all that it has worked out."""
        return {}

    def using(self, scaler: ScalerChoice) -> Self:
        return replace(self, scaler=scaler)

    def require_columns(self, columns: Iterable[str]) -> None:
        """A misspelt name would otherwise get the default treatment without a word."""
        if unknown := sorted({*self.per_column, *self.weights} - set(columns)):
            raise InputError.of(
                "unknown-column",
                f"A scaler or weight is given for {quoted(*unknown)}, but there is no such column.",
                "Check the spelling.",
            )


RAW = Scaling("none")


def choice_name(choice: ScalerChoice) -> str:
    return choice if isinstance(choice, str) else PER_COLUMN


def shared_method(choice: ScalerChoice) -> ScalerChoice:
    """The one method that a mapping gives every column, logs aside, or else the mapping."""
    methods = set() if isinstance(choice, str) else {Treatment(name).method.name for name in choice.values()}
    return methods.pop() if len(methods) == 1 else choice


def is_raw(choice: ScalerChoice) -> bool:
    """Whether it leaves every column as it is."""
    names = [choice] if isinstance(choice, str) else list(choice.values())
    return bool(names) and not any(Treatment(name).changes_values for name in names)
