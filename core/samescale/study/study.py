"""The open table with the choices that hold on every page."""

import math
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

import pandas as pd

from samescale.cached import cached_property
from samescale.display.display_names import likely_names
from samescale.display.step_sentences import rows_in_use
from samescale.notes import InputError, Note
from samescale.preparing.columns import ColumnStore
from samescale.preparing.dataset import Dataset
from samescale.preparing.defaults import make_plan
from samescale.preparing.guesses.first_choices import LEAVES_OUT, FirstChoices, first_choices
from samescale.preparing.guesses.likely_dependence import DependenceSearch, find_dependence
from samescale.preparing.guesses.row_noun import ROWS, plural
from samescale.preparing.plan import FEATURE_ROLES, Plan, Split, SplitKind
from samescale.preparing.prepare import prepare
from samescale.preparing.rows.splits import columns_to_split_by, start_days
from samescale.preparing.steps.documents import page_step_from
from samescale.preparing.steps.leave_out import PageStep, RowLines
from samescale.preparing.steps.prepared_cells import PreparedCells
from samescale.preparing.steps.shaped import Shaped, with_further_steps, with_steps
from samescale.preparing.steps.within import Within
from samescale.reading.columns.quantities import with_quantities
from samescale.reading.original import Original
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
    SCALER,
    SCALER_BY_COLUMN,
    SEED,
    SPLIT,
    SPLIT_COLUMN,
    SPLIT_KINDS,
    STEPS,
    TARGET,
    TEST_PERCENT,
    UNITS,
    WITHIN,
    scaler_options,
)
from samescale.study.source import Source, Upload

T = TypeVar("T")
# Without looking through the columns for each kind, which takes time on a large table.
_ANY_SPLIT = SPLIT.among(SPLIT_KINDS)


# Every choice behind one result, with its default filled in, by the setting's name. It is plain data.
Request = Mapping[str, Any]


@dataclass(frozen=True, eq=False)
class Guess:
    """A default as it was once worked out, and the choices then of the settings that it follows: None for no choice."""

    value: Any
    basis: Mapping[Setting[Any], Any]

    def holds_in(self, study: "Study") -> bool:
        return all(_amounts_to(study, setting, then) for setting, then in self.basis.items())


def _amounts_to(study: "Study", setting: Setting[Any], then: Any) -> bool:
    """To choose the default is no change. It is worked out only if that is the question, as some are slow."""
    now = study.stored(setting)
    if now == then or (now is not None and then is not None):
        return bool(now == then)
    try:
        return bool(study.usual(setting) == (then if now is None else now))
    except InputError:
        return False


@dataclass(frozen=True, eq=False)
class Study:
    """`settings` hold only what the analyst chose. A saved project adds the `snapshot` of its owner's defaults.

    `files` has any saved "recipe" and new "batch", and earlier ones that a slide still uses.
    """

    source: Source
    settings: Mapping[str, Any] = field(default_factory=dict)
    run: Run = field(default_factory=Memo)
    files: Mapping[str, Upload] = field(default_factory=dict)
    snapshot: Mapping[str, Guess] = field(default_factory=dict)

    def __getitem__(self, setting: Setting[T]) -> T:
        """The value in use. No result reads a setting in any other way, so that `request` is complete."""
        if setting not in self._values:
            self._values[setting] = setting.value_in(self)
            self._asked[setting.name] = setting
        value: T = self._values[setting]
        return value

    @cached_property
    def _values(self) -> WeakKeyDictionary[Setting[Any], Any]:
        """A page asks for each many times, and some look at every column."""
        return WeakKeyDictionary()

    @cached_property
    def _defaults(self) -> WeakKeyDictionary[Setting[Any], Any]:
        return WeakKeyDictionary()

    @cached_property
    def _asked(self) -> dict[str, Setting[Any]]:
        return {}

    def stored(self, setting: Setting[T]) -> T | None:
        """What the analyst chose, if anything, whether or not it can be used. For a family, all its members' values."""
        if setting.name.endswith("."):
            members: Any = {name: value for name, value in self.settings.items() if setting.covers(name)}
            return members or None
        return self.settings.get(setting.name)

    def usual(self, setting: Setting[T]) -> T:
        """The snapshot's default for as long as that holds, and otherwise the data's."""
        if setting not in self._defaults:
            guess = self.snapshot.get(setting.name)
            self._defaults[setting] = guess.value if guess and guess.holds_in(self) else setting.default_in(self)
        value: T = self._defaults[setting]
        return value

    def wanted(self, setting: Setting[T]) -> T:
        """The choice or else the default, whether or not it can be used."""
        stored = self.stored(setting)
        return self.usual(setting) if stored is None else stored

    def choosing(self, chosen: Mapping[str, Any]) -> "Study":
        """With these further choices, and nothing asked of it yet."""
        return replace(self, settings={**self.settings, **chosen})

    def request(self) -> Request:
        """That of all the results which this study has given. As the settings of another, it gives the same ones."""
        asked = list(self._asked.values())
        return {own.name: own.to_json(self, self[own]) for own in asked if _says_something(own, self[own])}

    def guess(self, setting: Setting[T], value: T) -> Guess:
        return Guess(value, {other: self.stored(other) for other in setting.all_that_it_follows})

    def guesses(self) -> dict[str, Guess]:
        """The defaults behind the results that this study has given, and those of its snapshot that still hold."""
        found = {name: guess for name, guess in self.snapshot.items() if guess.holds_in(self)}
        for name, setting in list(self._asked.items()):
            if name not in self.settings and setting.about != "no table":
                value = self[setting] if setting.follows else self.usual(setting)
                if _says_something(setting, value):
                    found[name] = self.guess(setting, value)
        return found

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

    def steps(self) -> list[PageStep]:
        return list(map(page_step_from, self[STEPS]))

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

    def shaped_by(self, steps: Sequence[PageStep]) -> Shaped:
        table = self.table_as_read()
        chosen = self[COLUMN_ROLES]
        roles = {name: chosen.get(name, role) for name, role in table.roles.items()}
        units = {name: unit for name, unit in {**table.units, **self[UNITS]}.items() if name in roles}
        lines = self.run(RowLines.of, table)
        start = self.run(
            Shaped, table.frame, table.frame, roles, units, sampled=bool(self.source.drawn_from), lines=lines
        )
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
        kind = self[_ANY_SPLIT]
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
        """As typed, or in the plural if it is a word that we know."""
        return plural(self[ROW_NOUN].strip() or ROWS)

    def display_names(self) -> dict[str, str]:
        """Only those that differ from the column's own name."""
        given = {name: shown.strip() for name, shown in self[DISPLAY_NAMES].items() if shown.strip()}
        names = {**self.run(likely_names, list(self.roles()), self.units()), **given}
        return {name: shown for name, shown in names.items() if shown != name}

    def first_choices(self) -> FirstChoices | None:
        """None for a sample that names its own features, until its rows are rolled up."""
        if self.source.features is not None and not self.shaped().rolled_by:
            return None
        return self.run(first_choices, self.table().frame, self.roles(), self[TARGET], self.shaped())

    def left_out(self) -> list[Note]:
        """Which quantities the first guess left out, and why, unless they have been put back."""
        return [note for note in self.plan().notes if note.code in LEAVES_OUT]

    def rows(self) -> pd.DataFrame:
        """Those that every page uses: after the steps, and without any that are dropped as repeats or for gaps."""
        frame = self.table().frame
        if self[GAP_POLICY] == "drop" or self[DROP_DUPLICATES]:
            with suppress(InputError):  # which the pages explain
                return self.run(_rows_of, self.dataset())
        return frame

    def cells(self) -> pd.DataFrame:
        """Those rows, for a download."""
        return self.original().cells().loc[self.rows().index]

    def rows_in_use(self, *, naming: bool = True) -> str:
        """Without `naming`, it quotes no identifier that a step tests."""
        dropped = {"repeats": self[DROP_DUPLICATES], "gaps": self[GAP_POLICY] == "drop"}
        without = [what for what, is_dropped in dropped.items() if is_dropped]
        return rows_in_use(self.shaped(), self.row_noun(), len(self.rows()), without, naming=naming)

    def plan(self) -> Plan:
        return self._plan

    @cached_property
    def _plan(self) -> Plan:
        plan = self.run(
            make_plan,
            self.table().frame,
            features=self[FEATURES],
            target=self.target(),
            roles=self.roles(),
            missing=self[GAP_POLICY],
            scaling=Scaling(ddof=self[DDOF], feature_range=self.feature_range() or (0.0, 1.0)),
            seed=self[SEED],
            units=self.units(),
            drop_duplicates=self[DROP_DUPLICATES],
            split=self.split(),
        )
        first = self.first_choices()
        notes = first.notes_for(plan.features) if first else ()
        return with_steps(replace(plan, notes=notes, noun=self.row_noun()), self.shaped())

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
        return self[SCALER] if self[SCALER] in scaler_options(purpose) else DEFAULT_METHOD

    def for_distances(self, scaling: Scaling) -> Scaling:
        """A cycle's sine and cosine then count as one column."""
        return replace(scaling, weights=self.plan().with_pairs_halved({}))

    def scaling(self, method: str, log: str = "") -> Scaling:
        """A method with the shared conventions. The choices per column carry their own logs."""
        return self.plan().scaling.using(self.my_choices() if method == PER_COLUMN else after_log(log, method))


def _says_something(setting: Setting[T], value: T) -> bool:
    """An empty box does not, where it always starts empty."""
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return False
    return bool(setting.follows) or value not in ("", [], {}) or value != setting.default


def _rows_of(dataset: Dataset) -> pd.DataFrame:
    return dataset.frame if len(dataset) == len(dataset.frame) else dataset.frame.iloc[dataset.positions]
