"""The open table with the choices that hold on every page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

import pandas as pd
from pandas.api.types import is_numeric_dtype

from samescale.preparing.columns import ColumnStore
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import guess_target, make_plan
from samescale.preparing.plan import FEATURE_ROLES, Missing, Plan, Split, SplitKind
from samescale.preparing.prepare import prepare
from samescale.preparing.splits import start_days
from samescale.reading.quantities import with_quantities
from samescale.reading.table import Decimal, Role, Table
from samescale.reuse import Run
from samescale.scaling import purposes
from samescale.scaling.treatment import DEFAULT_METHOD, PER_COLUMN, Scaling, after_log
from samescale.study.memo import Memo
from samescale.study.source import Source, Upload

T = TypeVar("T")

_GROUPING_ROLES = ("identifier", "category", "date", "quantity", "flag")
_GLANCE = 5_000


@dataclass(frozen=True, eq=False)
class Study:
    """A setting that was never changed is absent, so that its default can follow the data.

    `files` has any saved "recipe" and new "batch".
    """

    source: Source
    settings: Mapping[str, Any] = field(default_factory=dict)
    run: Run = field(default_factory=Memo)
    files: Mapping[str, Upload] = field(default_factory=dict)

    def get(self, name: str, default: T) -> T:
        value: T = self.settings.get(name, default)
        return value

    def one_of(self, name: str, options: Sequence[T], default: T) -> T:
        """The option itself, which may be 2 where the setting is 2.0."""
        wanted = [value for value in (self.get(name, default), default) if value in options]
        return options[options.index(wanted[0]) if wanted else 0]

    def some_of(self, name: str, options: Sequence[T], default: Sequence[T]) -> list[T]:
        stored = self.get(name, default)
        return [value for value in (stored if isinstance(stored, list) else default) if value in options]

    def weights(self, name: str, dataset: Dataset) -> dict[str, float]:
        stored = self.get(name, dict[str, float]())
        return {c.name: float(stored[c.name]) for c in dataset.features if stored.get(c.name, 1) != 1}

    def roles(self) -> dict[str, Role]:
        return {**self.source.table.roles, **self.get("roles", {})}

    def table(self) -> Table:
        """As it was read, but with numbers in any column of text that was given the role of a quantity."""
        table = self.source.table
        worded = [name for name in self.columns_with("quantity") if table.reading.columns[name].kind == "text"]
        if not worded:
            return table
        return self.run(with_quantities, table, worded, self.source.original.overrides.get("decimal"))

    def decimal(self) -> Decimal:
        """The mark that settles a typed number such as 1,250: the file's own."""
        chosen = self.source.original.overrides.get("decimal")
        return chosen if chosen in (".", ",") else self.source.table.reading.decimal

    def units(self) -> dict[str, str]:
        return {**self.table().units, **self.get("units", {})}

    def columns_with(self, *wanted: str) -> list[str]:
        return [name for name, role in self.roles().items() if role in wanted]

    def target(self) -> str | None:
        chosen = self.get("target", self.source.target or self.run(guess_target, self.source.table.roles))
        return chosen if chosen in self.columns_with(*FEATURE_ROLES, "constant") else None

    def split_columns(self, kind: SplitKind) -> list[str]:
        """The columns that could order or group the rows, likeliest first."""
        if kind == "random":
            return []
        if kind == "time":
            numbered = [n for n in self.columns_with("category") if is_numeric_dtype(self.source.table.frame[n])]
            names = self.columns_with("date") + self.columns_with("quantity") + numbered
        else:
            likeliest = [name for role in _GROUPING_ROLES for name in self.columns_with(role)]
            repeating = self.run(_repeating, self.source.table.frame)
            names = [name for name in likeliest if name in repeating]
        target = self.target()
        return [name for name in names if name != target]

    def split(self) -> Split:
        kind, share = cast(SplitKind, self.get("split", "random")), self.get("test_share", 20) / 100
        if not (names := self.split_columns(kind)):
            return Split(test_share=share)
        split = Split(kind, self.one_of(f"split.{kind}", names, names[0]), share)
        start, days = self.get("split.start", ""), self.start_days(split)
        return replace(split, start=start) if days and days[0] <= start <= days[-1] else split

    def start_days(self, split: Split) -> list[str]:
        if split.kind != "time":
            return []
        return self.run(start_days, self.source.table.frame, str(split.column))

    def plan(self) -> Plan:
        outcome, usable = self.target(), set(self.columns_with(*FEATURE_ROLES))
        features = self.get("features", self.source.features)
        ends = self.get("range.low", 0.0), self.get("range.high", 1.0)
        plan = self.run(
            make_plan,
            self.table().frame,
            features=None if features is None else [name for name in features if name in usable and name != outcome],
            target=outcome,
            roles=self.roles(),
            missing=cast(Missing, self.get("missing", "fill")),
            scaling=Scaling(ddof=self.get("ddof", 1), feature_range=ends if ends[0] < ends[1] else (0.0, 1.0)),
            seed=self.get("seed", 0),
            units=self.units(),
            drop_duplicates=self.get("drop_duplicates", False),
            for_equation=True,
        )
        return replace(plan, split=self.split())  # added afterwards, or its column would leave the default features

    def store(self) -> ColumnStore:
        return self.run(ColumnStore, self.table().frame)

    def dataset(self, *, for_model: bool = False) -> Dataset:
        return self.run(prepare, self.store(), self.plan(), for_model=for_model)

    def dataset_for_leaks(self) -> Dataset:
        """By time, its scores are of the same test rows whose values the Leakage page shows."""
        plan = self.plan()
        split = replace(plan.split, folds_after_cut=plan.split.kind == "time")
        return self.run(prepare, self.store(), replace(plan, split=split), for_model=True)

    def my_choices(self) -> dict[str, str]:
        """A treatment for each feature that can be scaled: standard for a quantity, none for a flag, until changed."""
        chosen, usual = self.get("per_column", dict[str, str]()), {"quantity": DEFAULT_METHOD, "flag": "none"}
        plan = self.plan()
        return {name: chosen.get(name, usual[plan.roles[name]]) for name in plan.features if plan.roles[name] in usual}

    def scaler(self, purpose: purposes.Purpose = "models") -> str:
        """The shared scaler, or the default where it does not suit the purpose."""
        return self.one_of("scaler", scaler_options(purpose), DEFAULT_METHOD)

    def scaling(self, method: str, log: str = "") -> Scaling:
        return self.plan().scaling.using(self.my_choices() if method == PER_COLUMN else after_log(log, method))


def scaler_options(purpose: purposes.Purpose) -> list[str]:
    return [*["none"] * (purpose == "equation"), *purposes.offered(purpose), PER_COLUMN]


def _repeating(frame: pd.DataFrame) -> set[str]:
    """The columns in which some value comes twice. Most show it in their first rows."""
    return {
        str(name)
        for name, values in frame.items()
        if any(part.dropna().duplicated().any() for part in (values.iloc[:_GLANCE], values))
    }
