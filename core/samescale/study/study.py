"""The open table with the choices that hold on every page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import pandas as pd

from samescale.cached import cached_property
from samescale.display.display_names import likely_names
from samescale.display.step_sentences import rows_in_use
from samescale.preparing.columns import ColumnStore
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import make_plan
from samescale.preparing.first_choices import FirstChoices, first_choices
from samescale.preparing.likely_dependence import DependenceSearch, find_dependence
from samescale.preparing.plan import FEATURE_ROLES, Plan, Split, SplitKind
from samescale.preparing.prepare import prepare
from samescale.preparing.row_noun import ROWS, plural
from samescale.preparing.split_choices import columns_to_split_by, start_days
from samescale.preparing.steps.documents import step_from
from samescale.preparing.steps.prepared_cells import PreparedCells
from samescale.preparing.steps.running import Step
from samescale.preparing.steps.shaped import Shaped, with_further_steps, with_steps
from samescale.preparing.steps.within import Within
from samescale.reading.original import Original
from samescale.reading.quantities import with_quantities
from samescale.reading.table import Decimal, Role, Table
from samescale.reuse import Run
from samescale.scaling import purposes
from samescale.scaling.treatment import DEFAULT_METHOD, PER_COLUMN, Scaling, Treatment, after_log
from samescale.study.memo import Memo
from samescale.study.setting import Setting
from samescale.study.settings import (
    COLUMN_ROLES,
    DDOF,
    DISPLAY_NAMES,
    DROP_DUPLICATES,
    FEATURES,
    FIRST_TEST_DAY,
    GAP_POLICY,
    RANGE_HIGH,
    RANGE_LOW,
    ROW_NOUN,
    SCALER_BY_COLUMN,
    SEED,
    SPLIT,
    SPLIT_COLUMN,
    STEPS,
    TARGET,
    TEST_PERCENT,
    UNITS,
    WITHIN,
    scaler_for,
)
from samescale.study.source import Source, Upload

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class Study:
    """A setting that was never changed is absent, so that its default can follow the data.

    `files` has any saved "recipe" and new "batch".
    """

    source: Source
    settings: Mapping[str, Any] = field(default_factory=dict)
    run: Run = field(default_factory=Memo)
    files: Mapping[str, Upload] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[T]) -> T:
        """The value in use: the stored one where it suits this table, or else the default."""
        if setting not in self._values:
            self._values[setting] = setting.value_in(self)
        value: T = self._values[setting]
        return value

    @cached_property
    def _values(self) -> WeakKeyDictionary[Setting[Any], Any]:
        """A page asks for each many times, and some look at every column."""
        return WeakKeyDictionary()

    def __contains__(self, setting: Setting[Any]) -> bool:
        return setting.name in self.settings

    def stored(self, setting: Setting[T]) -> T | None:
        """What the analyst chose, if anything, whether or not it can be used."""
        return self.settings.get(setting.name)

    def table_as_read(self) -> Table:
        """Before any step, but with numbers in any column of text that was given the role of a quantity."""
        table = self.source.table
        roles = {**table.roles, **self[COLUMN_ROLES]}
        worded = [
            name for name in table.roles if roles[name] == "quantity" and table.reading.columns[name].kind == "text"
        ]
        if not worded:
            return table
        return self.run(with_quantities, table, worded, self.source.original.overrides.get("decimal"))

    def steps(self) -> list[Step]:
        return list(map(step_from, self[STEPS]))

    def within(self) -> Within | None:
        chosen = self[WITHIN]
        if not chosen:
            return None
        treatment = Treatment(chosen["scaler"], self[DDOF], self.feature_range() or (0.0, 1.0))
        return Within.beside(chosen["group"], chosen["columns"], treatment)

    def shaped(self) -> Shaped:
        """A step that cannot be taken is skipped, so that nothing else is lost."""
        return self._shaped

    @cached_property
    def _shaped(self) -> Shaped:
        shaped = self.shaped_by(self.steps())
        return self.run(with_further_steps, shaped, [within]) if (within := self.within()) else shaped

    def shaped_by(self, steps: Sequence[Step]) -> Shaped:
        table = self.table_as_read()
        chosen = self[COLUMN_ROLES]
        roles = {name: chosen.get(name, role) for name, role in table.roles.items()}
        units = {name: unit for name, unit in {**table.units, **self[UNITS]}.items() if name in roles}
        start = self.run(Shaped, table.frame, table.frame, roles, units, sampled=bool(self.source.drawn_from))
        return self.run(with_further_steps, start, steps) if steps else start

    def table(self) -> Table:
        """After the steps. Its `reading` still describes the file."""
        table, shaped = self.table_as_read(), self.shaped()
        if not shaped.taken:
            return table
        return self.run(replace, table, frame=shaped.frame, roles=shaped.roles, units=shaped.units)

    def original(self) -> Original:
        """The cells for downloads."""
        shaped = self.shaped()
        if not shaped.taken:
            return self.source.original
        return self.run(PreparedCells.after, self.source.original, shaped.frame, shaped.steps, shaped.within)

    def values_of(self, name: str) -> pd.Series:
        """As they were read, or as a step made them."""
        return (self.shaped().frame if name in self.shaped().made_from else self.source.table.frame)[name]

    def roles(self) -> dict[str, Role]:
        return dict(self._roles)

    @cached_property
    def _roles(self) -> dict[str, Role]:
        chosen = self[COLUMN_ROLES]
        return {name: chosen.get(name, role) for name, role in self.shaped().roles.items()}

    def decimal(self) -> Decimal:
        """The mark that settles a typed number such as 1,250: the file's own."""
        chosen = self.source.original.overrides.get("decimal")
        return chosen if chosen in (".", ",") else self.source.table.reading.decimal

    def units(self) -> dict[str, str]:
        return {**self.shaped().units, **self[UNITS]}

    def columns_with(self, *wanted: str) -> list[str]:
        return [name for name, role in self.roles().items() if role in wanted]

    def target(self) -> str | None:
        return self[TARGET] or None

    def possible_features(self) -> list[str]:
        target = self.target()
        return [name for name in self.columns_with(*FEATURE_ROLES) if name != target]

    def numeric_features(self) -> list[str]:
        """The quantities and flags among the features."""
        plan = self.plan()
        return [name for name in plan.features if plan.roles[name] != "category"]

    def split_columns(self, kind: SplitKind) -> list[str]:
        """Likeliest first."""
        target = self.target()
        return [
            name for name in columns_to_split_by(self.table().frame, self.roles(), kind, self.run) if name != target
        ]

    def split(self) -> Split:
        """At random, unless the table has a column for the split that was chosen."""
        kind = self.stored(SPLIT) or "random"
        share = self[TEST_PERCENT] / 100
        if not self.split_columns(kind):
            return Split(test_share=share)
        split = Split(kind, self[SPLIT_COLUMN[kind]], share)
        start = self[FIRST_TEST_DAY]
        return replace(split, start=start) if self.can_start_on(split, start) else split

    def can_start_on(self, split: Split, day: str) -> bool:
        days = self.start_days(split)
        return bool(days) and days[0] <= day <= days[-1]

    def start_days(self, split: Split) -> list[str]:
        if split.kind != "time":
            return []
        return self.run(start_days, self.table().frame, str(split.column))

    def feature_range(self) -> tuple[float, float] | None:
        """Where min-max puts the ends, or None if they were given in the wrong order."""
        low, high = self[RANGE_LOW], self[RANGE_HIGH]
        return (low, high) if low < high else None

    def row_noun(self) -> str:
        """In the plural, whichever way it was typed."""
        return plural(self[ROW_NOUN].strip() or ROWS)

    def display_names(self) -> dict[str, str]:
        """Only those that differ from the column's own name."""
        given = {name: shown.strip() for name, shown in self[DISPLAY_NAMES].items() if shown.strip()}
        names = {**self.run(likely_names, list(self.roles()), self.units()), **given}
        return {name: shown for name, shown in names.items() if shown != name}

    def first_choices(self) -> FirstChoices | None:
        """None once the features have been chosen, by the analyst or by a sample's description."""
        if self._chosen_features() is not None:
            return None
        return self.run(first_choices, self.table().frame, self.roles(), self[TARGET], self.shaped())

    def _chosen_features(self) -> Sequence[str] | None:
        """A sample's own choice no longer counts once its rows are rolled up."""
        if FEATURES in self:
            return self.stored(FEATURES)
        return None if self.shaped().rolled_by else self.source.features

    def rows_in_use(self) -> str:
        return rows_in_use(self.shaped(), self.row_noun())

    def plan(self) -> Plan:
        return self._plan

    @cached_property
    def _plan(self) -> Plan:
        usable = set(self.possible_features())
        first = self.first_choices()
        features = first.features if first else self._chosen_features()
        plan = self.run(
            make_plan,
            self.table().frame,
            features=[name for name in features or () if name in usable],
            target=self.target(),
            roles=self.roles(),
            missing=self[GAP_POLICY],
            scaling=Scaling(ddof=self[DDOF], feature_range=self.feature_range() or (0.0, 1.0)),
            seed=self[SEED],
            units=self.units(),
            drop_duplicates=self[DROP_DUPLICATES],
            split=self.split(),
        )
        return with_steps(replace(plan, notes=first.notes if first else (), noun=self.row_noun()), self.shaped())

    def store(self) -> ColumnStore:
        return self.run(ColumnStore, self.table().frame)

    def dataset(self, *, for_model: bool = False) -> Dataset:
        return self.run(prepare, self.store(), self.plan(), for_model=for_model)

    def dependence(self) -> DependenceSearch:
        """One finding for the intervals on Coefficients and the split on Leakage and Models."""
        return self.run(find_dependence, self.dataset(for_model=True))

    def dataset_before_groups(self) -> Dataset:
        """With each feature that is scaled within groups in its original units, for comparing scalers."""
        plan = self.plan()
        if plan.within is None:
            return self.dataset()
        features = dict.fromkeys(plan.within.outputs.get(name, (name,))[0] for name in plan.features)
        return self.run(prepare, self.store(), replace(plan, features=tuple(features)))

    def dataset_for_leaks(self) -> Dataset:
        """By time, its scores are of the same test rows whose values the Leakage page shows."""
        plan = self.plan()
        split = replace(plan.split, folds_after_cut=plan.split.kind == "time")
        return self.run(prepare, self.store(), replace(plan, split=split), for_model=True)

    def my_choices(self) -> dict[str, str]:
        """A treatment for each feature that can be scaled: standard for a quantity, none for a flag, until changed."""
        chosen = self[SCALER_BY_COLUMN]
        usual = {"quantity": DEFAULT_METHOD, "flag": "none"}
        plan = self.plan()
        grouped = plan.within.outputs if plan.within else {}
        names = [own for name in plan.features for own in grouped.get(name, (name,)) if plan.roles[own] in usual]
        choices = {name: chosen.get(name, usual[plan.roles[name]]) for name in names}
        return choices | {name: "none" for name in plan.features if name in grouped}

    def scaler(self, purpose: purposes.Purpose = "models") -> str:
        """The shared scaler, or the default where it does not suit the purpose."""
        return self[scaler_for(purpose)]

    def scaling(self, method: str, log: str = "") -> Scaling:
        """A method with the shared conventions. The choices per column carry their own logs."""
        return self.plan().scaling.using(self.my_choices() if method == PER_COLUMN else after_log(log, method))
